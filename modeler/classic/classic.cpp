#include "classic/classic.hpp"

#include "classic/shortlist.hpp"

namespace pm {
namespace {

constexpr double least_time_error = 1e-3;
constexpr double negative_penalty = 2.5;
constexpr std::size_t most_contenders = 30;
constexpr std::size_t most_rivals = 60;
/// The truth is seldom in the catalog, so scores are trusted less than probabilities would be.
constexpr double rival_temperature = 2;
constexpr double last_rival = 12;
constexpr double consensus_temperature = 1.3;
constexpr double consensus_weight = 3;
constexpr double unseen_deviations = 4.5;
constexpr double least_share_of_trend = 0.8;
constexpr double least_unseen = 0.04;

/// The values, raised to a share of a power law through them where they fall below that. Under
/// heavy noise a value near zero would otherwise take all the weight of a relative fit.
Column lifted_to_trend(const Design& design, Column values) {
  if (*std::min_element(values.begin(), values.end()) <= 0)
    return values;
  const auto logarithms = [](Column column) {
    for (double& value : column)
      value = std::log(value);
    return column;
  };
  const Column ones(values.size(), 1.0);
  Columns columns{ones};
  for (const Axis& axis : design.axes())
    if (axis.levels.front() > 0)
      columns.push_back(pick(logarithms(axis.levels), axis.level_of));
  const Column trend =
      combine(columns, solve_least_squares({columns, logarithms(values), ones}).coefficients);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = std::max(values[i], std::exp(trend[i]) * least_share_of_trend);
  return values;
}

struct Problem {
  const Design& design;
  const Observations& observations;
  bool is_signed;
  double repetition_scatter;
  PowerOdds odds;

  [[nodiscard]] SearchData data(Column values, Column weights, const Column& runs) const {
    SearchData data{std::move(values), std::move(weights)};
    for (const double count : runs)
      data.points += std::min(count, 1.0);
    data.points = std::max(data.points, 1.0);
    data.least_variance = std::max(least_time_error * least_time_error * mean(runs),
                                   repetition_scatter * repetition_scatter);
    data.negative_penalty = negative_penalty;
    data.is_signed = is_signed;
    data.power_odds = odds;
    return data;
  }

  [[nodiscard]] Columns columns(const std::vector<Monomial>& shapes) const {
    Columns result;
    for (const Monomial& shape : shapes)
      result.push_back(design.column(shape));
    return result;
  }

