// Fits costs c >= 0 to times t by maximum a posteriori estimation, with a hierarchical Student-t
// prior. For counts x, it maximises over c, the common multiple m and the factors g:
//
//   sum_i log noise(t_i / (g_level(i) * sum_j c_j x_ij))     the runs, some of them disturbed
//   + sum_j log student(log(c_j / (m usual_j)) / spread_j)   a call path's loops cost alike
//   + log student(log m / usual_spread)                      and as the rest of the program does
//   + sum_l log student(log(g_l+1 / g_l) / spread_l)         costs drift as a random walk
//
// Expectation maximisation weighs the runs, and Gauss-Newton steps move the costs. The start comes
// from the times alone and the tails are heavy, so beliefs decide only what the times leave open.
// The evidence is the Laplace approximation, with each determined cost charged its precision.

#include "numerics/cost_fit.hpp"

#include "numerics/statistics.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Spread of a cost's logarithm around the rest of the program's.
constexpr double usual_spread = 3;
/// A column about which nothing is known is expected to explain this share of the time.
constexpr double unknown_share = 0.05;
constexpr double unknown_spread = 2.5;
/// Beliefs are Student distributions, so that a loop that really is 100 times dearer can be.
constexpr double belief_dof = 4;
/// A cost's doubt is skewed upwards, which a symmetric interval covers only when it is wider.
constexpr double belief_skew = 2;
/// Log-likelihood by which disturbed runs must explain the data better than even scatter.
constexpr double busy_margin = 1.5;
/// The spare runs from which a fit with a drift knows its noise.
constexpr double drifting_freedom = 6;

double student_precision(double deviation, double spread) {
  return (belief_dof + 1) / (belief_dof * spread * spread + deviation * deviation);
}

/// A negative log-density to second order, in relative changes of the costs and then the factors.
struct Quadratic {
  MatrixXd hessian;
  VectorXd descent; ///< The negative gradient.
};

/// Costs rise with the footprint more readily than they fall.
double step_spread(const Drift& drift, std::size_t level, double step) {
  return drift.spreads[level] * (step > 0 ? 1 : 0.5);
}

double drift_penalty(const Drift& drift, const Column& factors) {
  double penalty = 0;
  for (std::size_t l = 0; l < drift.spreads.size(); ++l) {
    const double step = std::log(factors[l + 1] / factors[l]);
    penalty += (belief_dof + 1) / 2 *
               std::log1p(std::pow(step / step_spread(drift, l, step), 2) / belief_dof);
  }
  return penalty;
}

Column predictions(const Columns& columns, const Drift& drift, const CostFit& fit) {
  Column fitted = combine(columns, fit.costs);
  for (std::size_t i = 0; i < drift.level_of.size(); ++i)
    fitted[i] *= fit.factors[drift.level_of[i]];
  return fitted;
}

double largest_share(const Column& column, const Column& weights) {
  double largest = 0;
  for (std::size_t i = 0; i < column.size(); ++i)
    largest = std::max(largest, column[i] * weights[i]);
  return largest;
}

