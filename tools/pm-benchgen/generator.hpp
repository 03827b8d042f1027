#pragma once

#include "workload.hpp"

namespace pm::benchgen {

struct GeneratorOptions {
  std::uint32_t seed = 1;
  std::uint32_t functions = 200;
  bool computation = true;
  bool communication = true;
  /// Every function is called a number of times that grows with several parameters.
  bool many_visits = false;
  /// Every nest's outermost loop is shared among the ranks.
  bool strong_scaling = false;
  /// Functions stay small enough to be really run one step beyond the grid.
  bool runnable = false;
};

/// Function i depends on the seed and on i, not on the number of functions. Throws InputError
/// when the grid cannot carry what the options ask for.
Workload generate(const Grid& grid, const GeneratorOptions& options);

} // namespace pm::benchgen
