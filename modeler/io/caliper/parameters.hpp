#pragma once

#include "io/caliper/run.hpp"

namespace pm::io {

/// The parameters of Caliper runs, from their metadata.
struct RunParameters {
  std::vector<std::string> names;
  std::vector<std::string> keys; ///< Their names in the metadata.
  std::vector<Point> points;     ///< One a run.
  std::vector<std::string> warnings;
};

/// `wanted` has items `KEY` or `NAME=KEY`, where the key `p` is the number of ranks. Without any,
/// the parameters are `p` and the settings that vary on their own, and those of `expected` that
/// the runs have. Throws InputError.
RunParameters parameters_of(const std::vector<CaliperRun>& runs,
                            const std::vector<std::string>& wanted,
                            const std::vector<std::string>& expected);

} // namespace pm::io
