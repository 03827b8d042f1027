#include "io/dump/run_checks.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm::io {
namespace {

/// "file (reason)" for each run that gives such a reason.
std::vector<std::string> runs_with(const std::vector<Run>& runs, std::string RunHeader::*reason) {
  std::vector<std::string> found;
  for (const Run& run : runs)
    if (!(run.header.*reason).empty())
      found.push_back(fmt::format("{} ({})", run.header.file, run.header.*reason));
  return found;
}

void drop_runs_with(std::vector<Run>& runs, std::string RunHeader::*reason) {
  const auto has_reason = [&](const Run& run) { return !(run.header.*reason).empty(); };
  runs.erase(std::remove_if(runs.begin(), runs.end(), has_reason), runs.end());
}

std::vector<std::string> parameter_names(const RunHeader& run) {
  std::vector<std::string> names;
  for (const auto& [name, value] : run.parameters)
    names.insert(name == "p" ? names.begin() : names.end(), name);
  return names;
}

void warn_about_oversubscription(RunSet& set) {
  const auto is_oversubscribed = [](const Run& run) {
    return run.header.times == TimeQuality::oversubscribed;
  };
  const auto first = std::find_if(set.runs.begin(), set.runs.end(), is_oversubscribed);
  if (first == set.runs.end())
    return;
  set.warnings.push_back(fmt::format(
      "{} of {} were oversubscribed (more ranks or threads than the {} of {}): their counts are "
      "right, but their times say little about a real machine",
      std::count_if(first, set.runs.end(), is_oversubscribed), count_of(set.runs.size(), "run"),
      count_of(first->header.cores, "core"), quote(first->header.host)));
}

void warn_about_builds(RunSet& set) {
  // Simulated and requirements runs need builds of their own, so they are compared apart.
  std::map<TimeQuality, std::map<std::string, std::vector<const Run*>>> kinds;
  for (const Run& run : set.runs)
    kinds[std::max(run.header.times, TimeQuality::oversubscribed)][run.header.build].push_back(
        &run);
  for (const auto& [kind, builds] : kinds) {
    if (builds.size() < 2)
      continue;
    std::vector<std::string> examples;
    for (const auto& [build, runs] : builds)
      examples.push_back(
          fmt::format("{} like {}", count_of(runs.size(), "run"), runs.front()->header.file));
    set.warnings.push_back(fmt::format(
        "the dumps mix {} builds of the program, so a change of code may pass for scaling: {}",
        builds.size(), list_some(examples)));
  }
}

/// Seconds that a path's timers add to the time of its slowest thread, summed over ranks.
double timer_seconds(const CallTree& tree, const Run& run, const RunPath& path) {
  const double seconds = path.overhead(run.header);
  for (const DumpFile::Value& value : path.values)
    if (tree.metrics()[value.metric] == metric::thread_blocks && path.totals(blocks_index).sum > 0)
      return seconds * path.totals(value.metric).sum / path.totals(blocks_index).sum;
  return seconds;
}

void warn_about_slowed_runs(RunSet& set, const std::vector<std::string>& names) {
  constexpr double tolerated_share = 0.05;
  std::size_t slowed = 0;
  double worst_share = 0;
  std::string worst;
  for (const Run& run : set.runs) {
    if (run.header.times > TimeQuality::oversubscribed || run.paths.empty())
      continue;
    double time = 0;
    double timers = 0;
    std::pair dearest(0.0, run.paths.front().node);
    for (const RunPath& path : run.paths) {
      const double seconds = timer_seconds(set.tree, run, path);
      time += path.totals(time_index).sum;
      timers += seconds;
      dearest = std::max(dearest, {seconds, path.node});
    }
    const double share = time > 0 ? std::min(timers / time, 1.0) : 0;
    if (share <= tolerated_share)
      continue;
    ++slowed;
    if (share > worst_share) {
      worst_share = share;
      worst = fmt::format("{}, above all in {}", run.header.file, names[dearest.second]);
    }
  }
  if (slowed > 0)
    set.warnings.push_back(fmt::format(
        "timers cost over {:.0f} % of {} of {}, and about {:.0f} % of {}; 'pm-model filter' writes "
        "a filter file for the next build",
        100 * tolerated_share, slowed, count_of(set.runs.size(), "run"), 100 * worst_share, worst));
}

void warn_about_overhead(RunSet& set, const std::vector<std::string>& names) {
  warn_about_slowed_runs(set, names);
  std::vector<double> time(names.size());
  std::vector<double> overhead(names.size());
  double total_time = 0;
  for (const Run& run : set.runs) {
    if (run.header.times > TimeQuality::oversubscribed)
      continue;
    for (const RunPath& path : run.paths) {
      time[path.node] += path.totals(time_index).sum;
      total_time += path.totals(time_index).sum;
      overhead[path.node] += timer_seconds(set.tree, run, path);
    }
  }
  // Any short function is mostly overhead; only those that weigh on the program are worth a word.
  constexpr double least_share = 0.01;
  std::multimap<double, std::string, std::greater<>> worst;
  for (std::size_t node = 0; node < names.size(); ++node)
    if (overhead[node] > time[node] / 2 && overhead[node] > least_share * total_time)
      worst.emplace(overhead[node], names[node]);
  std::vector<std::string> listed;
  for (const auto& [seconds, name] : worst)
    listed.push_back(name);
  if (!listed.empty())
    set.warnings.push_back(fmt::format("the time of {} is mostly timer overhead; 'pm-model filter' "
                                       "writes a filter file for the next build",
                                       list_some(listed)));
}

} // namespace

