#pragma once

#include "classic/classic.hpp"
#include "numerics/fitted_model.hpp"
#include "numerics/observations.hpp"

namespace pm {

/// From best to worst.
enum class Exactness : std::uint8_t {
  exact,      ///< Meets every count, with points left over that confirm it.
  rounded,    ///< The same once the formula's parts are rounded to whole numbers.
  unchecked,  ///< Meets every count, but the points do not rule out other formulas.
  approximate ///< The nearest simple formula.
};

inline bool is_exact(Exactness exactness) {
  return exactness <= Exactness::rounded;
}

/// A count and its formula.
struct CountModel {
  NormalForm formula;
  std::shared_ptr<const FittedModel> fitted; ///< The formula, never negative, with its doubt.
  Exactness exactness = Exactness::approximate;
  Indices points; ///< Those of the experiment at which it was measured.
  Column values;
  double variation = 0; ///< Relative spread between repetitions.
  double error = 0;     ///< Of the formula, as a share of the counts' sum.

  bool is_unsteady = false; ///< It follows timing, so it is no term of a prior.

  /// The measured count at each of the points, or the formula's where there is none.
  [[nodiscard]] Column at(const Design& design, const Indices& wanted) const;
  [[nodiscard]] Regressor regressor() const;
};

/// Models the counts of one experiment, whose points are `design`.
class CountModeler {
public:
  CountModeler(const Design& design, bool with_rivals)
      : design_(design), options_{true, with_rivals} {}

  /// Approximations need good evidence for powers above these, the highest of any exact count.
  void expect_at_most(const Monomial& growth) { options_.known_growth = growth; }
  void average_over(std::optional<std::size_t> ranks) { options_.averaged_ranks = ranks; }

  using Related = std::vector<const CountModel*>;

  /// The count's checked exact formula: found directly, or as a `related` count times the exact
  /// formula of their ratio, such as a loop's entries times its trips per entry.
  [[nodiscard]] std::optional<CountModel> exactly(const Observations& counts,
                                                  const Related& related) const;

  /// The best formula there is; nothing when there are too few points for any.
  [[nodiscard]] std::optional<CountModel> model(const Observations& counts,
                                                const Related& related) const;

  /// The same for a count that exactly() has failed on.
  [[nodiscard]] std::optional<CountModel> approximately(const Observations& counts,
                                                        const Related& related) const;

  /// The count as an exact sum of multiples of at most `most_parts` of the `parts`.
  [[nodiscard]] std::optional<CountModel>
  as_sum_of(const Observations& counts, const Related& parts, std::size_t most_parts) const;

  /// The counts as a multiple of the related count that they follow best, or as a constant.
  [[nodiscard]] CountModel as_multiple(const Observations& counts, const Related& related) const;

  /// The model of a count that is the sum of `parts`.
  [[nodiscard]] CountModel sum(const Observations& counts, const Related& parts) const;

  [[nodiscard]] const Design& design() const { return design_; }

private:
  const Design& design_;
  ClassicOptions options_;
};

/// `cost` times the count: the model of a total from that of its amount per counted unit.
FittedModel times_count(FittedModel cost, const CountModel& count);

} // namespace pm
