// Chooses among the kinds of cost by Bayesian model comparison: the explanation with the highest
// evidence is the model, and those near it stay in the interval.

#include "time/time_model.hpp"

#include "core/simplify.hpp"
#include "time/rank_laws.hpp"
#include "time/regimes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pm {
namespace {

/// Explanations whose evidence is within this of the best are its rivals.
constexpr double rival_window = 4;
/// Evidence from few runs overstates itself, so a rival's weight falls this much more slowly.
constexpr double rival_temperature = 3;
// Real times follow no formula more closely than this, so a smaller gain explains nothing.
constexpr double least_gain = 0.02;
constexpr double least_searched_gain = 0.08;

constexpr double searched_regime_odds = 1;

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
    values = pooled(std::move(values), projection);
  }
  return {design, std::move(values)};
}

/// Rounding error leaves equals in their order.
void sort_by_evidence(Explanations& all) {
  std::stable_sort(all.begin(), all.end(), [](const Explanation& a, const Explanation& b) {
    return std::round(1e6 * a.fit.evidence()) > std::round(1e6 * b.fit.evidence());
  });
}

/// A search's own rivals hold the terms that noise can hide; a law has none.
void bound_in_ranks(const Design& timed, const Observations& times, std::size_t ranks,
                    TimeModel& model) {
  double runs = 0;
  for (std::size_t i = 0; i < times.size(); ++i)
    if (timed.points()[i][ranks] == timed.range().high[ranks])
      runs += static_cast<double>(times.repetitions[i].size());
  bound_unseen_ranks(timed, ranks,
                     model.kind == CostKind::searched ? 0 : model.noise / std::sqrt(runs),
                     model.fitted);
}

/// Odds against a model that fits well must not revive rivals that the times refute: an F-test.
void drop_refuted_rivals(const Design& timed, const Observations& times, FittedModel& fitted) {
  constexpr double chance = 0.05;
  const Column medians = times.medians();
  const double own = std::pow(typical_difference(medians, timed.column(fitted.model)), 2);
  const double spare = std::max(static_cast<double>(times.size()) - 2, 1.0);
  const auto is_refuted = [&](const Estimate& rival) {
    const double theirs = std::pow(typical_difference(medians, timed.column(rival.model())), 2);
    return own > 0 && variance_ratio_tail(theirs / own, spare, spare) < chance;
  };
  std::vector<Estimate>& all = fitted.estimates;
  all.erase(std::remove_if(all.begin() + 1, all.end(), is_refuted), all.end());
}

TimeModel search_terms(const Design& design, const Observations& values,
                       const TimeOptions& options) {
  Explanations all{{CostKind::searched,
                    search_in_ranks(design, values, options.nodes, options.with_rivals),
                    {}}};
  if (Explanation& free = all.front(); free.fit.fit.noise.scatter > 1e-3) {
    if (auto regimes = search_regimes(design, values, free.fit.fitted.model.normal_form());
        regimes && regimes->fit.evidence() > free.fit.evidence() + searched_regime_odds)
      free = *std::move(regimes);
    if (options.nodes != nullptr)
      for (Explanation& law : fit_rank_laws(design, values, *options.nodes, options.with_rivals))
        if (!refutes(all.front().fit, law.fit, values))
          all.push_back(std::move(law));
  }
  sort_by_evidence(all);
  TimeModel model = summarise(all.front(), values);
  const double weight = total_weight(model.fitted.estimates);
  for (std::size_t r = 1; r < all.size(); ++r) {
    const double behind = all.front().fit.evidence() - all[r].fit.evidence();
    const std::vector<Estimate>& estimates = all[r].fit.fitted.estimates;
    for (const Estimate& estimate : estimates)
      if (behind <= rival_window)
        model.fitted.estimates.emplace_back(estimate).weight *=
            weight / total_weight(estimates) * std::exp(-behind);
  }
  if (options.nodes != nullptr && !outgrows_ranks(model.fitted.model, options.nodes->ranks())) {
    drop_refuted_rivals(design, values, model.fitted);
    bound_in_ranks(design, values, options.nodes->ranks(), model);
  }
  return model;
}

/// Searches the parameters that the times can speak of. Where one that varies in `whole` is not
/// among them, the interval says so.
TimeModel search_open_terms(const Design& timed, const Design& whole, const Observations& values,
                            const TimeOptions& options) {
  std::set<std::size_t> ignored = options.idle_parameters;
  if (options.is_oversubscribed && options.nodes != nullptr)
    ignored.insert(options.nodes->ranks());
  const auto [searchable, costs] = pool_sparse_parameters(timed, values, ignored);
  TimeModel model = search_terms(*searchable, costs, options);
  const auto open_axes = [&](const Design& points) {
    return std::count_if(points.axes().begin(), points.axes().end(), [&](const Axis& axis) {
      return options.idle_parameters.count(axis.parameter) == 0;
    });
  };
  model.is_undetermined = open_axes(*searchable) < open_axes(whole);
  if (model.is_undetermined) {
    model.fitted.misfit = std::max(model.fitted.misfit, 0.5);
    model.fitted.unseen.corner = timed.range().high;
    for (const std::size_t parameter : options.idle_parameters)
      model.fitted.unseen.corner[parameter] = 0;
  }
  return model;
}

