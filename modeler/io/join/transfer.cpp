// A callee without a match is inlined into its caller: its loops stay counters of their own, and
// start from the loops that called it. So the nest that gives exact formulas survives.

#include "io/join/transfer.hpp"

#include "io/series.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm::io {
namespace {

/// Empty when unknown.
using Sites = std::vector<std::string>;

/// Helpers that each call the next one several times multiply the sites without bound.
constexpr std::size_t most_sites = 4096;

void add_spreads(std::vector<RankSpread>& into, const std::vector<RankSpread>& from) {
  std::map<std::uint32_t, RankSpread> by_point;
  for (const RankSpread& run : into)
    by_point.emplace(run.point, run);
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (i > 0 && from[i - 1].point == from[i].point)
      continue;
    const auto [entry, is_new] = by_point.emplace(from[i].point, from[i]);
    if (is_new)
      continue;
    entry->second.active_ranks = std::max(entry->second.active_ranks, from[i].active_ranks);
    entry->second.mean_blocks += from[i].mean_blocks;
    entry->second.max_blocks += from[i].max_blocks;
  }
  into.clear();
  for (const auto& [point, run] : by_point)
    into.push_back(run);
}

/// A loop that is absent from a call path that ran counts 0.
void fill_absent_counters(CallPath& path) {
  const Series* blocks = path.find(metric::blocks);
  Series zeros;
  for (const auto& [point, mean] : means_of(blocks != nullptr ? *blocks : Series()))
    zeros.push_back({point});
  for (auto& [metric, counter] : path.counters) {
    add_series(path.metrics[metric], zeros);
    if (counter.loop)
      add_series(counter.loop->entries, zeros);
  }
}

class Transfer {
public:
  Transfer(const Experiment& counts, const std::vector<Placement>& placements, Experiment& times)
      : counts_(counts), counted_(counts.call_paths), placements_(placements), times_(times),
        nodes_(times.call_paths.size()), names_(counted_.size()), inlined_sites_(counted_.size()) {}

  void run() {
    name_counters();
    for (std::size_t i = 0; i < counted_.size(); ++i) {
      const Placement& placement = placements_[i];
      if (!placement.is_match && placement.home && counted_[i].parent)
        inlined_sites_[i] = translate(*counted_[i].parent, counted_[i].sites, *placement.home);
      if (placement.is_match)
        add_calls(*placement.home, counted_[i].find(metric::visits), counted_[i].parent,
                  counted_[i].sites);
      if (placement.home)
        add_metrics(i);
      for (const auto& [metric, counter] : counted_[i].counters)
        if (placement.counters.at(metric))
          add_counter(i, metric, counter);
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      CallPath& path = times_.call_paths[i];
      fill_absent_counters(path);
      if (nodes_[i].has_threads)
        path.metrics[metric::thread_blocks] = std::move(nodes_[i].thread_blocks);
      if (nodes_[i].has_unknown_site)
        path.sites.clear();
    }
  }

private:
  struct Node {
    bool has_counts = false;
    bool has_unknown_site = false;
    bool has_threads = false;
    Series thread_blocks;
    /// For each counter, the chains of inlined callees that have it.
    std::map<std::string, std::vector<std::string>> chains;
  };

  /// Matches of one timed call path share their counters. A function that is inlined along several
  /// chains of calls has a counter for each, since each has a simpler formula than their sum.
  void name_counters() {
    std::vector<std::string> chain_of(counted_.size());
    for (std::size_t i = 0; i < counted_.size(); ++i) {
      const CallPath& path = counted_[i];
      if (!placements_[i].is_match)
        chain_of[i] = (path.parent ? chain_of[*path.parent] : "") + "->" + path.region;
      if (placements_[i].home)
        nodes_[*placements_[i].home].has_counts = true;
      for (const auto& [metric, home] : placements_[i].counters) {
        if (!home)
          continue;
        nodes_[*home].has_counts = true;
        std::vector<std::string>& chains = nodes_[*home].chains[metric];
        const auto index = std::find(chains.begin(), chains.end(), chain_of[i]) - chains.begin();
        if (index == static_cast<std::ptrdiff_t>(chains.size()))
          chains.push_back(chain_of[i]);
        names_[i][metric] = index == 0 ? metric : fmt::format("{}~{}", metric, index + 1);
      }
    }
  }