class Beliefs {
public:
  Beliefs(const Columns& columns, const std::vector<CostBelief>& beliefs, const Column& times)
      : beliefs_(beliefs) {
    const Column weights = relative_weights(times);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const double largest = largest_share(columns[j], weights);
      const double ceiling = 1 / (largest > 0 ? largest : weights.front());
      centres_.push_back(beliefs[j].usual > 0 ? beliefs[j].usual : unknown_share * ceiling);
    }
  }

  [[nodiscard]] const Column& centres() const { return centres_; }

  /// Non-negative least squares, with the tied costs as one. None starts too small to be felt.
  [[nodiscard]] Column start(const Columns& columns, const Column& times) const {
    Column tied(centres_.size());
    Columns merged(1);
    for (std::size_t j = 0; j < tied.size(); ++j)
      if (beliefs_[j].usual > 0)
        tied[j] = beliefs_[j].usual;
      else
        merged.push_back(columns[j]);
    merged.front() = combine(columns, tied);
    const Column weights = relative_weights(times);
    const Column fitted = solve_non_negative({merged, times, weights}).coefficients;
    const double largest = largest_share(merged.front(), weights);
    const double multiple = largest > 0 ? std::max(fitted.front(), unknown_share / largest) : 1;
    Column costs = centres_;
    for (std::size_t j = 0, next = 1; j < costs.size(); ++j)
      costs[j] = tied[j] > 0 ? costs[j] * multiple : std::max(costs[j], fitted[next++]);
    return costs;
  }

  [[nodiscard]] Quadratic at(const Drift& drift, const CostFit& fit) const {
    const Column& costs = fit.costs;
    const auto size = static_cast<Index>(costs.size());
    VectorXd deviations(size);
    for (Index j = 0; j < size; ++j)
      deviations[j] = std::log(costs[j] / centres_[j]);

    // The common multiple is itself unknown; eliminating it couples the costs.
    VectorXd tie = VectorXd::Zero(size);
    double common = 0;
    double total = 0;
    for (int round = 0; round < 4; ++round) {
      for (Index j = 0; j < size; ++j)
        if (beliefs_[j].usual > 0)
          tie[j] = student_precision(round == 0 ? 0 : deviations[j] - common, beliefs_[j].spread);
      total = tie.sum() + student_precision(common, usual_spread);
      common = tie.dot(deviations) / total;
    }
    const Index all = size + static_cast<Index>(drift.spreads.size());
    Quadratic prior{MatrixXd::Zero(all, all), VectorXd::Zero(all)};
    prior.hessian.topLeftCorner(size, size) = -tie.lazyProduct(tie.transpose()) / total;
    for (Index j = 0; j < size; ++j) {
      const bool is_tied = beliefs_[j].usual > 0;
      const double own = is_tied ? tie[j] : student_precision(deviations[j], unknown_spread);
      prior.hessian(j, j) += own;
      prior.descent[j] = -own * (deviations[j] - (is_tied ? common : 0));
    }
    for (Index j = size; j < all; ++j) {
      const auto level = static_cast<std::size_t>(j - size);
      const double step = std::log(fit.factors[level + 1] / fit.factors[level]);
      const double precision = student_precision(step, step_spread(drift, level, step));
      prior.hessian(j, j) += precision;
      prior.descent[j] += precision * step;
      if (j + 1 < all) {
        prior.hessian(j + 1, j + 1) += precision;
        prior.hessian(j, j + 1) = prior.hessian(j + 1, j) = -precision;
        prior.descent[j + 1] -= precision * step;
      }
    }
    return prior;
  }

private:
  const std::vector<CostBelief>& beliefs_;
  Column centres_;
};

Quadratic likelihood_at(const Columns& columns, const Drift& drift, const CostFit& fit) {
  const auto size = static_cast<Index>(columns.size());
  const auto rows = static_cast<Index>(fit.fitted.size());
  const Column weights = fit.cleaned.weights();
  MatrixXd jacobian = MatrixXd::Zero(rows, size + static_cast<Index>(drift.spreads.size()));
  VectorXd residuals(rows);
  for (Index i = 0; i < rows; ++i) {
    const double weight = weights[i] / fit.noise.scatter;
    residuals[i] = weight * (fit.cleaned.values[i] - fit.fitted[i]);
    const std::uint32_t level = drift.level_of.empty() ? 0 : drift.level_of[i];
    const double factor = drift.level_of.empty() ? 1 : fit.factors[level];
    for (Index j = 0; j < size; ++j)
      jacobian(i, j) = weight * factor * fit.costs[j] * columns[j][i];
    if (level < drift.spreads.size())
      jacobian(i, size + level) = weight * fit.fitted[i];
  }
  Quadratic times{MatrixXd(jacobian.cols(), jacobian.cols()),
                  jacobian.transpose().lazyProduct(residuals)};
  for (Index j = 0; j < jacobian.cols(); ++j)
    for (Index k = 0; k <= j; ++k)
      times.hessian(j, k) = times.hessian(k, j) = jacobian.col(j).dot(jacobian.col(k));
  return times;
}

