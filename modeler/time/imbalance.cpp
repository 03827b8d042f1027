// An MPI call waits for the busiest rank: one more part, the blocks by which that rank leads.

#include "time/cost_kinds.hpp"

namespace pm {

void propose_imbalance(const CostProblem& problem, const CostFit& /*plain*/, Explanations& all) {
  constexpr double odds_against = 4;
  if (problem.prior.kind == PriorKind::communication && problem.imbalance != nullptr)
    all.emplace_back(fit_parts(problem, CostKind::imbalance, {*problem.imbalance})).fit.penalty =
        odds_against;
}

} // namespace pm
