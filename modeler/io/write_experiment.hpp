#pragma once

#include "core/experiment.hpp"

#include <iosfwd>

namespace pm {

enum class ExportFormat : std::uint8_t {
  json_lines, ///< Extra-P's, one line a repetition.
  text,       ///< Extra-P's.
};

struct WriteOptions {
  ExportFormat format = ExportFormat::json_lines;
  /// Extra-P refuses a series that lacks points, so they are filled in: with 0 where a profile
  /// shows that the call path did not run, else with NaN. Reading an export drops them again.
  bool pad = true;
};

/// Returns warnings for the user.
std::vector<std::string> write_experiment(std::ostream& out, const Experiment& experiment,
                                          const WriteOptions& options = {});

} // namespace pm
