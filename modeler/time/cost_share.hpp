#pragma once

#include "core/expression.hpp"

namespace pm {

/// The part of a time that some counters pay for, at the largest footprint of the runs.
struct CostShare {
  Expression seconds;
  std::vector<std::string> counters; ///< None for the cost of calls, and the constant.
};

} // namespace pm
