// Aligns two call trees of one program, top down. Either may have nodes that the other lacks: a
// counted call path looks for its name below its caller's match, passing through the timed regions
// that the dumps do not know, such as annotations. A second pass lets the timed regions that
// are still free take a function from deeper in the tree. What finds no match stays with its
// caller.

#include "io/join/matching.hpp"

#include "core/input_error.hpp"
#include "io/collector.hpp"
#include "io/join/region_name.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace pm::io {
namespace {

class Matcher {
public:
  Matcher(const Experiment& counts, const Experiment& times, const std::vector<double>& shares,
          const JoinOptions& options)
      : counted_(counts.call_paths), timed_(times.call_paths), shares_(shares),
        is_known_(timed_.size()), is_free_(timed_.size()) {
    for (std::size_t i = 0; i < timed_.size(); ++i) {
      add_name(i, timed_[i].region);
      is_flat_ = is_flat_ && !timed_[i].parent;
    }
    for (const auto& [region, code] : options.matches)
      add_match(region, code);
    for (const CallPath& path : counted_)
      for (const auto& [node, distance] : namesakes(path.region))
        is_known_[node] = true;
  }

  std::vector<Placement> match() && {
    place_all();
    is_free_.assign(timed_.size(), true);
    for (const Placement& placement : placements_)
      if (placement.is_match)
        is_free_[*placement.home] = false;
    place_all();
    adopt_orphans();
    return std::move(placements_);
  }

private:
  using Candidates = std::vector<std::pair<std::size_t, int>>;

  void place_all() {
    placements_.assign(counted_.size(), {});
    for (std::size_t i = 0; i < counted_.size(); ++i) {
      const CallPath& path = counted_[i];
      Placement& placement = placements_[i];
      const Home caller = path.parent ? placements_[*path.parent].home : std::nullopt;
      const Home site = path.parent ? home_of_sites(*path.parent, path.sites) : std::nullopt;
      Home found = nearest(namesakes(path.region), site, &placement.passed_over);
      if (!found && caller != site)
        found = nearest(namesakes(path.region), caller, &placement.passed_over);
      // The same MPI function is called all over a program, so its name alone says too little.
      if (!found && !path.mpi)
        found = free_region_above(path.region, caller);
      // A function that calls its namesake is still one visit of the timed region.
      placement.is_match = found && found != caller;
      placement.home = found ? found : site;
      for (const auto& [metric, counter] : path.counters)
        home_of_counter(i, metric);
    }
  }

  /// A timer need not span the whole function that it is named after, so a timer of one of that
  /// function's callees may stand beside it.
  Home free_region_above(const std::string& region, Home caller) {
    Candidates free;
    for (const auto& candidate : namesakes(region))
      if (is_free_[candidate.first])
        free.push_back(candidate);
    Home found;
    while (caller && !found && !free.empty()) {
      caller = timed_[*caller].parent;
      found = nearest(free, caller);
    }
    return found;
  }

  void add_name(std::size_t node, const std::string& region) {
    RegionName name(region);
    const std::string key = name.key();
    names_[key].emplace_back(node, std::move(name));
  }

  void add_match(const std::string& region, const std::string& code) {
    const RegionName function(code);
    bool is_loop = false;
    bool is_function = false;
    for (const CallPath& path : counted_) {
      is_function = is_function || function.distance(RegionName(path.region));
      for (const auto& [metric, counter] : path.counters) {
        is_loop = is_loop || counter.is_loop_at(code);
        is_function = is_function || function.distance(RegionName(function_of_counter(metric)));
      }
    }
    if (!is_loop && !is_function)
      throw InputError(fmt::format("cannot match {} with {}: the dumps have no such function, and "
                                   "no loop that ran is there",
                                   quote(region), quote(code)));
    bool is_found = false;
    const RegionName wanted(region);
    for (std::size_t i = 0; i < timed_.size(); ++i) {
      if (timed_[i].name != region && !wanted.distance(RegionName(timed_[i].region)))
        continue;
      is_found = true;
      if (is_loop)
        loops_[code].emplace_back(i, 0);
      else
        add_name(i, code);
    }
    if (!is_found)
      throw InputError(fmt::format("cannot match {} with {}: the timed input has no such region",
                                   quote(region), quote(code)));
  }

  const Candidates& namesakes(std::string_view region) {
    const auto [entry, is_new] = namesakes_.try_emplace(std::string(region));
    if (is_new) {
      const RegionName name(region);
      for (const auto& [node, other] : names_[name.key()])
        if (const auto distance = name.distance(other))
          entry->second.emplace_back(node, *distance);
    }
    return entry->second;
  }

