#pragma once

#include "queries/validation.hpp"

#include <iosfwd>

namespace pm {

struct ValidationReport {
  const Validation& validation;
  /// The values whose runs were left out; empty if the runs came from another input.
  std::vector<std::pair<std::string, double>> largest;
  std::size_t top = 0; ///< The most rows of call paths; 0 is all.
};

void write_validation_text(std::ostream& out, const ValidationReport& report);
void write_validation_json(std::ostream& out, const ValidationReport& report);

} // namespace pm