void drop_unusable_runs(RunSet& set, const std::string& source, bool include_partial) {
  constexpr std::size_t most_named = 10;
  std::vector<std::string> findings;
  if (const auto runs = runs_with(set.runs, &RunHeader::parameter_error); !runs.empty()) {
    findings.push_back(
        fmt::format("left out {} with a malformed PM_PARAMS: {}. To use such a dump, "
                    "correct its \"parameters\" and delete \"parameter_error\"",
                    count_of(runs.size(), "run"), list_some(runs, most_named)));
    drop_runs_with(set.runs, &RunHeader::parameter_error);
  }
  if (const auto runs = runs_with(set.runs, &RunHeader::partial); !runs.empty()) {
    const std::string which =
        fmt::format("{}: {}", count_of(runs.size(), "partial run"), list_some(runs, most_named));
    findings.push_back(include_partial ? "using " + which
                                       : "left out " + which + ". --include-partial uses them");
    if (!include_partial)
      drop_runs_with(set.runs, &RunHeader::partial);
  }
  if (set.runs.empty())
    throw InputError(source, fmt::format("no run can be used: {}", fmt::join(findings, "; ")));
  set.warnings.insert(set.warnings.end(), findings.begin(), findings.end());
}

std::vector<std::string> common_parameters(const std::vector<Run>& runs) {
  std::map<std::vector<std::string>, std::vector<const Run*>> groups;
  for (const Run& run : runs)
    groups[parameter_names(run.header)].push_back(&run);
  const auto largest = std::max_element(groups.begin(), groups.end(), [](auto& a, auto& b) {
    return std::pair(a.second.size(), a.first.size()) < std::pair(b.second.size(), b.first.size());
  });
  for (const auto& [names, members] : groups)
    if (names != largest->first)
      throw InputError(
          members.front()->header.file,
          fmt::format("its parameters are ({}), but those of {} are ({}). Give every "
                      "run the same names in PM_PARAMS, or use one folder for each set",
                      list_some(names, limit::parameters), largest->second.front()->header.file,
                      list_some(largest->first, limit::parameters)));
  return largest->first;
}

std::vector<Derived> common_derived(RunSet& set) {
  std::vector<Derived> derived;
  std::map<std::string, std::set<std::string>> definitions;
  for (const Run& run : set.runs)
    for (const Derived& value : run.header.derived) {
      std::set<std::string>& texts = definitions[value.name];
      if (texts.empty())
        derived.push_back(value);
      texts.insert(value.definition);
    }
  for (const auto& [name, texts] : definitions)
    if (texts.size() > 1)
      set.warnings.push_back(
          fmt::format("left out the derived value {}, which the runs define in different ways: {}",
                      quote(name), list_some({texts.begin(), texts.end()})));
  const auto is_disputed = [&](const Derived& value) { return definitions[value.name].size() > 1; };
  derived.erase(std::remove_if(derived.begin(), derived.end(), is_disputed), derived.end());
  return derived;
}

void warn_about_measurements(RunSet& set, const std::vector<std::string>& names) {
  warn_about_oversubscription(set);
  warn_about_builds(set);
  warn_about_overhead(set, names);
}

} // namespace pm::io
