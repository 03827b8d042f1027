#pragma once

#include "counts/score.hpp"

#include <functional>

namespace pm {

/// The constants between `low` and `high` all give the same rounded counts.
struct Bracket {
  double low = 0;
  double high = HUGE_VAL;

  /// False once no constant is left.
  bool narrow(double least, double most) {
    low = std::max(low, least);
    high = std::min(high, most);
    return low * (1 + 1e-12) < high;
  }
};

/// Proposes the summands that `make` gives for the simplest constant in the bracket, and for its
/// two ends, since the program's constant need not be simple. The lower end belongs to a bracket
/// for rounding down, the upper to one for rounding up.
void propose_bracket(Scorer& scorer, Bracket bracket, bool rounds_down, double length,
                     const std::function<std::vector<Summand>(double)>& make, Source source,
                     const std::function<std::vector<Summand>(double)>& parts);

} // namespace pm
