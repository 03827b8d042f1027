#include "time/time_model.hpp"

#include "core/simplify.hpp"
#include "time/regimes.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

// Spread of a cost's logarithm around the call path's common cost.
constexpr double work_spread = 0.9;
constexpr double network_spread = 1.3;

// Log-odds against the prior at which a remainder is named, and modelled if it has a reason;
// those at which searched terms are modelled; and the least relative error that is worth it.
constexpr double suspicious_odds = 3;
constexpr double convincing_odds = 7;
constexpr double least_prior_error = 0.02;
constexpr double least_searched_error = 0.08;

constexpr double regime_odds = 1;

TimeModel summarise(FittedModel fitted, const CostFit& fit, const Observations& times) {
  TimeModel model;
  model.growth = fitted.model.normal_form().leading();
  model.fitted = std::move(fitted);
  model.noise = fit.noise.scatter;
  model.disturbed_runs = std::round(static_cast<double>(times.samples()) - fit.cleaned.total_runs);
  return model;
}

/// Root mean square of the relative differences.
double typical_difference(const Column& fitted, const Column& reference) {
  const Column weights = relative_weights(reference);
  double squares = 0;
  for (std::size_t i = 0; i < fitted.size(); ++i)
    squares += std::pow((fitted[i] - reference[i]) * weights[i], 2);
  return std::sqrt(squares / static_cast<double>(fitted.size()));
}

/// The part of the residuals that repetitions show not to be noise.
double lack_of_fit(const CostFit& fit, const Observations& times) {
  if (times.samples() == times.size())
    return 0;
  const PointEstimates points = estimate_points(times);
  const double between = std::pow(typical_difference(points.values, fit.fitted), 2);
  const double within = points.scatter * points.scatter / mean(points.runs);
  const auto count = static_cast<double>(times.size());
  const double chance =
      variance_ratio_tail(between / within, count, static_cast<double>(times.samples()) - count);
  return chance < 1e-3 ? std::sqrt(between - within) : 0;
}

/// Ignores the idle parameters and those with too few values for a search; their runs become
/// repetitions.
std::pair<const Design*, Observations> pool_sparse_parameters(const Design& start,
                                                              Observations values,
                                                              const std::set<std::size_t>& idle) {
  const Design* design = &start;
  for (const Axis& axis : start.axes()) {
    if (axis.levels.size() >= least_levels && idle.count(axis.parameter) == 0)
      continue;
    const Design::Projection& projection = design->without(axis.parameter);
    design = projection.design.get();
    std::vector<Column> pooled(design->size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      Column& runs = pooled[projection.image_of[i]];
      runs.insert(runs.end(), values.repetitions[i].begin(), values.repetitions[i].end());
      std::sort(runs.begin(), runs.end());
    }
    values.repetitions = std::move(pooled);
    values.points.resize(design->size());
  }
  return {design, std::move(values)};
}

TimeModel search_terms(const Design& design, const Observations& values, bool with_rivals) {
  SearchedFit best = fit_classic(design, values, with_rivals);
  if (best.fit.noise.scatter > 1e-3)
    if (auto regimes = search_regimes(design, values, best.fitted.model.normal_form());
        regimes && regimes->evidence() > best.evidence() + regime_odds)
      best = *std::move(regimes);
  best.fitted.misfit = std::max(best.fitted.misfit, lack_of_fit(best.fit, values));
  return summarise(std::move(best.fitted), best.fit, values);
}

/// Values that may come from a formula rather than from a clock.
bool may_be_exact(const Observations& values, const TimeModel& searched) {
  const Column means = values.means();
  return values.relative_spread().value_or(0) == 0 &&
         (searched.noise < 0.01 ||
          std::all_of(means.begin(), means.end(), [](double v) { return v == std::round(v); }));
}

TimeModel fit_per_visit(const Design& design, const Observations& times, const CountModel& visits,
                        const TimeOptions& options) {
  Observations per_visit = times.divided_by(visits.at(design, times.points));
  if (per_visit.size() == 0)
    return {};
  const auto [searchable, costs] =
      pool_sparse_parameters(design.subset(per_visit.points), per_visit, options.idle_parameters);
  TimeModel model = search_terms(*searchable, costs, options.with_rivals);
  const NormalForm cost = model.fitted.model.normal_form();
  for (const Term& term : cost.terms())
    model.prior.push_back(without_scale(visits.formula() * Expression(term.shape)));
  model.fitted = times_count(std::move(model.fitted), visits);
  model.growth = model.fitted.model.normal_form().leading();
  // Terms that only the times chose are no prior.
  if (visits.formula().is_constant())
    model.prior.clear();
  const auto open_axes = [&](const Design& points) {
    return std::count_if(points.axes().begin(), points.axes().end(), [&](const Axis& axis) {
      return options.idle_parameters.count(axis.parameter) == 0;
    });
  };
  model.is_undetermined = open_axes(*searchable) < open_axes(design.subset(visits.points));
  if (model.is_undetermined) {
    model.fitted.misfit = std::max(model.fitted.misfit, 0.5);
    model.fitted.unseen.corner = design.subset(per_visit.points).range().high;
    for (const std::size_t parameter : options.idle_parameters)
      model.fitted.unseen.corner[parameter] = 0;
  }
  return model;
}

