#include "queries/selection.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "core/names.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <regex.h>

namespace pm {
namespace {

/// POSIX's engine, because std::regex overflows the stack on the long names of C++ call paths.
class Pattern {
public:
  explicit Pattern(const std::string& text) {
    if (const int error = regcomp(&compiled_, text.c_str(), REG_EXTENDED | REG_NOSUB); error != 0) {
      std::array<char, 200> cause{};
      regerror(error, &compiled_, cause.data(), cause.size());
      throw InputError(fmt::format("'{}' is not a regular expression: {}", text, cause.data()));
    }
  }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  Pattern(Pattern&&) = delete;
  Pattern& operator=(Pattern&&) = delete;
  ~Pattern() { regfree(&compiled_); }

  [[nodiscard]] bool occurs_in(const std::string& text) const {
    return regexec(&compiled_, text.c_str(), 0, nullptr, 0) == 0;
  }

private:
  regex_t compiled_{};
};

/// `solve` names `solve`, `ns::solve` and `solve<double>(int)`.
bool names_region(std::string_view wanted, std::string_view region) {
  const std::string name = "::" + short_region_name(region);
  const std::string ending = "::" + std::string(trimmed(wanted));
  return trimmed(wanted) == region ||
         (name.size() >= ending.size() && name.substr(name.size() - ending.size()) == ending);
}

} // namespace

std::vector<bool> match_call_paths(const Experiment& experiment, const std::string& pattern) {
  std::vector<bool> matches(experiment.call_paths.size(), true);
  if (pattern.empty())
    return matches;
  const Pattern compiled(pattern);
  for (std::size_t i = 0; i < matches.size(); ++i)
    matches[i] = compiled.occurs_in(experiment.call_paths[i].name);
  return matches;
}

std::vector<bool> match_name(const Experiment& experiment, const std::string& name) {
  std::vector<bool> matches;
  if (name.size() > 2 && name.front() == '/' && name.back() == '/') {
    matches = match_call_paths(experiment, name.substr(1, name.size() - 2));
  } else {
    const std::vector<std::string_view> wanted = split_call_path(name);
    for (const CallPath& path : experiment.call_paths) {
      const std::vector<std::string_view> regions = split_call_path(path.name);
      matches.push_back(regions.size() >= wanted.size() &&
                        std::equal(wanted.rbegin(), wanted.rend(), regions.rbegin(), names_region));
    }
  }
  if (std::find(matches.begin(), matches.end(), true) == matches.end())
    throw InputError(
        fmt::format("no call path matches '{}'; a function that is not timed counts into its "
                    "caller, and 'pm-model --print callpaths' lists those that are",
                    name));
  return matches;
}

Column costs_at(const ExperimentModels& models, const Point& at, bool inclusive) {
  Column costs(models.call_paths.size());
  for (std::size_t i = costs.size(); i-- > 0;) {
    costs[i] += models.cost(i, at);
    if (const auto parent = models.experiment.call_paths[i].parent; parent && inclusive)
      costs[*parent] += costs[i];
  }
  return costs;
}

double cost_at(const ExperimentModels& models, const Group& group, const Point& at) {
  double cost = 0;
  for (const GroupPart& part : group.parts)
    cost += models.cost(part.call_path, at) * fraction_of(models, part, models.cost_metric)(at);
  return cost;
}

Column costs_at(const ExperimentModels& models, const std::vector<Group>& groups, const Point& at) {
  const Column own = costs_at(models, at, false);
  Column costs(groups.size());
  tbb::parallel_for(std::size_t{0}, groups.size(), [&](std::size_t g) {
    for (const GroupPart& part : groups[g].parts)
      costs[g] += own[part.call_path] * fraction_of(models, part, models.cost_metric)(at);
  });
  return costs;
}

std::vector<std::size_t> select_groups(const std::vector<Group>& groups, GroupBy by,
                                       const std::string& pattern) {
  const Pattern compiled(pattern.empty() ? "^" : pattern);
  std::vector<std::size_t> selected;
  for (std::size_t g = 0; g < groups.size(); ++g)
    if (compiled.occurs_in(groups[g].name) ||
        (groups[g].is_loop && compiled.occurs_in(groups[g].label)))
      selected.push_back(g);
  if (selected.empty())
    throw InputError(fmt::format("no {} matches '{}'",
                                 by == GroupBy::call_path ? "call path" : name_of(by), pattern));
  return selected;
}

std::vector<std::size_t> select_call_paths(const ExperimentModels& models,
                                           const std::string& pattern, const Point& at,
                                           bool inclusive) {
  const std::vector<bool> matches = match_call_paths(models.experiment, pattern);
  std::vector<std::size_t> selected;
  for (std::size_t i = 0; i < matches.size(); ++i)
    if (matches[i])
      selected.push_back(i);
  if (selected.empty())
    throw InputError(fmt::format("no call path matches '{}'", pattern));
  const Column costs = costs_at(models, at, inclusive);
  // Without times, MPI calls have no cost; their bytes order them.
  const auto key = [&](std::size_t i) {
    const MetricModel* bytes = costs[i] == 0 ? models.call_paths[i].find(metric::bytes) : nullptr;
    return std::pair(costs[i], bytes != nullptr ? bytes->fitted.model(at) : 0);
  };
  std::stable_sort(selected.begin(), selected.end(),
                   [&](std::size_t a, std::size_t b) { return key(a) > key(b); });
  return selected;
}

} // namespace pm