/// Of a positive definite matrix, by the sweep operator (Goodnight, 1979). It works in place, as
/// every step of every fit needs this for a few rows.
MatrixXd inverse(MatrixXd matrix) {
  const Index size = matrix.rows();
  for (Index k = 0; k < size; ++k) {
    const double scale = matrix(k, k) > 0 ? 1 / matrix(k, k) : 0;
    for (Index j = 0; j < size; ++j) {
      const double share = matrix(k, j) * scale;
      for (Index i = 0; j != k && i < size; ++i)
        matrix(i, j) = i == k ? share : matrix(i, j) - matrix(i, k) * share;
    }
    matrix.col(k) *= -scale;
    matrix(k, k) = scale;
  }
  return matrix;
}

/// A Gauss-Newton step. Returns how many parameters the times determined.
double positive_step(const Columns& columns, const Beliefs& beliefs, const Drift& drift,
                     CostFit& fit) {
  const Quadratic times = likelihood_at(columns, drift, fit);
  const Quadratic prior = beliefs.at(drift, fit);
  const MatrixXd covariance = inverse(times.hessian + prior.hessian);
  VectorXd change = covariance.lazyProduct(times.descent + prior.descent);
  // A shorter step in the same direction keeps every cost above zero.
  change *= std::min(1.0, 0.9 / std::max(-change.minCoeff(), 1e-9));
  const auto size = static_cast<Index>(fit.costs.size());
  for (Index j = 0; j < change.size(); ++j)
    (j < size ? fit.costs[j] : fit.factors[j - size]) *= 1 + change[j];
  return covariance.cwiseProduct(times.hessian).sum();
}

/// What is fitted, and how one step moves the costs.
template <typename Step>
struct Problem {
  const Columns& columns;
  const Observations& observations;
  const Drift& drift;
  Step step;
  int most_rounds;
};

double largest_change(const Column& before, const Column& after) {
  double largest = 0;
  for (std::size_t j = 0; j < before.size(); ++j)
    if (before[j] != after[j])
      largest = std::max(largest, std::abs(after[j] - before[j]) /
                                      std::max(std::abs(before[j]), std::abs(after[j])));
  return largest;
}

/// Alternates between weighing the runs and moving the costs, from the costs and noise in `fit`.
template <typename Step>
CostFit iterate(const Problem<Step>& problem, CostFit fit) {
  int most_rounds = problem.most_rounds;
  double parameters = 1;
  for (int round = 0;; ++round) {
    const double scatter = fit.noise.scatter;
    fit.fitted = predictions(problem.columns, problem.drift, fit);
    fit.cleaned = clean(problem.observations, fit.fitted, fit.noise);
    if (round > 0)
      fit.noise = fit.cleaned.implied_noise(parameters, fit.noise.disturbed_share);
    if (round >= most_rounds)
      break;
    const Column before = fit.costs;
    parameters = problem.step(fit);
    if (round > 0 && largest_change(before, fit.costs) < 5e-3 &&
        std::abs(fit.noise.scatter / scatter - 1) < 0.02)
      most_rounds = round + 1;
  }
  fit.degrees_of_freedom = std::max(fit.cleaned.total_runs - parameters, 2.0);
  fit.evidence = fit.cleaned.log_likelihood + parameters * std::log(fit.noise.scatter) -
                 drift_penalty(problem.drift, fit.factors);
  return fit;
}

