// The nearest simple formulas to counts that follow the data: weighted least squares on the
// hypotheses that the classic search of the normal form finds, and on an exponential.

#include "classic/catalog.hpp"
#include "classic/hypothesis_search.hpp"
#include "counts/sources/sources.hpp"

#include <algorithm>
#include <numeric>

namespace pm {
namespace {

constexpr std::size_t most_hypotheses = 10;

/// The slopes on log-log axes between neighbours along an axis, line by line.
Column local_slopes(const Axis& axis, const Column& values) {
  Column slopes;
  for (const Indices& line : axis.lines)
    for (std::size_t i = 1; i < line.size(); ++i) {
      const double slope =
          std::log(values[line[i]] / values[line[i - 1]]) /
          std::log(axis.levels[axis.level_of[line[i]]] / axis.levels[axis.level_of[line[i - 1]]]);
      if (std::isfinite(slope))
        slopes.push_back(slope);
    }
  return slopes;
}

/// Slopes of the values' logarithms against a function of each parameter.
template <typename Function>
Column log_linear_slopes(const Design& design, const Column& values, const Function& function) {
  Columns columns{Column(values.size(), 1.0)};
  for (const Axis& axis : design.axes()) {
    columns.push_back(pick(axis.levels, axis.level_of));
    for (double& level : columns.back())
      level = function(level);
  }
  Column logarithms(values.size());
  Column weights(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    weights[i] = values[i] > 0 ? 1 : 0;
    logarithms[i] = values[i] > 0 ? std::log2(values[i]) : 0;
  }
  const Column fitted = solve_least_squares({columns, logarithms, weights}).coefficients;
  Column slopes(design.range().high.size());
  for (std::size_t a = 0; a < design.axes().size(); ++a)
    slopes[design.axes()[a].parameter] = std::isfinite(fitted[a + 1]) ? fitted[a + 1] : 0;
  return slopes;
}

void propose(Scorer& scorer, const std::vector<Summand>& summands, std::size_t unknowns = 0) {
  Dictionary dictionary;
  for (const Summand& summand : summands)
    dictionary.add(scorer.design(), summand);
  Indices all(summands.size());
  std::iota(all.begin(), all.end(), 0);
  if (dictionary.size() == summands.size())
    scorer.add_nearest(dictionary, all, Source::approximation, unknowns);
}

/// A count that is 0 in the small runs starts late, and its first slopes are as steep as its start
/// is near. They say nothing of its growth.
bool starts_late(const Column& values) {
  return values.front() == 0;
}

/// By how much a term's powers exceed the steepest slopes that the counts have anywhere.
double excess_power(const Design& design, const Column& steepest, const Monomial& monomial) {
  double excess = 0;
  for (std::size_t a = 0; a < steepest.size(); ++a)
    excess += std::max(monomial.factors[design.axes()[a].parameter].power() - steepest[a], 0.0);
  return excess;
}

void propose_hypotheses(Scorer& scorer) {
  const Design& design = scorer.design();
  const Column& values = scorer.counts().values;
  SearchData data{values, scorer.trusted_weights(), static_cast<double>(values.size()),
                  std::pow(scorer.least_error(), 2)};
  data.is_signed = *std::min_element(values.begin(), values.end()) < 0;
  HypothesisSearch search(design, std::move(data));
  search.seed();
  const auto axes = static_cast<int>(design.axes().size());
  search.expand(3 * axes * axes, 3);
  Column steepest;
  for (const Axis& axis : design.axes()) {
    const Column slopes = local_slopes(axis, values);
    const double most =
        slopes.empty() ? HUGE_VAL : std::max(*std::max_element(slopes.begin(), slopes.end()), 0.0);
    steepest.push_back(starts_late(values) ? std::min(most, 1.0) : most);
  }
  for (const Hypothesis& hypothesis : search.best(most_hypotheses)) {
    std::vector<Summand> summands;
    for (const Monomial& monomial : search.shapes(hypothesis)) {
      summands.push_back(summand_of(monomial));
      // Guesses multiply down a nest, so a slow rise must not pass for the start of a steep one.
      summands.back().length +=
          scorer.options().steepness * excess_power(design, steepest, monomial);
    }
    propose(scorer, summands);
  }
}

} // namespace

Column measured_slopes(const Design& design, const Column& values) {
  return log_linear_slopes(design, values, [](double x) { return x > 0 ? std::log2(x) : 0; });
}

void propose_approximations(Scorer& scorer) {
  const Design& design = scorer.design();
  if (!(scorer.least_approximate_score() < scorer.room(0)))
    return;
  propose(scorer, {{1}});
  if (!has_enough_levels(design))
    return;
  propose_hypotheses(scorer);
  // Scatter can hide the plainest guess from that search: the nearest whole powers.
  const Column overall = measured_slopes(design, scorer.counts().values);
  Monomial plainest;
  for (const Axis& axis : design.axes())
    plainest =
        plainest * Monomial::of(axis.parameter,
                                Factor::of(static_cast<int>(std::lround(overall[axis.parameter]))));
  const bool has_slopes = !starts_late(scorer.counts().values);
  if (has_slopes)
    propose(scorer, {summand_of(plainest)});
  // The depth of a tree over all ranks' items.
  if (design.axes().size() > 1) {
    Expression depth;
    for (const Axis& axis : design.axes())
      depth += log2(Expression::parameter(axis.parameter));
    propose(scorer, {{1}, {depth, complexity_of(Factor::of(0, 1, 1))}});
  }
  // An exponential gets steeper with every step, and soon outgrows three nested loops.
  const Column slopes =
      design.axes().size() == 1 ? local_slopes(design.axes()[0], scorer.counts().values) : Column();
  if (has_slopes && !slopes.empty() && slopes.back() > 3 &&
      std::is_sorted(slopes.begin(), slopes.end())) {
    const std::size_t parameter = design.axes().front().parameter;
    const double rate =
        log_linear_slopes(design, scorer.counts().values, [](double x) { return x; })[parameter];
    if (rate > 0)
      propose(scorer,
              {{exp2(Expression::parameter(parameter) * rate), complexity_of(Factor::of(6))}}, 1);
  }
}

} // namespace pm
