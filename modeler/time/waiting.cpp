// An MPI call waits for the rank that lags. That rank has more blocks to run, or runs the same
// blocks more slowly, so the wait has a part for each; neither is a free function of the ranks.

#include "time/cost_kinds.hpp"

namespace pm {

void propose_waiting(const CostProblem& problem, const CostFit& /*plain*/, Explanations& all) {
  constexpr double odds_against = 2;
  if (problem.prior.kind != PriorKind::communication)
    return;
  // A cost is never fitted to 0, so each cause also stands alone.
  for (const PriorPart& lag : problem.lags)
    all.emplace_back(fit_parts(problem, CostKind::waiting, {lag})).fit.penalty = odds_against;
  if (problem.lags.size() > 1)
    all.emplace_back(fit_parts(problem, CostKind::waiting, problem.lags)).fit.penalty =
        odds_against;
}

} // namespace pm
