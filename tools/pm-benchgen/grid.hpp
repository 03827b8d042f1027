#pragma once

#include "core/experiment.hpp"

namespace pm::benchgen {

struct Parameter {
  std::string name;
  std::vector<double> values; ///< Ascending; at least three, none below 2.

  /// The value that would follow the last: by ratio if the values are geometric, else by step.
  [[nodiscard]] double next_value() const;
  [[nodiscard]] bool doubles() const;
};

/// Reads `name=1,2,3`. Throws InputError, which names the flag.
Parameter parse_parameter(const std::string& text, const std::string& flag);

struct Grid {
  std::vector<Parameter> parameters;

  /// The index of `p`, the number of ranks.
  [[nodiscard]] std::optional<std::size_t> ranks() const;
  [[nodiscard]] Point corner(double times = 1) const;
  [[nodiscard]] Point next_point() const;
};

} // namespace pm::benchgen
