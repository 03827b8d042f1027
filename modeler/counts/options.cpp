#include "counts/options.hpp"

namespace pm {

const std::vector<CountOptions::Description>& CountOptions::descriptions() {
  using O = CountOptions;
  static const std::vector<Description> all{
      {"term", &O::term, 100, "Length of a term, besides its powers"},
      {"operation", &O::operation, 100, "Length of a rounding, a shift or a limit"},
      {"process-grid", &O::process_grid, 100,
       "Length of a process grid that no derived value names"},
      {"irregularity", &O::irregularity, 100, "Length of saying that no formula meets the counts"},
      {"guess-weight", &O::guess_weight, 100, "How much longer an approximate formula's terms are"},
      {"least-error", &O::least_error, 1, "An approximation gains nothing by coming closer"},
      {"recency", &O::recency, 4, "A run's weight grows with this power of each parameter"},
      {"steepness", &O::steepness, 100, "Length of each power above the steepest measured slope"},
      {"independence", &O::independence, 100,
       "Length of saying that a count ignores the iterations of a loop around it"},
      {"rounded-power", &O::rounded_power, 100, "How much longer a power is inside a rounding"},
      {"known-formulas", &O::known_formulas, 200,
       "How many of the program's own formulas serve as terms"},
      {"window", &O::window, 20, "Formulas that score within this of the best are its rivals"},
      {"certainty", &O::certainty, 1, "The share of belief that makes a formula exact"},
      {"least-doubt", &O::least_doubt, 1, "The relative error of any count that is not exact"},
      {"drift", &O::drift, 100, "How fast that error grows beyond the measured range"},
      {"no-formula", &O::no_formula, 100, "The relative error from which a fit is no formula"},
      {"polling-spread", &O::polling_spread, 100,
       "The spread between repetitions from which a count follows timing"},
      {"polling-correlation", &O::polling_correlation, 1,
       "The correlation with a polling call from which it does"}};
  return all;
}

} // namespace pm
