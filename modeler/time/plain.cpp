// Time as the sum of the prior's parts, each times a cost: a linear model with non-negative
// coefficients. The loops of one call path usually cost alike for each block; where one calls a
// library or waits for a file they do not, and each has its own.

#include "time/cost_kinds.hpp"

#include <algorithm>

namespace pm {
namespace {

// Spread of a cost's logarithm around the call path's common cost.
constexpr double work_spread = 0.9;
constexpr double network_spread = 1.3;
/// Log-odds against loops whose costs have nothing to do with each other.
constexpr double uneven_odds = 1;
/// A change of cost with the footprint that is worth a knot in the formula.
constexpr double least_drift = 0.15;

} // namespace

Explanation fit_parts(const CostProblem& problem, CostKind kind,
                      const std::vector<PriorPart>& further) {
  const double spread =
      problem.prior.kind == PriorKind::communication ? network_spread : work_spread;
  std::vector<Regressor> regressors;
  Columns columns;
  std::vector<CostBelief> beliefs;
  for (const auto* parts : {&problem.prior.parts, &further})
    for (const PriorPart& part : *parts) {
      regressors.push_back(part.regressor);
      columns.push_back(pick(part.values, problem.times.points));
      // A cost that no timed run shows can only be believed.
      const bool is_free = kind == CostKind::uneven && mean(columns.back()) > 0;
      beliefs.push_back({is_free ? 0 : part.nominal * problem.usual_cost, spread});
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

void propose_uneven(const CostProblem& problem, const CostFit& /*plain*/, Explanations& all) {
  const std::vector<PriorPart>& parts = problem.prior.parts;
  if (std::any_of(parts.begin(), parts.end(), [](const PriorPart& p) { return p.nominal > 0; }))
    all.emplace_back(fit_parts(problem, CostKind::uneven)).fit.penalty = uneven_odds;
}

} // namespace pm
