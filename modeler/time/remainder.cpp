#include "time/remainder.hpp"

#include "time/regimes.hpp"

#include <cmath>

namespace pm {
namespace {

/// The freedom in one more part whose form is given, as a negative log-probability.
constexpr double imbalance_penalty = 2;
/// A cause with a reason goes before a searched formula that fits about as well: it levels off
/// where a power would keep growing.
constexpr double reason_odds = 5;
constexpr double reason_allowance = 1.4;

std::size_t dearest_part(const PriorColumns& prior, const CostFit& fit) {
  std::size_t dearest = 0;
  for (std::size_t j = 0; j < prior.columns.size(); ++j)
    if (fit.costs[j] * mean(prior.columns[j]) > fit.costs[dearest] * mean(prior.columns[dearest]))
      dearest = j;
  return dearest;
}

std::vector<SearchedFit> regime_fits(const Design& design, const Observations& times,
                                     const PriorColumns& prior, const CostFit& fit) {
  const std::size_t dearest = dearest_part(prior, fit);
  const Expression& work = prior.regressors[dearest].model;
  if (work.normal_form().is_constant())
    return {};
  std::vector<Regressor> others{Regressor{1}};
  Expression rest;
  for (std::size_t j = 0; j < prior.regressors.size(); ++j)
    if (j != dearest && !prior.regressors[j].model.normal_form().is_constant())
      rest += prior.regressors[j].model * fit.costs[j];
  if (!rest.is_zero())
    others.push_back({rest});

  // Sizes are told in the parameters, not in blocks, so that a break reads as a problem size.
  const std::vector<Term> leading = work.normal_form().leading_terms();
  std::vector<SearchedFit> fits;
  for (SizedWork& sized :
       sizes_of(design, work * (leading.empty() ? 1 : 1 / leading.back().coefficient))) {
    sized.doubts = prior.regressors[dearest].doubts;
    if (auto regimes = fit_regimes(design, times, sized, others))
      fits.push_back(*std::move(regimes));
  }
  return fits;
}

/// Whether the residuals lean or bend along the parameters more than noise would. Most call paths
/// fail this quick test, and are spared the searches.
bool has_trend(const Design& design, const Observations& times, const CostFit& fit) {
  constexpr double chance = 0.05;
  const Column ones(design.size(), 1.0);
  Columns columns{ones};
  for (const Axis& axis : design.axes())
    columns.emplace_back(axis.level_of.begin(), axis.level_of.end());
  for (std::size_t a = 1; a <= design.axes().size(); ++a)
    for (std::size_t b = 1; b <= a; ++b) {
      Column product = columns[a];
      for (std::size_t i = 0; i < product.size(); ++i)
        product[i] *= columns[b][i];
      columns.push_back(std::move(product));
    }
  if (design.size() < 2 * columns.size())
    return true;
  Column residuals = times.medians();
  for (std::size_t i = 0; i < residuals.size(); ++i)
    residuals[i] = residuals[i] + fit.fitted[i] > 0
                       ? (residuals[i] - fit.fitted[i]) / (residuals[i] + fit.fitted[i])
                       : 0;
  const Column trend =
      combine(columns, solve_least_squares({columns, residuals, ones}).coefficients);
  const auto spare = static_cast<double>(design.size() - columns.size());
  const auto used = static_cast<double>(columns.size());
  const double explained = dot(trend, trend);
  const double left = std::max(dot(residuals, residuals) - explained, 0.0);
  return variance_ratio_tail(explained / used / (left / spare), used, spare) < chance;
}

SearchedFit fit_with_imbalance(const Observations& times, PriorColumns prior,
                               const PriorPart& imbalance) {
  prior.add(imbalance, times.points, {});
  SearchedFit result{{}, fit_costs(prior.columns, prior.beliefs, times), imbalance_penalty};
  result.fitted.estimates.push_back(estimate_of(std::move(prior.regressors), result.fit));
  result.fitted.model = result.fitted.estimates.front().model();
  return result;
}

} // namespace

void PriorColumns::add(const PriorPart& part, const Indices& points, CostBelief belief) {
  regressors.push_back(part.regressor);
  columns.push_back(pick(part.values, points));
  beliefs.push_back(belief);
}

std::optional<Remainder> explain_remainder(const Design& design, const Observations& times,
                                           const PriorColumns& prior, const CostFit& fit,
                                           const PriorPart* imbalance, bool with_rivals) {
  std::optional<Remainder> best;
  // Repetitions show a misfit of any form, so with them the searches always run.
  if (times.samples() == times.size() && !has_trend(design, times, fit))
    return best;
  const auto consider = [&](Cause cause, SearchedFit candidate) {
    if (!best || candidate.evidence() > best->fit.evidence())
      best = {cause, std::move(candidate)};
  };
  for (SearchedFit& regimes : regime_fits(design, times, prior, fit))
    consider(Cause::regimes, std::move(regimes));
  if (imbalance != nullptr)
    consider(Cause::imbalance, fit_with_imbalance(times, prior, *imbalance));
  if (!has_enough_levels(design))
    return best;
  SearchedFit searched = fit_classic(design, times, with_rivals);
  if (!best || (searched.evidence() > best->fit.evidence() + reason_odds &&
                searched.fit.noise.scatter * reason_allowance < best->fit.fit.noise.scatter))
    return Remainder{Cause::unknown, std::move(searched)};
  if (searched.evidence() > best->fit.evidence()) {
    // The cost may yet go on rising, so the interval keeps that possibility.
    best->fit.penalty -= searched.evidence() - best->fit.evidence();
    searched.fitted.estimates.front().weight = doubted_weight;
    best->fit.fitted.estimates.push_back(std::move(searched.fitted.estimates.front()));
  }
  return best;
}

} // namespace pm