/// Moves a fit to the faster side of the runs, where the undisturbed ones are.
template <typename Step>
CostFit lower_start(const Problem<Step>& problem, CostFit fit) {
  const Observations& observations = problem.observations;
  for (int round = 0; round < 3; ++round) {
    fit.noise = {robust_scatter(observations, fit.fitted) / 2, 0.5};
    fit.cleaned = clean(observations, fit.fitted, fit.noise);
    // A run below the fit is no outlier yet: the fit may still be too high.
    for (std::size_t i = 0; i < observations.size(); ++i)
      if (observations.repetitions[i].front() < fit.fitted[i] && fit.cleaned.runs[i] < 1) {
        fit.cleaned.values[i] = observations.repetitions[i].front();
        fit.cleaned.runs[i] = 1;
      }
    problem.step(fit);
    fit.fitted = predictions(problem.columns, problem.drift, fit);
  }
  fit.noise = {robust_scatter(observations, fit.fitted), busy_share};
  return fit;
}

/// Fits under even scatter and under disturbed runs, and keeps what explains the data better.
template <typename Step>
CostFit fit_under_noise(const Problem<Step>& problem, Column start) {
  const Observations& observations = problem.observations;
  CostFit even;
  even.costs = std::move(start);
  even.factors.assign(problem.drift.level_of.empty() ? 0 : problem.drift.spreads.size() + 1, 1);
  even.noise = {0.3, 0};
  even = iterate(problem, std::move(even));
  if (!observations.may_be_disturbed || even.degrees_of_freedom < 2.5)
    return even;
  CostFit busy = iterate(problem, lower_start(problem, even));
  // Runs are disturbed at random. A model that needs many of them gone is the wrong model.
  const bool is_plausible =
      busy.cleaned.total_runs >= 0.55 * static_cast<double>(observations.samples());
  return is_plausible && busy.evidence > even.evidence + busy_margin ? busy : even;
}

/// An exact fit uses only one of the columns that could stand in for each other. This divides their
/// cost as nearly as it can in the believed proportions, by Tikhonov regularisation.
Column share_among_stand_ins(const LinearProblem& exact, const Beliefs& beliefs, Column costs) {
  constexpr double belief_weight = 1e-6; // Leaves the fit exact to its square.
  Columns used;
  for (std::size_t j = 0; j < costs.size(); ++j)
    if (costs[j] > 0)
      used.push_back(exact.columns[j]);
  std::vector<std::size_t> sharing;
  for (std::size_t j = 0; j < costs.size() && !used.empty(); ++j) {
    used.push_back(exact.columns[j]);
    if (rank_of(used) < used.size())
      sharing.push_back(j);
    used.pop_back();
  }
  if (sharing.size() == used.size())
    return costs;

  const Column believed = beliefs.start(exact.columns, exact.targets);
  const std::size_t points = exact.targets.size();
  Column targets = exact.targets;
  Column weights = exact.weights;
  targets.resize(points + sharing.size(), 1);
  Columns columns;
  for (const std::size_t j : sharing) {
    columns.emplace_back(exact.columns[j]).resize(targets.size());
    columns.back()[points + columns.size() - 1] = 1 / believed[j];
    // Weighed by their times, proportional columns all move by one factor.
    weights.push_back(belief_weight *
                      std::sqrt(believed[j] * dot(exact.columns[j], exact.weights)));
  }
  const Column shared = solve_non_negative({columns, targets, weights}).coefficients;
  for (std::size_t k = 0; k < sharing.size(); ++k)
    costs[sharing[k]] = shared[k];
  return costs;
}

/// Times without noise leave little to believe: a cost may then be exactly zero.
std::optional<CostFit> fit_without_noise(const Columns& columns, const Beliefs& beliefs,
                                         const Observations& times) {
  if (times.relative_spread().value_or(0) > 0)
    return std::nullopt;
  const Column values = times.means();
  const Column weights = relative_weights(values);
  const LinearSolution solution = solve_non_negative({columns, values, weights});
  if (solution.largest_residual > 1e-9 || solution.rank + 1 > values.size())
    return std::nullopt;
  CostFit fit;
  fit.costs = solution.coefficients;
  for (std::size_t j = 0; j < columns.size(); ++j)
    if (fit.costs[j] * dot(columns[j], weights) < 1e-10)
      fit.costs[j] = 0;
  fit.costs = share_among_stand_ins({columns, values, weights}, beliefs, fit.costs);
  fit.fitted = combine(columns, fit.costs);
  fit.noise = {1e-6, 0};
  fit.cleaned = clean(times, fit.fitted, fit.noise);
  fit.degrees_of_freedom = static_cast<double>(values.size() - solution.rank);
  fit.evidence =
      fit.cleaned.log_likelihood + static_cast<double>(solution.rank) * std::log(fit.noise.scatter);
  return fit;
}

