// Which call paths and counters make up each row of an answer. group_models.cpp adds them up.

#include "queries/grouping.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "queries/labels.hpp"
#include "queries/loop_shares.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace pm {
namespace {

/// A call path under one that is already there adds nothing, so recursion counts once.
void add_call_path(const ExperimentModels& models, std::size_t index, bool inclusive,
                   Group& group) {
  group.call_paths.push_back(index);
  if (!group.parts.empty() && group.parts.back().call_path >= index)
    return;
  const std::size_t end = inclusive ? models.subtree_end(index) : index + 1;
  for (std::size_t i = index; i < end; ++i)
    group.parts.push_back({i});
}

std::vector<Group> call_path_groups(const ExperimentModels& models, bool inclusive) {
  const Experiment& experiment = models.experiment;
  std::vector<std::string> labels = call_path_labels(experiment);
  std::vector<Group> groups;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const CallPath& path = experiment.call_paths[i];
    groups.push_back({path.name, std::move(labels[i]), path.location, place_of(experiment, i)});
    add_call_path(models, i, inclusive, groups.back());
  }
  return groups;
}

/// Static functions and OpenMP regions may share a name, but not a place. The place of an MPI call
/// is that of its caller.
std::vector<Group> function_groups(const ExperimentModels& models, bool inclusive) {
  const Experiment& experiment = models.experiment;
  std::map<std::pair<std::string, std::string>, std::size_t> known;
  std::vector<Group> groups;
  std::vector<std::string_view> regions;
  for (std::size_t i = 0; i < experiment.call_paths.size(); ++i) {
    const CallPath& path = experiment.call_paths[i];
    const auto [entry, is_new] =
        known.try_emplace({path.region, path.mpi ? "" : path.location}, groups.size());
    if (is_new) {
      groups.push_back({path.region, "", path.location, place_of(experiment, i)});
      regions.emplace_back(path.region);
    }
    Group& group = groups[entry->second];
    if (group.place != place_of(experiment, i))
      group.place = group.location = "";
    add_call_path(models, i, inclusive, group);
  }
  const std::vector<std::string> labels = region_labels(regions);
  std::map<std::string_view, std::size_t> bearers;
  for (const std::string_view region : regions)
    ++bearers[region];
  for (std::size_t g = 0; g < groups.size(); ++g) {
    groups[g].label = labels[g];
    if (bearers[regions[g]] > 1 && !groups[g].location.empty())
      groups[g].name += " at " + groups[g].location;
  }
  return groups;
}

/// A loop is a place in the source, whichever call path or instance of a template runs it.
std::string loop_name(const std::string& metric, const Counter& counter) {
  return counter.location.empty() ? "loop " + metric.substr(metric::counter_prefix.size())
                                  : "loop at " + counter.location;
}

/// An untimed function's loops count into its caller, and only their ids name it.
std::string loop_label(const std::string& metric, const Counter& counter, const std::string& caller,
                       bool has_one_caller) {
  if (counter.location.empty())
    return loop_name(metric, counter);
  const std::string id = metric.substr(metric::counter_prefix.size());
  const std::string function = id.substr(0, id.find('.'));
  if (("::" + caller + "(").find("::" + function + "(") != std::string::npos)
    return "loop in " + caller;
  return fmt::format("loop in {}{}", has_one_caller ? caller + "->" : "", function);
}

/// The innermost loop that holds all of a counter, or "".
std::string holder_of(const CallPath& path, const std::string& metric) {
  const Counter& counter = path.counters.at(metric);
  if (counter.loop)
    return metric;
  const std::set<std::string> sites(counter.sites.begin(), counter.sites.end());
  const auto site = sites.size() == 1 ? path.counters.find(*sites.begin()) : path.counters.end();
  return site != path.counters.end() && site->second.loop ? site->first : "";
}

class LoopGrouper {
public:
  explicit LoopGrouper(const ExperimentModels& models)
      : models_(models), paths_(models.experiment.call_paths),
        functions_(function_groups(models, false)), function_of_(paths_.size()) {
    for (const Group& function : functions_)
      for (const std::size_t i : function.call_paths)
        function_of_[i] = &function;
    for (std::size_t i = 0; i < paths_.size(); ++i)
      for (const auto& [metric, counter] : paths_[i].counters)
        if (counter.loop)
          add_loop(i, metric, counter);
    if (!has_models_)
      throw InputError("there are no models of loops. They need the dumps of a program that was "
                       "compiled with this version of the plugin, and a method that uses counts");
  }