  /// The sites of a counted call path as sites of a timed one, if they all are in it.
  [[nodiscard]] Sites translate(std::size_t path, const Sites& sites, std::size_t node) const {
    const Placement& placement = placements_[path];
    Sites result;
    for (const std::string& site : sites) {
      const auto counter = placement.counters.find(site);
      if (counter != placement.counters.end() && counter->second == node)
        result.push_back(names_[path].at(site));
      else if (site.empty() && placement.home == node && placement.is_match)
        result.emplace_back();
      else if (site.empty() && placement.home == node && !inlined_sites_[path].empty())
        result.insert(result.end(), inlined_sites_[path].begin(), inlined_sites_[path].end());
      else
        return {};
      if (result.size() > most_sites)
        return {};
    }
    return result;
  }

  /// `sites` are in the counted call path `caller`.
  void add_calls(std::size_t node, const Series* visits, std::optional<std::size_t> caller,
                 const Sites& sites) {
    CallPath& path = times_.call_paths[node];
    if (visits != nullptr)
      add_series(path.metrics[metric::visits], *visits);
    Home above = path.parent;
    while (above && !nodes_[*above].has_counts)
      above = times_.call_paths[*above].parent;
    const Sites own = above && caller ? translate(*caller, sites, *above) : Sites();
    nodes_[node].has_unknown_site = nodes_[node].has_unknown_site || own.empty();
    path.sites.insert(path.sites.end(), own.begin(), own.end());
  }

  void add_metrics(std::size_t i) {
    const CallPath& from = counted_[i];
    const Placement& placement = placements_[i];
    CallPath& to = times_.call_paths[*placement.home];
    Node& node = nodes_[*placement.home];
    for (const auto& [name, series] : from.metrics) {
      const Metric metric = counts_.metric(name);
      if (!metric.is_count() || metric.is_counter() || name == metric::blocks)
        continue;
      if (placement.is_match && (name == metric::partners || metric.has(Metric::average)))
        raise_series(to.metrics[name], series);
      else if (metric.adds_up() && (placement.is_match || name != metric::simulated_time))
        add_series(to.metrics[name], series);
    }
    // A region that holds MPI calls pays for each message, as well as for their bytes.
    if (const Series* calls = from.find(metric::visits);
        !placement.is_match && from.cost_row() != nullptr && calls != nullptr) {
      times_.count_metrics.insert(metric::messages);
      if (from.find(metric::messages) == nullptr)
        add_series(to.metrics[metric::messages], *calls);
    }
    const Series* blocks = from.find(metric::blocks);
    if (blocks != nullptr && is_whole(placement))
      add_series(to.metrics[metric::blocks], *blocks);
    const Series* busiest = from.find(metric::thread_blocks);
    node.has_threads = node.has_threads || busiest != nullptr;
    if (busiest != nullptr || blocks != nullptr)
      add_series(node.thread_blocks, busiest != nullptr ? *busiest : *blocks);
    add_spreads(to.spreads, from.spreads);
    if (placement.is_match && to.location.empty())
      to.location = from.location;
  }

  static bool is_whole(const Placement& placement) {
    return std::all_of(placement.counters.begin(), placement.counters.end(),
                       [&](const auto& entry) { return entry.second == placement.home; });
  }

  void add_counter(std::size_t i, const std::string& metric, const Counter& counter) {
    const Placement& placement = placements_[i];
    const std::size_t node = *placement.counters.at(metric);
    CallPath& to = times_.call_paths[node];
    const Series& blocks = counted_[i].metrics.at(metric);
    add_series(to.metrics[names_[i].at(metric)], blocks);
    if (!is_whole(placement))
      add_series(to.metrics[metric::blocks], blocks);
    const bool is_region = placement.named_loops.count(metric) > 0;
    if (is_region)
      add_calls(node, &counter.loop->entries, i, counter.sites);

    const auto [entry, is_new] = to.counters.try_emplace(names_[i].at(metric), counter);
    std::optional<Loop>& loop = entry->second.loop;
    if (is_new) {
      entry->second.sites = is_region ? Sites{""} : translate(i, counter.sites, node);
    } else if (loop && counter.loop) {
      add_series(loop->entries, counter.loop->entries);
      loop->leaves.resize(std::max(loop->leaves.size(), counter.loop->leaves.size()));
      for (std::size_t k = 0; k < counter.loop->leaves.size(); ++k)
        raise_series(loop->leaves[k], counter.loop->leaves[k]);
    } else {
      loop.reset();
    }
  }

  const Experiment& counts_;
  const std::vector<CallPath>& counted_;
  const std::vector<Placement>& placements_;
  Experiment& times_;
  std::vector<Node> nodes_;
  std::vector<std::map<std::string, std::string>> names_; ///< Each counter's in its home.
  std::vector<Sites> inlined_sites_; ///< In its home, of a call path that is no match.
};

} // namespace

void transfer_counts(const Experiment& counts, const std::vector<Placement>& placements,
                     Experiment& times) {
  Transfer(counts, placements, times).run();
}

} // namespace pm::io
