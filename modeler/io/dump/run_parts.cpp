/// First fit, largest first: each file joins the first run that lacks its ranks. Ranks merge in a
/// binary tree, so the ranges of two files nest or are disjoint, and this completes every run that
/// can be completed.

#include "io/dump/run_parts.hpp"

#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace pm::io {
namespace {

/// A rank may write several files, as a library opened with dlopen keeps a tree of its own. But it
/// has one `main`, and one file for each build. Only a lone process may load a build twice: its
/// identity is its own, and never recurs.
bool count_the_same(const RunShare& a, const RunShare& b) {
  const bool overlap = std::max(a.first_rank, b.first_rank) <
                       std::min(a.first_rank + a.rank_count, b.first_rank + b.rank_count);
  return overlap && ((a.has_main && b.has_main) || (a.ranks > 1 && a.build == b.build));
}

/// Also puts the files in the order of their ranks.
std::string find_gap(RunParts& run, const std::vector<RunShare>& files) {
  const auto precedence = [&](std::size_t i) {
    return std::tuple(files[i].first_rank, !files[i].has_main, files[i].rank_count == 0, i);
  };
  std::sort(run.files.begin(), run.files.end(),
            [&](std::size_t a, std::size_t b) { return precedence(a) < precedence(b); });
  std::uint32_t ranks = 0;
  std::uint32_t covered = 0;
  std::uint32_t next = 0;
  for (const std::size_t i : run.files) {
    const std::uint32_t begin = std::max(next, files[i].first_rank);
    next = std::max(next, files[i].first_rank + files[i].rank_count);
    covered += next - begin;
    ranks = std::max(ranks, files[i].ranks);
  }
  return covered < ranks
             ? fmt::format("only {} of {} left a dump", covered, count_of(ranks, "rank"))
             : "";
}

} // namespace

std::vector<RunParts> separate_runs(const std::vector<RunShare>& files) {
  std::vector<std::size_t> order(files.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return files[a].rank_count > files[b].rank_count;
  });
  std::vector<RunParts> runs;
  for (const std::size_t file : order) {
    const auto has_room = [&](const RunParts& run) {
      return std::none_of(run.files.begin(), run.files.end(), [&](std::size_t other) {
        return count_the_same(files[file], files[other]);
      });
    };
    const auto run = std::find_if(runs.begin(), runs.end(), has_room);
    (run == runs.end() ? runs.emplace_back() : *run).files.push_back(file);
  }
  for (RunParts& run : runs)
    run.fault = find_gap(run, files);

  // Forked children have all joined the first run, which is right only if it is the only one.
  const auto is_whole = [](const RunParts& run) { return run.fault.empty(); };
  if (std::count_if(runs.begin(), runs.end(), is_whole) > 1 && files[order.back()].rank_count == 0)
    for (RunParts& run : runs)
      run.fault = "several runs have its identity, so their forked children cannot be told apart";
  return runs;
}

} // namespace pm::io