  [[nodiscard]] bool allows(const std::vector<Monomial>& shapes, const Column& coefficients) const {
    NormalForm formula;
    for (std::size_t j = 0; j < shapes.size(); ++j)
      formula += Term{coefficients[j], shapes[j]};
    return is_signed || stays_non_negative(formula, design.range());
  }
};

std::vector<Regressor> regressors_of(const std::vector<Monomial>& shapes) {
  std::vector<Regressor> regressors;
  regressors.reserve(shapes.size());
  for (const Monomial& shape : shapes)
    regressors.push_back({Expression(shape)});
  return regressors;
}

struct Choice {
  Hypothesis hypothesis;
  CostFit fit;
};

/// Among hypotheses that score about alike, the best score is luck. The one whose outlook is
/// nearest to that of the others is wrong by less.
std::vector<Hypothesis> by_consensus(std::vector<Hypothesis> contenders) {
  std::vector<std::pair<double, double>> outlooks;
  for (const Hypothesis& each : contenders)
    outlooks.emplace_back(
        each.outlook, std::exp((contenders.front().score - each.score) / consensus_temperature));
  const double middle = weighted_quantile(outlooks, 0.5);
  double spread = 0;
  double total = 0;
  for (const auto& [outlook, weight] : outlooks) {
    spread += weight * std::min(std::abs(outlook - middle), std::abs(middle));
    total += weight;
  }
  spread = std::max(spread / total, 0.02 * std::abs(middle));
  if (!(spread > 0))
    return contenders;
  const auto rank = [&](const Hypothesis& each) {
    return std::round(1e6 *
                      (each.score + consensus_weight * std::abs(each.outlook - middle) / spread));
  };
  std::stable_sort(contenders.begin(), contenders.end(),
                   [&](const Hypothesis& a, const Hypothesis& b) { return rank(a) < rank(b); });
  return contenders;
}

/// The best hypothesis that stays non-negative once it is fitted robustly.
Choice choose(const Problem& problem, const HypothesisSearch& search, const Choice* earlier) {
  for (const Hypothesis& hypothesis : by_consensus(search.best(most_contenders))) {
    if (earlier != nullptr && hypothesis.size == earlier->hypothesis.size &&
        hypothesis.terms == earlier->hypothesis.terms)
      return {hypothesis, earlier->fit};
    const std::vector<Monomial> shapes = search.shapes(hypothesis);
    CostFit fit = fit_coefficients(problem.columns(shapes), problem.observations);
    if (problem.allows(shapes, fit.costs))
      return {hypothesis, std::move(fit)};
  }
  return {Hypothesis{}.with(0),
          fit_coefficients(problem.columns({Monomial{}}), problem.observations)};
}

void add_rivals(const Problem& problem, HypothesisSearch& search, const Choice& choice,
                FittedModel& fitted) {
  search.expand(12, 6);
  const Column weights = choice.fit.cleaned.weights();
  for (const Hypothesis& rival : search.best(most_rivals)) {
    const double behind = rival.score - choice.hypothesis.score;
    if (behind > last_rival || rival.terms == choice.hypothesis.terms)
      continue;
    const std::vector<Monomial> shapes = search.shapes(rival);
    const Columns columns = problem.columns(shapes);
    const LinearProblem linear{columns, choice.fit.cleaned.values, weights};
    Estimate estimate{regressors_of(shapes), solve_least_squares(linear).coefficients,
                      unit_covariance(linear), choice.fit.degrees_of_freedom,
                      std::exp(-std::max(behind, 0.0) / rival_temperature)};
    for (Column& row : estimate.covariance)
      for (double& entry : row)
        entry *= rival.variance;
    if (problem.allows(shapes, estimate.coefficients))
      fitted.estimates.push_back(std::move(estimate));
  }
}

/// `explore` fills a search with hypotheses; the second time, it also gets the first search.
template <typename Explore>
SearchedFit fit_explored(const Design& design, const Observations& observations, bool with_rivals,
                         const PowerOdds& odds, const Explore& explore) {
  const PointEstimates points = estimate_points(observations);
  const Problem problem{design, observations,
                        *std::min_element(points.values.begin(), points.values.end()) < 0,
                        points.scatter, odds};

  // The first search weighs errors by the values. Its fit then tells the disturbed runs, and
  // gives weights that the noise has not touched, for the second.
  Column weights = relative_weights(lifted_to_trend(design, points.values));
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] *= std::sqrt(points.runs[i]);
  HypothesisSearch first(design, problem.data(points.values, weights, points.runs));
  explore(first, nullptr);
  const Choice rough = choose(problem, first, nullptr);

  const Cleaned& cleaned = rough.fit.cleaned;
  HypothesisSearch second(design, problem.data(cleaned.values, cleaned.weights(), cleaned.runs));
  explore(second, &first);
  Choice choice = choose(problem, second, &rough);

  FittedModel fitted;
  fitted.estimates.push_back(
      estimate_of(regressors_of(second.shapes(choice.hypothesis)), choice.fit));
  fitted.model = fitted.estimates.front().model();
  // A faster term may hide at the largest values: under the noise, or under the floor that any
  // formula leaves of a sum of many terms.
  fitted.unseen = {design.corner(), unseen_deviations *
                                        std::hypot(choice.fit.noise.scatter, least_unseen) /
                                        std::sqrt(choice.fit.cleaned.total_runs)};
  if (with_rivals)
    add_rivals(problem, second, choice, fitted);
  return {std::move(fitted), std::move(choice.fit), choice.hypothesis.penalty};
}

} // namespace

Estimate estimate_of(std::vector<Regressor> regressors, const CostFit& fit) {
  return {std::move(regressors), fit.costs, fit.covariance, fit.degrees_of_freedom};
}

SearchedFit fit_classic(const Design& design, const Observations& observations, bool with_rivals,
                        const PowerOdds& odds) {
  const auto axes = static_cast<int>(design.axes().size());
  const auto explore = [&](HypothesisSearch& search, const HypothesisSearch* first) {
    search.seed();
    if (first != nullptr)
      for (const Hypothesis& hypothesis : first->best(8))
        search.consider(hypothesis);
    search.expand(first != nullptr ? 3 * axes : 3 * axes * axes - 2 * axes, 2);
  };
  return fit_explored(design, observations, with_rivals, odds, explore);
}

SearchedFit fit_among(const std::vector<Hypothesis>& shortlist, const Design& design,
                      const Observations& observations, bool with_rivals) {
  const auto explore = [&](HypothesisSearch& search, const HypothesisSearch* /*first*/) {
    for (const Hypothesis& hypothesis : shortlist)
      search.consider(hypothesis);
  };
  return fit_explored(design, observations, with_rivals, {}, explore);
}

} // namespace pm
