// Fits time = f(other parameters) * g(ranks), a rank-one model. A two-way analysis of variance on
// the logarithms separates the two. The classic search finds f, and g comes from a short list: a
// node that fills and then stays full, or the depth of a tree, each in weak or strong scaling.

#include "time/rank_laws.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// "Strong evidence" on the scale of Kass and Raftery (JASA, 1995), as log-odds.
constexpr double strong_odds = 3;
/// What choosing a law costs: as much as the term log2(p) does in a search.
constexpr double law_odds = 2.1;
/// No two runs on a cluster agree more closely, whatever their repetitions do.
constexpr double least_error = 0.02;

/// The factor on the times that each number of ranks has, with the other parameters alike.
Column rank_effects(const Axis& axis, const Design::Projection& others, const Column& times) {
  constexpr int rounds = 20;
  const auto means_of = [&](const Indices& groups, std::size_t size, const Indices& known_groups,
                            const Column& known) {
    Column sums(size);
    Column counts(size);
    for (std::size_t i = 0; i < times.size(); ++i) {
      sums[groups[i]] += std::log(times[i]) - known[known_groups[i]];
      ++counts[groups[i]];
    }
    for (std::size_t g = 0; g < size; ++g)
      sums[g] /= counts[g];
    return sums;
  };
  Column effects(axis.levels.size());
  for (int round = 0; round < rounds; ++round)
    effects = means_of(axis.level_of, effects.size(), others.image_of,
                       means_of(others.image_of, others.design->size(), axis.level_of, effects));
  for (double& effect : effects)
    effect = std::exp(effect);
  return effects;
}

/// The standard error of a logarithm of those factors; 0 if the ranks alone vary.
double error_of_effects(const Axis& axis, const Design::Projection& others,
                        const Observations& level_times) {
  return level_times.relative_spread().value_or(0) *
         (others.design->size() > 1 ? std::sqrt(static_cast<double>(axis.levels.size()) /
                                                static_cast<double>(level_times.samples()))
                                    : 0);
}

/// Not the fit's scatter, which leaves out the runs that it takes for disturbed.
double misfit_of(const SearchedFit& searched, const Observations& times) {
  const Column medians = times.medians();
  double squares = 0;
  for (std::size_t i = 0; i < medians.size(); ++i)
    if (medians[i] > 0 && searched.fit.fitted[i] > 0)
      squares += std::pow(std::log(searched.fit.fitted[i] / medians[i]), 2);
  return std::sqrt(squares / static_cast<double>(medians.size()));
}

struct Law {
  CostKind kind = CostKind::searched;
  Expression scaling; ///< 1 in weak scaling, and 1/p in strong.
  Expression rise;    ///< The time is scaling * (a + b * rise).
  double squares = HUGE_VAL;
};

/// Leaves `squares` infinite for a law under which the time would not rise, and for a node that
/// is said to be full although the last factor, whose error is given, is not level with it.
Law fitted_to(Law law, const Axis& axis, const Column& effects, double error, Point at) {
  Columns columns(2);
  for (const double ranks : axis.levels) {
    at[axis.parameter] = ranks;
    columns[0].push_back(law.scaling(at));
    columns[1].push_back(law.scaling(at) * law.rise(at));
  }
  const Column weights = relative_weights(effects);
  const Column costs = solve_non_negative({columns, effects, weights}).coefficients;
  if (!(costs[0] > 0) || !(costs[1] > 0))
    return law;

  const Column fitted = combine(columns, costs);
  if (law.kind == CostKind::nodes &&
      effects.back() / fitted.back() - 1 > 2 * std::hypot(error, least_error))
    return law;
  law.squares = 0;
  for (std::size_t l = 0; l < effects.size(); ++l)
    law.squares += std::pow((fitted[l] - effects[l]) * weights[l], 2);
  return law;
}

/// The law's two costs are fitted to the times themselves, so that its evidence compares with a
/// search's. The rivals of `base` carry over.
Explanation explanation_of(const Law& law, const SearchedFit& base, const Design& timed,
                           const Observations& times) {
  const Expression level = base.fitted.model * law.scaling;
  std::vector<Regressor> regressors{{level}, {level * law.rise}};
  SearchedFit result;
  result.fit = fit_coefficients(
      {timed.column(regressors[0].model), timed.column(regressors[1].model)}, times);
  const Column& costs = result.fit.costs;
  result.fitted = base.fitted * (law.scaling * (costs[0] + law.rise * costs[1]));
  Estimate own = estimate_of(std::move(regressors), result.fit);
  // Either the costs in the ranks or those of the other parameters may be what is least known.
  own.weight = result.fitted.estimates.front().weight /= 2;
  result.fitted.estimates.insert(result.fitted.estimates.begin(), std::move(own));
  const double further =
      static_cast<double>(base.fit.costs.size()) - 1 + (law.kind == CostKind::nodes ? 0.5 : 0);
  result.penalty = base.penalty + law_odds + std::log(static_cast<double>(timed.size())) / 2 -
                   further * std::log(std::min(result.fit.noise.scatter, 1.0));
  return {law.kind, std::move(result), {}};
}

} // namespace

