#pragma once

#include <cstddef>
#include <cstdint>

namespace pm {

/// How far a count's formula can be trusted, from best to worst.
enum class Exactness : std::uint8_t {
  exact,       ///< Meets every count, and the compiler or points to spare confirm it.
  rounded,     ///< The same, with a floor or a ceiling in it.
  conditional, ///< Exact once the iterations of the loops that end on data are known.
  unchecked,   ///< Meets every count, but the points do not rule out other formulas.
  partial,     ///< Meets every count but those of the smallest runs.
  approximate, ///< The nearest simple formula.
  no_formula   ///< Even that misses the counts badly.
};

inline bool is_exact(Exactness exactness) {
  return exactness <= Exactness::rounded;
}

/// The value of a parameter from which a formula holds.
struct Threshold {
  std::size_t parameter = 0;
  double value = 0;
};

} // namespace pm
