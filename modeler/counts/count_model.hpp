#pragma once

#include "classic/design.hpp"
#include "counts/candidate.hpp"
#include "numerics/observations.hpp"

#include <map>

namespace pm {

/// A formula that was in the running for a count.
struct Rival {
  Expression formula;
  Source source = Source::powers;
  std::string base; ///< The count that it multiplies; empty if none.
  double score = 0;
  bool meets = false;
};

/// A count and its formula.
struct CountModel {
  std::shared_ptr<const FittedModel> fitted; ///< The formula, never negative, with its interval.
  Exactness exactness = Exactness::approximate;
  Indices points; ///< Those of the experiment at which it was measured.
  Column values;
  NormalForm growth;                   ///< The leading terms, each with the coefficient 1.
  Doubts doubts;                       ///< What a multiple of it inherits.
  double variation = 0;                ///< Relative spread between repetitions.
  bool is_unsteady = false;            ///< It follows timing, so it is no term of a prior.
  bool is_assumed = false;             ///< The user set the trips of a loop in it.
  std::optional<Threshold> exact_from; ///< For Exactness::partial.
  std::vector<Rival> rivals;           ///< The chosen formula first. None for a sum of counts.
  std::vector<Summand> lessons;        ///< Formulas in it that other counts may be made of.

  [[nodiscard]] const Expression& formula() const { return fitted->model; }
  [[nodiscard]] Regressor regressor() const { return {formula(), doubts}; }
  /// Whether its formula gives the counts of the larger runs, at least once iterations are known.
  [[nodiscard]] bool meets() const { return exactness <= Exactness::partial; }
  /// The measured count at each of the points, or the formula's where there is none.
  [[nodiscard]] Column at(const Design& design, const Indices& wanted) const;
};

/// The models of one call path's counts, by metric. A count with too few points has none.
using PathCounts = std::map<std::string, std::shared_ptr<const CountModel>>;

const CountModel* find_count(const PathCounts& counts, const std::string& metric);

/// Gives a count the formula, which is certain but for what it inherits.
void set_formula(CountModel& count, Expression formula, Doubts doubts);

CountModel operator*(CountModel count, double scale);

/// The count that is the sum of the parts, at the points of the first.
CountModel sum_of(const Design& design, const std::vector<const CountModel*>& parts);

/// `cost` times the count: the model of a total from that of its amount per counted unit.
FittedModel times_count(FittedModel cost, const CountModel& count);

/// A part of a sum, as far as the sum's growth is concerned.
struct GrowingPart {
  const NormalForm* growth;
  double size; ///< At the largest run.
  bool is_guessed;
};

/// The leading terms of a sum. A guess for a negligible part does not set them.
NormalForm growth_of_sum(const std::vector<GrowingPart>& parts);

} // namespace pm
