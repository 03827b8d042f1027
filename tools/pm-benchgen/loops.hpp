#pragma once

#include "grid.hpp"

namespace pm::benchgen {

/// `x^(twelfths/12) * log2(x)^log`. The generator shares no model code with the modeler, so that
/// a fault there cannot hide in the truth.
struct Factor {
  int twelfths = 0;
  int log = 0;

  [[nodiscard]] std::string power_text() const;
  friend bool operator==(Factor a, Factor b) { return a.twelfths == b.twelfths && a.log == b.log; }
  friend bool operator<(Factor a, Factor b) {
    return a.twelfths != b.twelfths ? a.twelfths < b.twelfths : a.log < b.log;
  }
};
inline constexpr Factor linear{12, 0};

/// A factor for each parameter; absent ones do not matter.
using Growth = std::map<std::size_t, Factor>;
Growth product(Growth a, const Growth& b);
Growth fastest(Growth a, const Growth& b);

/// `floor(multiplier * factors / divisor) + offset`.
struct Extent {
  Growth factors;
  double multiplier = 1;
  double divisor = 1;
  int offset = 0;

  [[nodiscard]] double value(const Point& at) const;
  /// Valid C with math.h, and valid Python given floor and log2.
  [[nodiscard]] std::string text(const Grid& grid) const;
};

enum class LoopShape : std::uint8_t {
  counted,    ///< From 0 to the extent.
  halving,    ///< Halves a parameter down to 1; the extent is its logarithm.
  triangular, ///< From 0 up to and including the enclosing counted loop's index.
};

struct Loop {
  LoopShape shape = LoopShape::counted;
  Extent extent; ///< Unused in a triangular loop.
  int blocks_per_trip = 1;
  double seconds_per_trip = 0;
};

/// Loops inside each other, the outermost first. An empty nest runs its body once.
struct Nest {
  std::vector<Loop> loops;

  /// How often the body of the `depth` outermost loops runs.
  [[nodiscard]] double trips(const Point& at, std::size_t depth) const;
  [[nodiscard]] double trips(const Point& at) const { return trips(at, loops.size()); }
  [[nodiscard]] std::string trips_text(const Grid& grid, std::size_t depth) const;
  [[nodiscard]] std::string trips_text(const Grid& grid) const {
    return trips_text(grid, loops.size());
  }
  [[nodiscard]] double seconds(const Point& at) const;
  [[nodiscard]] Growth growth() const;
};

} // namespace pm::benchgen
