// Finds the parameters among the runs' metadata, which mixes settings with results and
// bookkeeping. They are a minimal key, in the sense of functional dependencies: settings that tell
// the configurations apart, and none of which follows from the others.

#include "io/caliper/parameters.hpp"

#include "core/input_error.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm::io {
namespace {

using Keys = std::vector<std::string>;

const std::string ranks_key = "p";

/// What Caliper and Adiak record of any run, and what programs call their results.
bool is_no_setting(const std::string& key) {
  static const std::set<std::string> automatic = {
      "cmdline",    "cputime",   "executablepath", "hostlist",         "hostname",       "jobsize",
      "launchdate", "launchday", "libraries",      "mpi.rank",         "mpi.world.size", "systime",
      "uid",        "user",      "walltime",       "working_directory"};
  const std::string lower = lower_case(key);
  const auto has = [&](const char* word) { return lower.find(word) != std::string::npos; };
  return automatic.count(key) > 0 || starts_with(key, "cali.") || starts_with(key, "spot") ||
         starts_with(key, "starttime.") || has("elapsed") || has("merit") || has("job_id") ||
         has("jobid") || starts_with(lower, "fom") || ends_with(lower, "fom");
}

class Finder {
public:
  explicit Finder(const std::vector<CaliperRun>& runs) : runs_(runs) {
    for (const CaliperRun& run : runs)
      for (const auto& [key, value] : run.metadata)
        keys_.insert(key);
  }

  static std::optional<double> value(const CaliperRun& run, const std::string& key) {
    return key == ranks_key ? run.ranks : run.number(key);
  }

  [[nodiscard]] Keys settings(const Keys& expected) const {
    Keys candidates;
    for (const std::string& key : keys_)
      if (key != ranks_key && !is_no_setting(key) && is_numeric(key) && !is_measured(key))
        candidates.push_back(key);
    // What a run found out, such as a solver's iterations, has more values than its causes.
    std::stable_sort(candidates.begin(), candidates.end(),
                     [&](const auto& a, const auto& b) { return levels({a}) < levels({b}); });
    Keys chosen{ranks_key};
    for (const std::string& key : expected)
      if (is_numeric(key) && std::count(chosen.begin(), chosen.end(), key) == 0)
        chosen.push_back(key);
    const auto settled = static_cast<std::ptrdiff_t>(chosen.size());
    for (const std::string& key : candidates)
      if (!follows(key, chosen))
        chosen.push_back(key);
    for (auto i = static_cast<std::ptrdiff_t>(chosen.size()); --i >= settled;) {
      Keys others = chosen;
      others.erase(others.begin() + i);
      if (follows(chosen[i], others))
        chosen = others;
    }
    return chosen;
  }

  /// Settings that differ among runs which `chosen` takes for repetitions.
  [[nodiscard]] Keys pooled(const Keys& chosen) const {
    Keys result;
    for (const std::string& key : keys_)
      if (!is_no_setting(key) && !is_measured(key) && !follows(key, chosen))
        result.push_back(key);
    return result;
  }

  /// Numbers that vary, but only along with `chosen`.
  [[nodiscard]] Keys dependent(const Keys& chosen) const {
    Keys result;
    for (const std::string& key : keys_)
      if (!is_no_setting(key) && key != "numhosts" && is_numeric(key) && !is_measured(key) &&
          levels({key}) > 1 && std::count(chosen.begin(), chosen.end(), key) == 0)
        result.push_back(key);
    return result;
  }

  void require(const std::string& key) const {
    for (const CaliperRun& run : runs_) {
      if (value(run, key))
        continue;
      if (const auto text = run.metadata.find(key); text != run.metadata.end())
        throw InputError(run.file, fmt::format("the parameter {} must be a number, not {}",
                                               quote(key), quote(text->second)));
      Keys numbers{ranks_key};
      for (const auto& [other, text] : run.metadata)
        if (run.number(other) && !is_no_setting(other))
          numbers.push_back(other);
      throw InputError(run.file, fmt::format("its metadata has no {}; its numbers are {}",
                                             quote(key), list_some(numbers, 20)));
    }
  }

private:
  [[nodiscard]] bool is_numeric(const std::string& key) const {
    return std::all_of(runs_.begin(), runs_.end(),
                       [&](const CaliperRun& run) { return value(run, key).has_value(); });
  }

  /// A result is never twice the same, and has more digits than anybody types.
  [[nodiscard]] bool is_measured(const std::string& key) const {
    const auto is_long = [&](const CaliperRun& run) {
      const double number = *value(run, key);
      return number != std::floor(number) &&
             parse_number(fmt::format("{:.3g}", number)) != std::optional(number);
    };
    return is_numeric(key) && levels({key}) == runs_.size() &&
           std::any_of(runs_.begin(), runs_.end(), is_long);
  }

  [[nodiscard]] std::size_t levels(const Keys& keys) const {
    std::set<Keys> distinct;
    for (const CaliperRun& run : runs_) {
      Keys texts;
      for (const std::string& key : keys)
        if (const auto number = value(run, key))
          texts.push_back(fmt::format("{}", *number));
        else if (const auto text = run.metadata.find(key); text != run.metadata.end())
          texts.push_back(text->second);
        else
          texts.emplace_back();
      distinct.insert(std::move(texts));
    }
    return distinct.size();
  }

  [[nodiscard]] bool follows(const std::string& key, Keys others) const {
    const std::size_t without = levels(others);
    others.push_back(key);
    return levels(others) == without;
  }

  const std::vector<CaliperRun>& runs_;
  std::set<std::string> keys_;
};

} // namespace

RunParameters parameters_of(const std::vector<CaliperRun>& runs,
                            const std::vector<std::string>& wanted,
                            const std::vector<std::string>& expected) {
  const Finder finder(runs);
  RunParameters result;
  Keys& keys = result.keys;
  for (const std::string_view item : wanted) {
    const std::size_t sign = item.find('=');
    result.names.emplace_back(trim(item.substr(0, sign)));
    keys.emplace_back(trim(sign == std::string_view::npos ? item : item.substr(sign + 1)));
    finder.require(keys.back());
  }
  if (wanted.empty()) {
    result.names = keys = finder.settings(expected);
    if (const Keys dependent = finder.dependent(keys); !dependent.empty())
      result.warnings.push_back(
          fmt::format("the parameters are {}; the metadata's {} only vary along with them. "
                      "--parameters names others",
                      list_some(keys, keys.size()), list_some(dependent, 6)));
  }
  Keys pooled = finder.pooled(keys);
  for (const CaliperRun& run : runs) {
    Point& point = result.points.emplace_back();
    for (const std::string& key : keys)
      point.push_back(*Finder::value(run, key));
  }
  std::map<Point, std::uint32_t> ranks;
  for (std::size_t i = 0; i < runs.size(); ++i)
    if (ranks.try_emplace(result.points[i], runs[i].ranks).first->second != runs[i].ranks) {
      pooled.insert(pooled.begin(), "the number of ranks (p)");
      break;
    }
  if (!pooled.empty())
    result.warnings.push_back(
        fmt::format("runs that differ in {} are taken for repetitions; name only the files that "
                    "belong together, or add to --parameters",
                    list_some(pooled, 6)));
  return result;
}

} // namespace pm::io
