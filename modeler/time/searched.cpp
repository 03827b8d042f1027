// The last resort: the classic search for terms on the times, for what the counts do not see.

#include "time/rank_laws.hpp"

namespace pm {

void propose_searched(const CostProblem& problem, const CostFit& plain, Explanations& all) {
  /// Log-odds against terms that have no reason in the program.
  constexpr double odds_against = 7;
  /// What the counts miss may be bounded, so beyond the runs they may hold after all.
  constexpr double levelling_weight = 0.3;
  if (!has_enough_levels(problem.timed))
    return;
  SearchedFit searched =
      search_in_ranks(problem.timed, problem.times, problem.nodes, problem.with_rivals);
  searched.penalty += odds_against;
  std::vector<Regressor> regressors;
  for (const PriorPart& part : problem.prior.parts)
    regressors.push_back(part.regressor);
  std::vector<Estimate>& estimates = searched.fitted.estimates;
  const double weight = levelling_weight * total_weight(estimates);
  estimates.emplace_back(estimate_of(std::move(regressors), plain)).weight = weight;
  all.push_back({CostKind::searched, std::move(searched), {}});
}

} // namespace pm
