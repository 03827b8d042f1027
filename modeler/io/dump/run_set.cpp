#include "io/dump/run_set.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "io/dump/symbols.hpp"
#include "io/limits.hpp"
#include "io/parallel_read.hpp"
#include "io/text.hpp"

#include <boost/container_hash/hash.hpp>
#include <fmt/format.h>

namespace pm::io {
namespace {

/// Sorts records by key and folds those with equal keys into the first.
template <typename Record, typename Key, typename Fold>
void fold_equal(std::vector<Record>& records, Key Record::*key, Fold fold) {
  std::stable_sort(records.begin(), records.end(),
                   [key](const Record& a, const Record& b) { return a.*key < b.*key; });
  std::vector<Record> folded;
  folded.reserve(records.size());
  for (Record& record : records) {
    if (!folded.empty() && folded.back().*key == record.*key)
      fold(folded.back(), record);
    else
      folded.push_back(std::move(record));
  }
  records = std::move(folded);
}

void merge_totals(RankTotals& into, RankTotals totals) {
  into.sum += totals.sum;
  into.max = std::max(into.max, totals.max);
}

void merge_loop(DumpFile::LoopValues& into, const DumpFile::LoopValues& loop) {
  merge_totals(into.entries, loop.entries);
  for (std::size_t i = 0; i < loop.leaves.size(); ++i)
    if (i < into.leaves.size())
      into.leaves[i] = std::max(into.leaves[i], loop.leaves[i]);
    else
      into.leaves.push_back(loop.leaves[i]);
}

void merge_paths(std::vector<RunPath>& paths) {
  fold_equal(paths, &RunPath::node, [](RunPath& into, const RunPath& path) {
    into.ranks += path.ranks;
    into.unclocked_visits += path.unclocked_visits;
    into.values.insert(into.values.end(), path.values.begin(), path.values.end());
    into.loops.insert(into.loops.end(), path.loops.begin(), path.loops.end());
    if (into.slices.size() < path.slices.size())
      into.slices = path.slices;
  });
  for (RunPath& path : paths) {
    fold_equal(path.values, &DumpFile::Value::metric, [](auto& into, const auto& value) {
      merge_totals(into.totals, value.totals);
      into.has_structure = into.has_structure && value.has_structure;
    });
    fold_equal(path.loops, &DumpFile::LoopValues::metric, merge_loop);
  }
}

std::size_t hash_of(const DumpFile& dump, const std::vector<RunPath>& paths) {
  std::size_t hash = dump.first_rank;
  for (const RunPath& path : paths) {
    boost::hash_combine(hash, path.node);
    for (const DumpFile::Value& value : path.values)
      boost::hash_combine(hash, value.totals.sum);
  }
  return hash;
}

bool contradicts(const RunHeader& a, const RunHeader& b) {
  return std::any_of(a.parameters.begin(), a.parameters.end(), [&](const auto& parameter) {
    const auto other = b.parameters.find(parameter.first);
    return other != b.parameters.end() && other->second != parameter.second;
  });
}

/// Adds what any file of a run may say; the rest of `into` stays.
void merge_header(RunHeader& into, const RunHeader& other) {
  into.parameters.insert(other.parameters.begin(), other.parameters.end());
  if (into.derived.empty())
    into.derived = other.derived;
  into.ranks = std::max(into.ranks, other.ranks);
  into.team = std::max(into.team, other.team);
  into.is_probe = into.is_probe || other.is_probe;
  into.times = std::max(into.times, other.times);
  if (into.partial.empty())
    into.partial = other.partial;
  if (into.no_times.empty())
    into.no_times = other.no_times;
  if (into.parameter_error.empty())
    into.parameter_error = other.parameter_error;
}

/// Takes the parts out of `files`.
Run joined(std::vector<Run>& files, const RunParts& parts) {
  Run run = std::move(files[parts.files.front()]);
  for (std::size_t i = 1; i < parts.files.size(); ++i) {
    Run part = std::move(files[parts.files[i]]);
    merge_header(run.header, part.header);
    std::move(part.paths.begin(), part.paths.end(), std::back_inserter(run.paths));
  }
  if (parts.files.size() > 1)
    merge_paths(run.paths);
  if (run.header.partial.empty())
    run.header.partial = parts.fault;
  return run;
}

template <typename Key>
std::pair<std::uint32_t, bool> number(std::unordered_map<Key, std::uint32_t>& numbers,
                                      const Key& key) {
  const auto [entry, is_new] = numbers.try_emplace(key, static_cast<std::uint32_t>(numbers.size()));
  return {entry->second, is_new};
}

} // namespace

std::uint32_t CallTree::add_region(const DumpFile::Region& region) {
  const auto [entry, is_new_symbol] = region_of_symbol_.try_emplace(region.symbol);
  if (is_new_symbol) {
    std::string signature = demangle(region.symbol);
    const auto [index, is_new] = number(region_of_signature_, signature);
    if (is_new)
      regions_.push_back({std::move(signature), {}, {}});
    regions_[index].symbols.insert(region.symbol);
    entry->second = index;
  }
  if (std::string& location = regions_[entry->second].location; location.empty())
    location = region.location;
  return entry->second;
}

std::uint32_t CallTree::add_node(std::optional<std::uint32_t> parent, std::uint32_t region) {
  const std::uint64_t key = (parent ? *parent + std::uint64_t{1} : 0) << 32U | region;
  const auto [index, is_new] = number(node_index_, key);
  if (is_new)
    nodes_.push_back({parent, region, parent ? nodes_[*parent].depth + 1 : 1});
  return index;
}

std::uint32_t CallTree::add_metric(const std::string& name) {
  const auto [index, is_new] = number(metric_index_, name);
  if (is_new) {
    metrics_.push_back(name);
    counters_.emplace_back();
  }
  return index;
}

void CallTree::describe_counter(std::uint32_t metric, DumpFile::Counter counter) {
  using Kind = DumpFile::Counter::Kind;
  DumpFile::Counter& known = counters_[metric];
  if (known.location.empty())
    known.location = counter.location;
  if (counter.kind == Kind::unknown || disputed_counters_.count(metric) > 0)
    return;
  if (known.kind == Kind::unknown) {
    counter.location = known.location;
    known = std::move(counter);
    known.function = demangle(known.function);
    for (std::string& callee : known.calls)
      callee = demangle(callee);
  } else if (known.kind != counter.kind || known.parent != counter.parent) {
    known.kind = Kind::unknown;
    disputed_counters_.insert(metric);
  }
}

const DumpFile::LoopValues* RunPath::loop(std::uint32_t metric) const {
  const auto found = std::partition_point(
      loops.begin(), loops.end(), [&](const DumpFile::LoopValues& l) { return l.metric < metric; });
  return found != loops.end() && found->metric == metric ? &*found : nullptr;
}

RankTotals RunPath::totals(std::uint32_t metric) const {
  const auto found = std::partition_point(
      values.begin(), values.end(), [&](const DumpFile::Value& v) { return v.metric < metric; });
  return found != values.end() && found->metric == metric ? found->totals : RankTotals();
}

double RunPath::overhead(const RunHeader& run) const {
  // In real programs an unclocked visit takes 1 to 3 ns where a clocked one takes 20.
  constexpr double unclocked_share = 0.1;
  const double clocked_visits = std::max(totals(visits_index).sum - unclocked_visits, 0.0);
  return clocked_visits * run.overhead_per_call +
         unclocked_share * unclocked_visits * run.overhead_per_call;
}

RunMerger::RunMerger() {
  for (const char* name : {metric::time, metric::visits, metric::blocks})
    set_.tree.add_metric(name);
}

std::vector<RunPath> RunMerger::renumber(DumpFile& dump) {
  CallTree& tree = set_.tree;
  std::vector<std::uint32_t> regions;
  for (const DumpFile::Region& region : dump.regions)
    regions.push_back(tree.add_region(region));
  std::vector<std::uint32_t> metrics;
  for (const std::string& metric : dump.metrics)
    metrics.push_back(tree.add_metric(metric));
  for (std::size_t i = 0; i < dump.counters.size(); ++i)
    tree.describe_counter(metrics[i], std::move(dump.counters[i]));

  std::vector<RunPath> paths;
  for (DumpFile::Path& path : dump.paths) {
    const auto parent = path.parent ? std::optional(paths[*path.parent].node) : std::nullopt;
    const std::uint32_t node = tree.add_node(parent, regions[path.region]);
    if (tree.nodes()[node].depth > limit::call_depth)
      throw InputError(dump.run.file, fmt::format("the call tree is deeper than the limit of {}",
                                                  limit::call_depth));
    for (DumpFile::Value& value : path.values)
      value.metric = metrics[value.metric];
    for (DumpFile::LoopValues& loop : path.loops)
      loop.metric = metrics[loop.metric];
    for (DumpFile::Slice& slice : path.slices)
      for (auto& [metric, blocks] : slice.blocks)
        metric = metrics[metric];
    paths.push_back({node, path.ranks, path.unclocked_visits, std::move(path.values),
                     std::move(path.loops), std::move(path.slices)});
  }
  return paths;
}

RunMerger::Namesakes& RunMerger::find_namesakes(const RunHeader& header) {
  const auto find = [&](const std::string& key) -> Namesakes& {
    const std::size_t index = index_of_identity_.try_emplace(key, namesakes_.size()).first->second;
    return index < namesakes_.size() ? namesakes_[index] : namesakes_.emplace_back();
  };
  Namesakes& found = find(header.id);
  // A dump that was copied and relabelled keeps its identity, but is another run.
  if (std::none_of(found.files.begin(), found.files.end(),
                   [&](const Run& file) { return contradicts(file.header, header); }))
    return found;
  std::string key = header.id + "\n";
  for (const auto& [name, value] : header.parameters)
    key += fmt::format("{}={},", name, value);
  return find(key);
}

void RunMerger::add(DumpFile& dump) {
  std::vector<RunPath> paths = renumber(dump);
  Namesakes& namesakes = find_namesakes(dump.run);
  // Forked children, which have no ranks, may well count the same.
  if (dump.rank_count > 0 && !namesakes.content_hashes.insert(hash_of(dump, paths)).second) {
    copies_.push_back(dump.run.file);
    return;
  }
  const bool has_main = std::any_of(dump.regions.begin(), dump.regions.end(),
                                    [](const auto& region) { return region.symbol == "main"; });
  namesakes.shares.push_back(
      {dump.run.ranks, dump.first_rank, dump.rank_count, has_main, dump.run.build});
  merge_paths(paths);
  namesakes.files.push_back({std::move(dump.run), std::move(paths)});
}

RunSet RunMerger::finish() && {
  std::vector<std::string> overlapping;
  for (Namesakes& namesakes : namesakes_) {
    const std::vector<RunParts> runs = separate_runs(namesakes.shares);
    for (const RunParts& parts : runs) {
      set_.runs.push_back(joined(namesakes.files, parts));
      if (&parts != &runs.front())
        overlapping.push_back(set_.runs.back().header.file);
    }
  }
  if (!overlapping.empty())
    set_.warnings.push_back(
        "some dumps repeat ranks of others with the same run identity, and are taken for runs of "
        "their own: " +
        list_some(overlapping) + ". pm-run, or a new PM_RUN_ID for each run, keeps runs apart");
  if (!copies_.empty())
    set_.warnings.push_back("left out copies of other dumps: " + list_some(copies_));
  return std::move(set_);
}

RunSet read_runs(const std::vector<std::filesystem::path>& files, const ReadOptions& options) {
  RunMerger merger;
  parallel_read(
      files.size(), options,
      [&](std::size_t i) {
        InputFile file(files[i]);
        return parse_dump(file);
      },
      [&](std::size_t /*index*/, DumpFile& dump) { merger.add(dump); });
  return std::move(merger).finish();
}

} // namespace pm::io