/// A drift uses up the runs that would tell the noise. Ordinary noise stands in for them, unless
/// the runs scatter less even around the `level` fit, which has no drift.
void complete_noise(const CostFit& level, CostFit& fit) {
  const double known = fit.degrees_of_freedom / drifting_freedom;
  fit.noise.scatter = std::sqrt(known * std::pow(fit.noise.scatter, 2) +
                                (1 - known) * std::pow(Noise{}.scatter, 2));
  fit.degrees_of_freedom = drifting_freedom;
  const auto reach = [](const CostFit& each) {
    return student_95(each.degrees_of_freedom) * each.noise.scatter;
  };
  if (reach(level) < reach(fit)) {
    fit.noise.scatter = level.noise.scatter;
    fit.degrees_of_freedom = level.degrees_of_freedom;
  }
}

Columns cost_covariance(const Columns& columns, const Beliefs& beliefs, const Drift& drift,
                        CostFit fit) {
  for (std::size_t j = 0; j < columns.size(); ++j)
    if (fit.costs[j] == 0)
      fit.costs[j] = beliefs.centres()[j];
  const auto size = static_cast<Index>(columns.size());
  MatrixXd prior = beliefs.at(drift, fit).hessian;
  prior.topLeftCorner(size, size) /= belief_skew * belief_skew;
  const MatrixXd relative = inverse(likelihood_at(columns, drift, fit).hessian + prior);
  Columns covariance(columns.size(), Column(columns.size()));
  for (Index i = 0; i < size; ++i)
    for (Index j = 0; j < size; ++j)
      covariance[i][j] = relative(i, j) * fit.costs[i] * fit.costs[j];
  return covariance;
}

} // namespace

CostFit fit_costs(const Columns& columns, const std::vector<CostBelief>& beliefs,
                  const Observations& times, const Drift& drift) {
  const Column typical = times.medians();
  const Beliefs belief(columns, beliefs, typical);
  if (std::optional<CostFit> exact = fit_without_noise(columns, belief, times)) {
    exact->covariance = cost_covariance(columns, belief, {}, *exact);
    return *std::move(exact);
  }
  const auto fit_under = [&](const Drift& levels) {
    const auto step = [&](CostFit& fit) { return positive_step(columns, belief, levels, fit); };
    return fit_under_noise(Problem<decltype(step)>{columns, times, levels, step, 40},
                           belief.start(columns, typical));
  };
  CostFit fit = fit_under(drift);
  if (!drift.spreads.empty() && fit.degrees_of_freedom < drifting_freedom)
    complete_noise(fit_under({}), fit);
  fit.covariance = cost_covariance(columns, belief, drift, fit);
  return fit;
}

CostFit fit_coefficients(const Columns& columns, const Observations& observations) {
  const auto step = [&](CostFit& fit) {
    fit.costs =
        solve_least_squares({columns, fit.cleaned.values, fit.cleaned.weights()}).coefficients;
    return static_cast<double>(columns.size());
  };
  const Column typical = observations.medians();
  const Drift none;
  CostFit fit = fit_under_noise(
      Problem<decltype(step)>{columns, observations, none, step, 6},
      solve_least_squares({columns, typical, relative_weights(typical)}).coefficients);
  fit.covariance = unit_covariance({columns, fit.cleaned.values, fit.cleaned.weights()});
  for (Column& row : fit.covariance)
    for (double& entry : row)
      entry *= fit.noise.scatter * fit.noise.scatter;
  return fit;
}

} // namespace pm
