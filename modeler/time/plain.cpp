// Time as the sum of the prior's parts, each times a cost: a linear model with non-negative
// coefficients. The loops of one call path usually cost alike for each block; where one calls a
// library or waits for a file they do not, and each has its own.

#include "time/cost_kinds.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

// Spread of a cost's logarithm around the call path's common cost.
constexpr double work_spread = 0.9;
constexpr double network_spread = 1.3;
/// Log-odds against each loop that is far dearer than the others.
constexpr double dear_odds = 1;
/// And against the hidden loops then being as dear as the times allow.
constexpr double unrelated_odds = 2;
/// A change of cost with the footprint that is worth a knot in the formula.
constexpr double least_drift = 0.15;

/// A loop is dear if it takes this share of some run, at so many times the cheapest cost.
constexpr double least_dear_share = 0.15;
constexpr double least_dear_ratio = 10;

/// `is_free` marks the prior's parts whose costs are not believed to be like the others'.
Explanation fit_with(const CostProblem& problem, CostKind kind,
                     const std::vector<PriorPart>& further, const std::vector<bool>& is_free) {
  const double spread =
      problem.prior.kind == PriorKind::communication ? network_spread : work_spread;
  std::vector<Regressor> regressors;
  Columns columns;
  std::vector<CostBelief> beliefs;
  for (const auto* parts : {&problem.prior.parts, &further})
    for (const PriorPart& part : *parts) {
      regressors.push_back(part.regressor);
      columns.push_back(pick(part.values, problem.times.points));
      const bool has_belief = beliefs.size() >= is_free.size() || !is_free[beliefs.size()];
      beliefs.push_back({has_belief ? part.nominal * problem.usual_cost : 0, spread});
    }
  Footprint::Levels levels;
  if (problem.footprint != nullptr)
    levels = problem.footprint->levels_of(problem.timed.points());

  Explanation result{kind, {{}, fit_costs(columns, beliefs, problem.times, levels.drift)}, {}};
  const CostFit& fit = result.fit.fit;
  FittedModel& fitted = result.fit.fitted;
  fitted.estimates.push_back(estimate_of(std::move(regressors), fit));
  fitted.model = fitted.estimates.front().model();
  for (std::size_t l = 0; l < fit.factors.size(); ++l)
    result.curve.knots.push_back({levels.sizes[l], fit.factors[l]});
  result.curve.simplify(least_drift);
  if (!result.curve.is_level()) {
    result.curve.size = problem.footprint->size();
    fitted = fitted * result.curve.expression();
  }
  return result;
}

} // namespace

Explanation fit_parts(const CostProblem& problem, CostKind kind,
                      const std::vector<PriorPart>& further) {
  return fit_with(problem, kind, further, {});
}

// A fit without beliefs finds the dear loops. The others, which those may hide, likely still cost
// alike.
void propose_uneven(const CostProblem& problem, const CostFit& /*plain*/, Explanations& all) {
  const std::vector<PriorPart>& parts = problem.prior.parts;
  if (std::count_if(parts.begin(), parts.end(), [](const PriorPart& p) { return p.nominal > 0; }) <
      2)
    return;
  Explanation unrelated =
      fit_with(problem, CostKind::uneven, {}, std::vector<bool>(parts.size(), true));
  const CostFit& free = unrelated.fit.fit;
  Column shares(parts.size());
  double cheapest = HUGE_VAL;
  for (std::size_t j = 0; j < parts.size(); ++j) {
    for (std::size_t i = 0; i < free.fitted.size(); ++i)
      shares[j] = std::fmax(shares[j], free.costs[j] * parts[j].values[problem.times.points[i]] /
                                           free.fitted[i]);
    if (parts[j].nominal > 0 && shares[j] > 0)
      cheapest = std::min(cheapest, free.costs[j] / parts[j].nominal);
  }
  std::vector<bool> is_dear(parts.size());
  for (std::size_t j = 0; j < parts.size(); ++j)
    is_dear[j] = parts[j].nominal > 0 && shares[j] > least_dear_share &&
                 free.costs[j] / parts[j].nominal > least_dear_ratio * cheapest;
  const auto dear = static_cast<double>(std::count(is_dear.begin(), is_dear.end(), true));
  if (dear == 0)
    return;
  all.emplace_back(fit_with(problem, CostKind::uneven, {}, is_dear)).fit.penalty = dear_odds * dear;
  all.emplace_back(std::move(unrelated)).fit.penalty = dear_odds * dear + unrelated_odds;
}

} // namespace pm
