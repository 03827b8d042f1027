// Contention, the first term of Gunther's universal scalability law: besides the busiest thread's
// blocks, a share of all threads' blocks is served one at a time, as by the memory's bandwidth.

#include "time/cost_kinds.hpp"

namespace pm {

void propose_threads(const CostProblem& problem, const CostFit& /*plain*/, Explanations& all) {
  constexpr double odds_against = 2;
  if (problem.prior.all_threads)
    all.emplace_back(fit_parts(problem, CostKind::threads, {*problem.prior.all_threads}))
        .fit.penalty = odds_against;
}

} // namespace pm