  std::vector<Group> exclusive() {
    std::vector<Group> groups;
    for (Group rest : functions_) {
      bool has_loops = false;
      for (GroupPart& part : rest.parts)
        has_loops = hand_out_counters(part) || has_loops;
      if (has_loops) {
        rest.name += ", outside loops";
        rest.label += ", outside loops";
      }
      groups.push_back(std::move(rest));
    }
    groups.insert(groups.begin(), loops_.begin(), loops_.end());
    std::stable_sort(groups.begin(), groups.end(), [](const Group& a, const Group& b) {
      return a.call_paths.front() < b.call_paths.front();
    });
    return groups;
  }

  std::vector<Group> inclusive() {
    for (Group& loop : loops_) {
      std::size_t end = 0;
      for (const std::size_t root : loop.call_paths)
        if (root >= end) {
          end = models_.subtree_end(root);
          add_all_inside(loop, root, end);
        }
    }
    return loops_;
  }

private:
  void add_loop(std::size_t index, const std::string& metric, const Counter& counter) {
    const auto [entry, is_new] = known_.try_emplace(loop_name(metric, counter), loops_.size());
    if (is_new)
      loops_.push_back({entry->first, "", counter.location, short_location(counter.location)});
    Group& loop = loops_[entry->second];
    loop.is_loop = true;
    has_models_ = has_models_ || models_.call_paths[index].find(metric) != nullptr;
    if (loop.call_paths.empty() || loop.call_paths.back() != index)
      loop.call_paths.push_back(index);
    const bool has_one_caller =
        std::all_of(loop.call_paths.begin(), loop.call_paths.end(),
                    [&](std::size_t i) { return function_of_[i] == function_of_[index]; });
    loop.label = loop_label(metric, counter, function_of_[index]->label, has_one_caller);
  }

  /// Gives each loop its counters and leaves the others in `rest`, if there is any loop.
  bool hand_out_counters(GroupPart& rest) {
    const CallPath& path = paths_[rest.call_path];
    if (std::none_of(path.counters.begin(), path.counters.end(),
                     [](const auto& entry) { return entry.second.loop.has_value(); }))
      return false;
    rest.counters[""] = 1;
    for (const auto& [metric, counter] : path.counters) {
      const std::string holder = holder_of(path, metric);
      if (holder.empty()) {
        rest.counters[metric] = 1;
        continue;
      }
      Group& loop = loops_[known_.at(loop_name(holder, path.counters.at(holder)))];
      if (loop.parts.empty() || loop.parts.back().call_path != rest.call_path)
        loop.parts.push_back({rest.call_path});
      loop.parts.back().counters[metric] = 1;
    }
    return true;
  }

  /// Under recursion the loop turns up again inside itself, and adds only what is not yet held.
  void add_all_inside(Group& loop, std::size_t root, std::size_t end) const {
    std::map<std::size_t, ShareInside> inside;
    for (std::size_t i = root; i < end; ++i) {
      const CallPath& path = paths_[i];
      std::set<std::string> own;
      if (std::binary_search(loop.call_paths.begin(), loop.call_paths.end(), i))
        for (const auto& [metric, counter] : path.counters)
          if (counter.loop && loop_name(metric, counter) == loop.name)
            own.insert(metric);
      const Expression calls = i == root ? 0 : inside.at(*path.parent).of_sites(path.sites);
      const bool is_split = !own.empty() && !(calls - 1).is_zero();
      ShareInside& share = inside.try_emplace(i, models_, i, own, calls).first->second;
      GroupPart part{i, {}, is_split ? 1 : calls};
      if (is_split)
        part.counters = share.of_counters();
      if (!part.share.is_zero())
        loop.parts.push_back(std::move(part));
    }
  }

  const ExperimentModels& models_;
  const std::vector<CallPath>& paths_;
  std::vector<Group> functions_;
  std::vector<const Group*> function_of_;
  std::vector<Group> loops_;
  std::map<std::string, std::size_t> known_;
  bool has_models_ = false;
};

} // namespace

const char* name_of(GroupBy by) {
  constexpr std::array names{"callpath", "function", "loop"};
  return names.at(static_cast<std::size_t>(by));
}

std::vector<Group> groups_of(const ExperimentModels& models, Grouping grouping) {
  if (grouping.by == GroupBy::call_path)
    return call_path_groups(models, grouping.inclusive);
  if (grouping.by == GroupBy::function)
    return function_groups(models, grouping.inclusive);
  LoopGrouper loops(models);
  return grouping.inclusive ? loops.inclusive() : loops.exclusive();
}

bool persists(const ExperimentModels& models, const Group& group) {
  return std::any_of(group.call_paths.begin(), group.call_paths.end(),
                     [&](std::size_t i) { return models.call_paths[i].persists; });
}

} // namespace pm