Observations pooled(Observations values, const Design::Projection& projection) {
  std::vector<Column> merged(projection.design->size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    Column& runs = merged[projection.image_of[i]];
    runs.insert(runs.end(), values.repetitions[i].begin(), values.repetitions[i].end());
    std::sort(runs.begin(), runs.end());
  }
  values.repetitions = std::move(merged);
  values.points.resize(projection.design->size());
  return values;
}

Explanations fit_rank_laws(const Design& timed, const Observations& times, const Nodes& nodes,
                           bool with_rivals) {
  const auto axis = std::find_if(timed.axes().begin(), timed.axes().end(),
                                 [&](const Axis& each) { return each.parameter == nodes.ranks(); });
  const Column medians = times.medians();
  if (axis == timed.axes().end() || axis->levels.front() < 1 || !timed.separates_parameters() ||
      *std::min_element(medians.begin(), medians.end()) <= 0)
    return {};
  const Design::Projection& others = timed.without(nodes.ranks());
  const Column effects = rank_effects(*axis, others, medians);

  const Observations level_times = pooled(times.divided_by(pick(effects, axis->level_of)), others);
  const double error = error_of_effects(*axis, others, level_times);

  const Expression p = Expression::parameter(nodes.ranks());
  Law filling;
  Law tree;
  const auto try_law = [&](Law& best, Law law) {
    law = fitted_to(std::move(law), *axis, effects, error, timed.range().high);
    if (law.squares < best.squares * (1 - 1e-9))
      best = std::move(law);
  };
  for (const Expression& scaling : {Expression(1), 1 / p}) {
    for (const double saturation : nodes.saturations(timed))
      try_law(filling, {CostKind::nodes, scaling, nodes.competitors(saturation)});
    try_law(tree, {CostKind::searched, scaling, log2(max(1, p / axis->levels.front()))});
  }

  Explanations found;
  std::optional<SearchedFit> base;
  for (const Law& law : {filling, tree}) {
    if (law.squares == HUGE_VAL)
      continue;
    if (!base)
      base = fit_classic(*others.design, level_times, with_rivals);
    if (Explanation each = explanation_of(law, *base, timed, times);
        each.fit.fit.costs[0] > 0 && each.fit.fit.costs[1] > 0)
      found.push_back(std::move(each));
  }
  return found;
}

bool outgrows_ranks(const Expression& model, std::size_t ranks) {
  const NormalForm form = model.normal_form();
  return std::any_of(form.terms().begin(), form.terms().end(), [&](const Term& term) {
    const Factor factor = term.shape.factors[ranks];
    return term.coefficient > 0 && std::pair(factor.power(), +factor.log) > std::pair(1.0, 1);
  });
}

SearchedFit search_in_ranks(const Design& timed, const Observations& times, const Nodes* nodes,
                            bool with_rivals) {
  if (nodes == nullptr)
    return fit_classic(timed, times, with_rivals);
  // What no count explains may be a wait, which has no reason to be a power. A rank that visits
  // every other takes linear time, and few programs that run do worse.
  SearchedFit believed =
      fit_classic(timed, times, with_rivals, {nodes->ranks(), strong_odds, strong_odds});
  const bool is_overruled = outgrows_ranks(believed.fitted.model, nodes->ranks());
  if (!is_overruled && misfit_of(believed, times) <= 2 * least_error)
    return believed;
  // Odds that the times overrule have no say in the rivals either. And a few points that cannot
  // outscore long odds can still refute what those favour.
  SearchedFit free = fit_classic(timed, times, with_rivals);
  if (!is_overruled && !refutes(free, believed, times))
    return believed;
  free.penalty += strong_odds;
  return free;
}

bool refutes(const SearchedFit& better, const SearchedFit& other, const Observations& times) {
  constexpr double chance = 0.01;
  const double ratio = misfit_of(other, times) / std::max(misfit_of(better, times), least_error);
  const auto spare = [&](const SearchedFit& searched) {
    return std::max(
        static_cast<double>(times.size()) - static_cast<double>(searched.fit.costs.size()), 1.0);
  };
  return variance_ratio_tail(ratio * ratio, spare(other), spare(better)) < chance;
}

void bound_unseen_ranks(const Design& timed, std::size_t ranks, double error, FittedModel& time) {
  const double most = timed.range().high[ranks];
  if (!(most > timed.range().low[ranks]) || !(most > 0))
    return;
  if (!time.unseen.corner.empty())
    time.unseen.corner[ranks] = 0;
  const Expression hidden =
      2 * std::hypot(error, least_error) * max(0, Expression::parameter(ranks) / most - 1);
  // A rise may also end unseen, which saves less than a hidden term can cost.
  time.leeways.push_back({log2(1 + hidden) * std::log(2.0), 1.0 / 3, 1});
}

} // namespace pm