bool leaves_costs_open(const Prior& prior, const Columns& timed) {
  Columns everywhere;
  for (const PriorPart& part : prior.parts)
    everywhere.push_back(part.values);
  return timed.front().size() < everywhere.front().size() && rank_of(timed) < rank_of(everywhere);
}

void weigh_remainder(Remainder remainder, const CostFit& fit, const Observations& times,
                     const TimeOptions& options, TimeModel& model) {
  const double odds = remainder.fit.evidence() - fit.evidence;
  const double error = typical_difference(fit.fitted, remainder.fit.fit.fitted);
  const bool is_searched = remainder.cause == Cause::unknown;
  if (odds < suspicious_odds || error < (is_searched ? least_searched_error : least_prior_error))
    return;
  const bool is_adopted = options.may_extend && (!is_searched || odds > convincing_odds);
  FittedModel doubted = std::move(remainder.fit.fitted);
  if (is_adopted) {
    const TimeModel summary = summarise({}, remainder.fit.fit, times);
    model.noise = summary.noise;
    model.disturbed_runs = summary.disturbed_runs;
    doubted.misfit = std::max(doubted.misfit, lack_of_fit(remainder.fit.fit, times));
    std::swap(model.fitted, doubted);
  } else {
    model.fitted.misfit = std::max(model.fitted.misfit, error);
  }
  // Beyond the measured range either may hold, unless the remainder has a reason.
  if (is_searched ? options.may_search : !is_adopted) {
    double total = 0;
    for (const Estimate& estimate : model.fitted.estimates)
      total += estimate.weight;
    doubted.estimates.front().weight = doubted_weight * total;
    model.fitted.estimates.push_back(std::move(doubted.estimates.front()));
  }
  model.remainder = remainder.cause;
  model.is_remainder_modelled = is_adopted;
  model.prior_error = error;
}

} // namespace

TimeModel fit_prior(const Design& design, const Observations& times, const Prior& prior,
                    const TimeOptions& options) {
  if (prior.visits)
    return fit_per_visit(design, times, *prior.visits, options);

  const double spread = prior.kind == PriorKind::communication ? network_spread : work_spread;
  PriorColumns columns;
  for (const PriorPart& part : prior.parts)
    columns.add(part, times.points, {part.nominal * options.usual_cost, spread});
  const CostFit fit = fit_costs(columns.columns, columns.beliefs, times);

  const Estimate estimate = estimate_of(columns.regressors, fit);
  TimeModel model = summarise({estimate.model(), {estimate}, lack_of_fit(fit, times)}, fit, times);
  model.growth = prior.growth();
  model.prior = prior.terms();
  model.is_guessed = std::any_of(prior.parts.begin(), prior.parts.end(),
                                 [](const PriorPart& part) { return part.is_guessed; });
  model.is_undetermined = leaves_costs_open(prior, columns.columns);
  model.prior_error = model.fitted.misfit;
  if (model.prior_error > 2 * least_searched_error)
    model.remainder = Cause::unknown;

  // What is fitted to the formulas or to the times alone would lose an assumption.
  if (!prior.is_assumed && typical_difference(fit.fitted, times.medians()) > least_prior_error)
    if (auto remainder =
            explain_remainder(design.subset(times.points), times, columns, fit,
                              prior.kind == PriorKind::communication ? options.imbalance : nullptr,
                              options.with_rivals)) {
      // A search over the timed points alone would lose the parameters that were not timed.
      TimeOptions allowed = options;
      allowed.may_extend = options.may_extend && (remainder->cause != Cause::unknown ||
                                                  (options.may_search && !model.is_undetermined));
      weigh_remainder(*std::move(remainder), fit, times, allowed, model);
    }
  return model;
}

std::optional<TimeModel> fit_alone(const Chooser& choose, const Observations& values,
                                   bool with_rivals) {
  const Design& measured = choose.design().subset(values.points);
  if (values.size() < least_levels || !has_enough_levels(measured))
    return std::nullopt;
  TimeModel model = search_terms(measured, values, with_rivals);
  if (may_be_exact(values, model))
    if (const auto exact = choose(values); exact && is_exact(exact->exactness))
      model = {*exact->fitted, exact->growth};
  return model;
}

} // namespace pm