/// The formula of values that come from one rather than from a clock.
std::optional<CountModel> exact_formula(const Chooser& choose, const Observations& values,
                                        const TimeModel& searched) {
  const Column means = values.means();
  const bool are_whole =
      std::all_of(means.begin(), means.end(), [](double v) { return v == std::round(v); });
  if (values.relative_spread().value_or(0) > 0 || (searched.noise >= 0.01 && !are_whole))
    return std::nullopt;
  std::optional<CountModel> found = choose(values);
  // Only counts have steps. In times that were typed with few digits, those are the rounding.
  return found && is_exact(found->exactness) && (are_whole || is_polynomial(found->formula()))
             ? found
             : std::nullopt;
}

TimeModel fit_per_visit(const Design& design, const Observations& times, const CountModel& visits,
                        const TimeOptions& options) {
  Observations per_visit = times.divided_by(visits.at(design, times.points));
  if (per_visit.size() == 0)
    return {};
  TimeModel model = search_open_terms(design.subset(per_visit.points), design.subset(visits.points),
                                      per_visit, options);
  const NormalForm cost = model.fitted.model.normal_form();
  for (const Term& term : cost.terms())
    model.prior.push_back(without_scale(visits.formula() * Expression(term.shape)));
  model.fitted = times_count(std::move(model.fitted), visits);
  model.growth = model.fitted.model.normal_form().leading();
  // Terms that only the times chose are no prior.
  if (visits.formula().is_constant())
    model.prior.clear();
  return model;
}

Columns columns_at(const Prior& prior, const Indices& points) {
  Columns columns;
  for (const PriorPart& part : prior.parts)
    columns.push_back(pick(part.values, points));
  return columns;
}

bool leaves_costs_open(const Prior& prior, const Indices& points) {
  if (points.size() >= prior.parts.front().values.size())
    return false;
  Columns everywhere;
  for (const PriorPart& part : prior.parts)
    everywhere.push_back(part.values);
  return rank_of(columns_at(prior, points)) < rank_of(everywhere);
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

/// Whether costs without any belief would halve the squared residuals.
bool is_held_back(const CostProblem& problem, const CostFit& fit) {
  const Columns columns = columns_at(problem.prior, problem.times.points);
  const Column times = problem.times.medians();
  const Column free =
      combine(columns, solve_non_negative({columns, times, relative_weights(times)}).coefficients);
  return std::sqrt(2.0) * typical_difference(free, times) < typical_difference(fit.fitted, times);
}

bool keeps_prior(const Explanation& explanation) {
  return explanation.kind <= CostKind::uneven;
}

/// The plain kind, and those that differ from it enough to matter; the best evidence first.
Explanations explanations_of(const CostProblem& problem) {
  const Observations& times = problem.times;
  Explanations all{fit_parts(problem, CostKind::plain)};
  const CostFit plain = all.front().fit.fit;
  // Repetitions show a misfit of any form, so with them the searches always run. A drift can
  // hide one.
  const bool is_explained =
      all.front().curve.is_level() &&
      (typical_difference(plain.fitted, times.medians()) <= least_gain ||
       (times.samples() == times.size() && !has_trend(problem.timed, times, plain)));
  // Contention that a few threads hardly show can rule at many, so it is always a rival.
  propose_threads(problem, plain, all);
  if (!is_explained || is_held_back(problem, plain))
    propose_uneven(problem, plain, all);
  if (!is_explained)
    for (const auto propose : {propose_nodes, propose_waiting})
      propose(problem, plain, all);
  // What is fitted to the formulas or to the times alone would lose an assumption.
  if (!is_explained && !problem.prior.is_assumed)
    for (const auto propose : {propose_regimes, propose_searched})
      propose(problem, plain, all);

  sort_by_evidence(all);
  const auto best_prior = std::find_if(all.begin(), all.end(), keeps_prior);
  const Column by_prior = best_prior->fit.fit.fitted;
  const bool is_level = best_prior->curve.is_level();
  const auto gains_nothing = [&](const Explanation& other) {
    return !keeps_prior(other) && other.kind != CostKind::threads && is_level &&
           typical_difference(by_prior, other.fit.fit.fitted) <
               (other.kind == CostKind::searched ? least_searched_gain : least_gain);
  };
  all.erase(std::remove_if(all.begin(), all.end(), gains_nothing), all.end());
  return all;
}

/// Times beyond the counted runs have checked the counts' formulas that far, so the doubt about
/// those starts where the times end, as that about searched terms does.
void restart_doubts(const Design& timed, FittedModel& fitted) {
  constexpr double unseen_share = 0.1;
  for (Estimate& estimate : fitted.estimates)
    for (Regressor& regressor : estimate.regressors)
      if (!std::exchange(regressor.doubts, {}).empty())
        fitted.unseen = {timed.corner(), std::max(fitted.unseen.share, unseen_share)};
}

} // namespace

