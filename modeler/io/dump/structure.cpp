#include "io/dump/structure.hpp"

#include <algorithm>
#include <tuple>

namespace pm::io {
namespace {

using Kind = DumpFile::Counter::Kind;
using Sites = std::vector<std::string>;

constexpr std::string_view indirect_call = "*";
/// Helpers that each call the next one several times multiply the sites without bound.
constexpr std::size_t most_sites = 4096;
constexpr std::size_t most_lines = 4;

/// What all runs of one node that have a counter say about it.
struct Evidence {
  bool has_structure = true;
  bool has_entries = true;
};
using NodeEvidence = std::map<std::uint32_t, Evidence>;

std::vector<NodeEvidence> gather_evidence(const RunSet& set) {
  std::vector<bool> is_counter;
  for (const std::string& name : set.tree.metrics())
    is_counter.push_back(metric::is_counter(name));
  std::vector<NodeEvidence> nodes(set.tree.nodes().size());
  for (const Run& run : set.runs)
    for (const RunPath& path : run.paths)
      for (const DumpFile::Value& value : path.values)
        if (is_counter[value.metric]) {
          Evidence& evidence = nodes[path.node][value.metric];
          evidence.has_structure = evidence.has_structure && value.has_structure &&
                                   set.tree.counters()[value.metric].kind != Kind::unknown;
          evidence.has_entries = evidence.has_entries && path.loop(value.metric) != nullptr;
        }
  return nodes;
}

/// The sites within one node.
class SiteFinder {
public:
  SiteFinder(const CallTree& tree, std::size_t node, const NodeEvidence& evidence,
             const std::vector<std::string>& names)
      : counters_(tree.counters()), names_(names),
        own_function_(tree.regions()[tree.nodes()[node].region].signature) {
    // Without the calls of every counter, a list of call sites could lack some.
    const bool is_complete = std::all_of(evidence.begin(), evidence.end(), [](const auto& entry) {
      return entry.second.has_structure;
    });
    for (const auto& [metric, counter] : evidence) {
      present_.emplace(tree.metrics()[metric], metric);
      if (is_complete)
        for (const std::string& callee : counters_[metric].calls)
          callers_[callee].push_back(metric);
    }
  }

  Sites of_counter(const DumpFile::Counter& counter) {
    if (counter.parent.empty())
      return counter.function == own_function_ ? Sites{""} : of_function(counter.function);
    const auto parent = present_.find(counter.parent);
    return parent == present_.end() ? Sites{} : Sites{names_[parent->second]};
  }

  Sites of_function(std::string_view function) {
    // The entry stays empty while it is worked out, which ends a recursion.
    const auto [entry, is_new] = known_.try_emplace(function);
    if (!is_new || function.empty())
      return entry->second;
    auto callers = callers_.find(function);
    if (callers == callers_.end())
      callers = callers_.find(indirect_call);
    if (callers == callers_.end())
      return {};
    Sites sites;
    for (const std::uint32_t caller : callers->second) {
      // A body runs once for each start of its function, so it stands for those sites.
      const DumpFile::Counter& counter = counters_[caller];
      const Sites more = counter.kind == Kind::loop ? Sites{names_[caller]} : of_counter(counter);
      sites.insert(sites.end(), more.begin(), more.end());
      if (sites.size() > most_sites)
        return {};
    }
    return entry->second = sites;
  }

private:
  const std::vector<DumpFile::Counter>& counters_;
  const std::vector<std::string>& names_;
  std::string_view own_function_;
  std::map<std::string_view, std::uint32_t> present_;
  std::map<std::string_view, std::vector<std::uint32_t>> callers_;
  std::map<std::string_view, Sites> known_;
};

/// All calls of one MPI function from one call path share a node, so it may have several lines.
std::string mpi_location(const CallTree& tree, const NodeEvidence& caller,
                         std::string_view function) {
  std::vector<std::string_view> places;
  for (const auto& [metric, found] : caller)
    for (const DumpFile::Region& site : tree.counters()[metric].mpi_sites)
      if (site.symbol == function && site.location.find(':') != std::string::npos)
        places.emplace_back(site.location);
  const auto file_of = [](std::string_view place) { return place.substr(0, place.rfind(':')); };
  std::sort(places.begin(), places.end(), [&](std::string_view a, std::string_view b) {
    return std::tuple(file_of(a), a.size(), a) < std::tuple(file_of(b), b.size(), b);
  });
  places.erase(std::unique(places.begin(), places.end()), places.end());
  std::string text(places.empty() ? "" : places.front());
  for (std::size_t i = 1; i < std::min(places.size(), most_lines); ++i) {
    const bool is_same_file = file_of(places[i]) == file_of(places[i - 1]);
    text.append(",").append(places[i].substr(places[i].rfind(is_same_file ? ':' : '/') + 1));
  }
  return places.size() > most_lines ? text + ",..." : text;
}

} // namespace

std::vector<NodeStructure> resolve_structure(const RunSet& set,
                                             const std::vector<std::string>& metric_names) {
  const CallTree& tree = set.tree;
  const std::vector<NodeEvidence> evidence = gather_evidence(set);
  std::vector<NodeStructure> nodes(evidence.size());
  std::vector<SiteFinder> finders;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    finders.emplace_back(tree, i, evidence[i], metric_names);
    if (const CallTree::Node& node = tree.nodes()[i]; node.parent) {
      const std::string& function = tree.regions()[node.region].signature;
      nodes[i].sites = finders[*node.parent].of_function(function);
      nodes[i].location = mpi_location(tree, evidence[*node.parent], function);
    }
    for (const auto& [metric, found] : evidence[i]) {
      const DumpFile::Counter& described = tree.counters()[metric];
      Counter& counter = nodes[i].counters[metric];
      counter.location = described.location;
      if (found.has_structure)
        counter.sites = finders[i].of_counter(described);
      if (found.has_structure && found.has_entries && described.kind == Kind::loop)
        counter.loop =
            Loop{described.weight, described.trips, described.bound, {}, {}, described.accesses};
    }
  }
  return nodes;
}

} // namespace pm::io