  /// How many regions lie between the two, if the dumps know none of them.
  [[nodiscard]] std::optional<int> gap(Home caller, std::size_t node) const {
    // A list of functions says nothing about who calls whom.
    if (is_flat_)
      return 0;
    int between = 0;
    for (Home above = timed_[node].parent; above != caller; above = timed_[*above].parent) {
      if (!above || is_known_[*above])
        return std::nullopt;
      ++between;
    }
    return between;
  }

  /// The closest name, then the closest to the caller, then the dearest.
  Home nearest(const Candidates& candidates, Home caller,
               std::set<std::size_t>* passed_over = nullptr) const {
    std::vector<std::tuple<int, int, double, std::size_t>> ranked;
    for (const auto& [node, distance] : candidates)
      if (const auto between = gap(caller, node))
        ranked.emplace_back(distance, *between, -shares_[node], node);
    if (ranked.empty())
      return std::nullopt;
    std::sort(ranked.begin(), ranked.end());
    const std::size_t best = std::get<std::size_t>(ranked.front());
    for (const auto& [distance, between, share, node] : ranked)
      if (passed_over != nullptr && node != best && distance == std::get<0>(ranked.front()))
        passed_over->insert(node);
    return best;
  }

  /// The home that all sites share, or else that of their call path.
  Home home_of_sites(std::size_t path, const std::vector<std::string>& sites) {
    std::set<Home> homes;
    for (const std::string& site : sites)
      homes.insert(site.empty() ? placements_[path].home : home_of_counter(path, site));
    return homes.size() == 1 ? *homes.begin() : placements_[path].home;
  }

  Home home_of_counter(std::size_t path, const std::string& metric) {
    Placement& placement = placements_[path];
    const auto counter = counted_[path].counters.find(metric);
    if (counter == counted_[path].counters.end())
      return placement.home;
    // The entry is the call path's home while it is worked out, which ends a recursion.
    const auto [entry, is_new] = placement.counters.try_emplace(metric, placement.home);
    if (!is_new)
      return entry->second;
    const Home site = home_of_sites(path, counter->second.sites);
    for (const auto& [place, regions] : loops_)
      if (const Home found = counter->second.is_loop_at(place) ? nearest(regions, site) : Home()) {
        placement.named_loops.insert(metric);
        return entry->second = found;
      }
    Candidates functions;
    for (const auto& candidate : namesakes(function_of_counter(metric)))
      if (!is_known_[candidate.first])
        functions.push_back(candidate);
    const Home found = nearest(functions, site);
    return entry->second = found ? found : site;
  }

  /// What ran outside every matched region belongs to the region that stands for the rest.
  void adopt_orphans() {
    const auto is_root = [](const CallPath& path) { return !path.parent; };
    auto rest = std::find_if(timed_.begin(), timed_.end(), [](const CallPath& path) {
      return path.name == outside_regions || path.name == default_call_path;
    });
    if (rest == timed_.end() && std::count_if(timed_.begin(), timed_.end(), is_root) == 1 &&
        !is_known_.front())
      rest = timed_.begin();
    if (rest == timed_.end())
      return;
    const auto node = static_cast<std::size_t>(rest - timed_.begin());
    for (Placement& placement : placements_) {
      placement.home = placement.home.value_or(node);
      for (auto& [metric, home] : placement.counters)
        home = home.value_or(node);
    }
  }

  const std::vector<CallPath>& counted_;
  const std::vector<CallPath>& timed_;
  const std::vector<double>& shares_;
  bool is_flat_ = true;
  std::vector<bool> is_known_; ///< Whether the dumps have a call path of that timed region.
  std::vector<bool> is_free_;  ///< Whether the first pass left it without a match.
  std::unordered_map<std::string, std::vector<std::pair<std::size_t, RegionName>>> names_;
  std::unordered_map<std::string, Candidates> namesakes_;
  std::map<std::string, Candidates> loops_; ///< By place.
  std::vector<Placement> placements_;
};

} // namespace

std::string_view function_of_counter(std::string_view metric) {
  metric.remove_prefix(metric::counter_prefix.size());
  return metric.substr(0, metric.find('.'));
}

std::vector<Placement> match_call_paths(const Experiment& counts, const Experiment& times,
                                        const std::vector<double>& shares,
                                        const JoinOptions& options) {
  return Matcher(counts, times, shares, options).match();
}

} // namespace pm::io