TimeModel summarise(Explanation chosen, const Observations& times) {
  const CostFit& fit = chosen.fit.fit;
  TimeModel model{std::move(chosen.fit.fitted)};
  model.fitted.misfit = std::max(model.fitted.misfit, lack_of_fit(fit, times));
  model.growth = model.fitted.model.normal_form().leading();
  model.noise = fit.noise.scatter;
  model.disturbed_runs = std::round(static_cast<double>(times.samples()) - fit.cleaned.total_runs);
  model.kind = chosen.kind;
  model.curve = std::move(chosen.curve);
  return model;
}

TimeModel fit_prior(const Design& design, const Observations& times, const Prior& prior,
                    const TimeOptions& options) {
  if (prior.visits)
    return fit_per_visit(design, times, *prior.visits, options);

  const Design& timed = design.subset(times.points);
  const Explanations all =
      explanations_of({timed, times, prior, options.usual_cost, options.footprint, options.nodes,
                       options.lags, options.with_rivals});
  const bool is_undetermined = leaves_costs_open(prior, times.points);
  const auto may_be_chosen = [&](const Explanation& each) {
    // A search over the timed points alone would lose the parameters that were not timed.
    return keeps_prior(each) ||
           (!options.is_oversubscribed &&
            (each.kind != CostKind::searched || (options.may_search && !is_undetermined)));
  };
  const Explanation& chosen = *std::find_if(all.begin(), all.end(), may_be_chosen);
  const CostFit& by_prior = std::find_if(all.begin(), all.end(), keeps_prior)->fit.fit;

  TimeModel model = summarise(chosen, times);
  model.growth = prior.growth();
  model.prior = prior.terms();
  model.is_guessed = std::any_of(prior.parts.begin(), prior.parts.end(),
                                 [](const PriorPart& part) { return part.is_guessed; });
  model.is_undetermined = is_undetermined;
  model.prior_error = keeps_prior(chosen)
                          ? model.fitted.misfit
                          : typical_difference(by_prior.fitted, chosen.fit.fit.fitted);
  if (keeps_prior(chosen) && model.prior_error > 2 * least_searched_gain)
    model.suspected = CostKind::searched;
  for (std::size_t j = 0; j < prior.parts.size(); ++j)
    model.shares.push_back(
        {prior.parts[j].regressor.model * by_prior.costs[j], prior.parts[j].counters});

  const double weight = total_weight(model.fitted.estimates);
  for (const Explanation& rival : all) {
    const double behind = std::max(chosen.fit.evidence() - rival.fit.evidence(), 0.0);
    if (&rival == &chosen || behind > rival_window)
      continue;
    if (keeps_prior(chosen) && !keeps_prior(rival) &&
        (behind == 0 || rival.kind == CostKind::searched)) {
      model.suspected = rival.kind;
      model.prior_error = typical_difference(by_prior.fitted, rival.fit.fit.fitted);
      model.fitted.misfit = std::max(model.fitted.misfit, model.prior_error);
    }
    if (rival.kind != CostKind::searched || (options.may_search && !options.is_oversubscribed))
      model.fitted.estimates.emplace_back(rival.fit.fitted.estimates.front()).weight =
          weight * std::exp(-behind / rival_temperature);
  }
  if (options.exceeds_counts)
    restart_doubts(timed, model.fitted);
  if (options.nodes != nullptr &&
      (chosen.kind == CostKind::searched || chosen.kind == CostKind::waiting) &&
      !outgrows_ranks(model.fitted.model, options.nodes->ranks()))
    bound_in_ranks(timed, times, options.nodes->ranks(), model);
  return model;
}

std::optional<TimeModel> fit_alone(const Chooser& choose, const Observations& values,
                                   const TimeOptions& options) {
  const Design& measured = choose.design().subset(values.points);
  if (values.size() < least_levels || !has_enough_levels(measured))
    return std::nullopt;
  TimeModel model = search_open_terms(measured, measured, values, options);
  if (const auto exact =
          options.is_oversubscribed ? std::nullopt : exact_formula(choose, values, model))
    model = {*exact->fitted, exact->growth};
  return model;
}

} // namespace pm
