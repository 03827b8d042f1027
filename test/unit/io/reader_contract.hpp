#pragma once

#include "core/input_error.hpp"
#include "io/cube/cube_writer.hpp"
#include "io/read_experiment.hpp"
#include "io/write_experiment.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace pm::test {

inline bool is_well_formed(const Experiment& experiment) {
  const auto is_sound = [&](const Sample& sample) {
    return std::isfinite(sample.value) && sample.point < experiment.points.size();
  };
  for (const CallPath& path : experiment.call_paths)
    for (const auto& [metric, series] : path.metrics)
      if (series.empty() || !std::all_of(series.begin(), series.end(), is_sound))
        return false;
  return !experiment.call_paths.empty() &&
         std::all_of(experiment.points.begin(), experiment.points.end(), [&](const Point& point) {
           return point.size() == experiment.parameters.size();
         });
}

/// Whatever the bytes, reading gives either an error that names the file, or a well-formed
/// experiment whose export can be read again. The fuzzer and the property tests check this.
inline bool keeps_reader_contract(const std::string& bytes, bool* is_read = nullptr) {
  Experiment experiment;
  try {
    experiment = parse_experiment("in", bytes);
  } catch (const InputError& error) {
    return std::string_view(error.what()).substr(0, 2) == "in";
  }
  if (is_read != nullptr)
    *is_read = true;
  std::ostringstream exported;
  write_experiment(exported, experiment, {ExportFormat::json_lines, false});
  return is_well_formed(experiment) &&
         parse_experiment("export", exported.str()).call_paths.size() ==
             experiment.call_paths.size();
}

/// What has been read can be joined with itself and written as profiles, or is refused.
inline bool can_be_passed_on(const Experiment& experiment) {
  bool is_sound = true;
  try {
    write_cubex_series(experiment, [&](const std::string&, const std::string& profile) {
      is_sound = is_sound && keeps_reader_contract(profile);
    });
  } catch (const InputError&) { // NOLINT(bugprone-empty-catch): a refusal keeps the contract.
  }
  try {
    const Joined joined = join(experiment, experiment, {}, "in");
    return is_sound && joined.paths.size() == joined.experiment.call_paths.size();
  } catch (const InputError&) {
    return is_sound;
  }
}

} // namespace pm::test
