#include "numerics/cost_fit.hpp"

#include <Eigen/Cholesky>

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

double student_precision(double deviation, double spread) {
  return (belief_dof + 1) / (belief_dof * spread * spread + deviation * deviation);
}

/// The beliefs as a quadratic in relative changes of the costs.
struct Pull {
  MatrixXd precision;
  VectorXd force;
};

class Beliefs {
public:
  Beliefs(const Columns& columns, const std::vector<CostBelief>& beliefs, const Column& times)
      : beliefs_(beliefs) {
    const Column weights = relative_weights(times);
    for (std::size_t j = 0; j < columns.size(); ++j) {
      double largest = 0;
      for (std::size_t i = 0; i < times.size(); ++i)
        largest = std::max(largest, columns[j][i] * weights[i]);
      const double ceiling = 1 / (largest > 0 ? largest : weights.front());
      centres_.push_back(beliefs[j].usual > 0 ? beliefs[j].usual : unknown_share * ceiling);
    }
  }

  [[nodiscard]] const Column& centres() const { return centres_; }

  [[nodiscard]] Pull pull(const Column& costs) const {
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
    Pull pull{-tie.lazyProduct(tie.transpose()) / total, VectorXd(size)};
    for (Index j = 0; j < size; ++j) {
      const bool is_tied = beliefs_[j].usual > 0;
      const double own = is_tied ? tie[j] : student_precision(deviations[j], unknown_spread);
      pull.precision(j, j) += own;
      pull.force[j] = -own * (deviations[j] - (is_tied ? common : 0));
    }
    return pull;
  }

private:
  const std::vector<CostBelief>& beliefs_;
  Column centres_;
};

/// The times as a quadratic in relative changes of the costs.
Pull pull_of_times(const Columns& columns, const CostFit& fit) {
  const auto size = static_cast<Index>(columns.size());
  const auto rows = static_cast<Index>(fit.fitted.size());
  const Column weights = fit.cleaned.weights();
  MatrixXd shares(rows, size);
  VectorXd residuals(rows);
  for (Index i = 0; i < rows; ++i) {
    const double weight = weights[i] / fit.noise.scatter;
    residuals[i] = weight * (fit.cleaned.values[i] - fit.fitted[i]);
    for (Index j = 0; j < size; ++j)
      shares(i, j) = weight * fit.costs[j] * columns[j][i];
  }
  return {shares.transpose().lazyProduct(shares), shares.transpose().lazyProduct(residuals)};
}

MatrixXd inverse(const MatrixXd& precision) {
  const Eigen::LDLT<MatrixXd> factors(precision);
  MatrixXd result(precision.rows(), precision.cols());
  for (Index j = 0; j < result.cols(); ++j)
    result.col(j) = factors.solve(VectorXd(VectorXd::Unit(result.rows(), j)));
  return result;
}

/// Steps of a fit with beliefs. Each returns how many parameters the times determined.
class PositiveSteps {
public:
  PositiveSteps(const Columns& columns, const Beliefs& beliefs)
      : columns_(columns), beliefs_(beliefs) {}

  double operator()(CostFit& fit) const {
    const Pull times = pull_of_times(columns_, fit);
    const Pull belief = beliefs_.pull(fit.costs);
    const MatrixXd covariance = inverse(times.precision + belief.precision);
    VectorXd change = covariance.lazyProduct(times.force + belief.force);
    // A shorter step in the same direction keeps every cost above zero.
    change *= std::min(1.0, 0.9 / std::max(-change.minCoeff(), 1e-9));
    for (Index j = 0; j < change.size(); ++j)
      fit.costs[j] *= 1 + change[j];
    return covariance.cwiseProduct(times.precision).sum();
  }

private:
  const Columns& columns_;
  const Beliefs& beliefs_;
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
CostFit iterate(const Columns& columns, const Observations& observations, CostFit fit,
                const Step& step, int most_rounds) {
  double parameters = 1;
  for (int round = 0;; ++round) {
    const double scatter = fit.noise.scatter;
    fit.fitted = combine(columns, fit.costs);
    fit.cleaned = clean(observations, fit.fitted, fit.noise);
    if (round > 0)
      fit.noise = fit.cleaned.implied_noise(parameters, fit.noise.disturbed_share);
    if (round >= most_rounds)
      break;
    const Column before = fit.costs;
    parameters = step(fit);
    if (round > 0 && largest_change(before, fit.costs) < 5e-3 &&
        std::abs(fit.noise.scatter / scatter - 1) < 0.02)
      most_rounds = round + 1;
  }
  fit.degrees_of_freedom = std::max(fit.cleaned.total_runs - parameters, 2.0);
  fit.evidence = fit.cleaned.log_likelihood + parameters * std::log(fit.noise.scatter);
  return fit;
}

/// Moves a fit to the faster side of the runs, where the undisturbed ones are.
template <typename Step>
CostFit lower_start(const Columns& columns, const Observations& observations, CostFit fit,
                    const Step& step) {
  for (int round = 0; round < 3; ++round) {
    fit.noise = {robust_scatter(observations, fit.fitted) / 2, 0.5};
    fit.cleaned = clean(observations, fit.fitted, fit.noise);
    // A run below the fit is no outlier yet: the fit may still be too high.
    for (std::size_t i = 0; i < observations.size(); ++i)
      if (observations.repetitions[i].front() < fit.fitted[i] && fit.cleaned.runs[i] < 1) {
        fit.cleaned.values[i] = observations.repetitions[i].front();
        fit.cleaned.runs[i] = 1;
      }
    step(fit);
    fit.fitted = combine(columns, fit.costs);
  }
  fit.noise = {robust_scatter(observations, fit.fitted), busy_share};
  return fit;
}

/// Fits under even scatter and under disturbed runs, and keeps what explains the data better.
template <typename Step>
CostFit fit_under_noise(const Columns& columns, const Observations& observations, Column start,
                        const Step& step, int most_rounds) {
  CostFit calm;
  calm.costs = std::move(start);
  calm.noise = {0.3, 0};
  calm = iterate(columns, observations, std::move(calm), step, most_rounds);
  if (!observations.may_be_disturbed || calm.degrees_of_freedom < 2.5)
    return calm;
  CostFit busy = iterate(columns, observations, lower_start(columns, observations, calm, step),
                         step, most_rounds);
  // Runs are disturbed at random. A model that needs many of them gone is the wrong model.
  const bool is_plausible =
      busy.cleaned.total_runs >= 0.55 * static_cast<double>(observations.samples());
  return is_plausible && busy.evidence > calm.evidence + busy_margin ? busy : calm;
}

/// Times without noise leave nothing to believe: a cost may then be exactly zero.
std::optional<CostFit> fit_without_noise(const Columns& columns, const Observations& times) {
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
  fit.fitted = combine(columns, fit.costs);
  fit.noise = {1e-6, 0};
  fit.cleaned = clean(times, fit.fitted, fit.noise);
  fit.degrees_of_freedom = static_cast<double>(values.size() - solution.rank);
  fit.evidence =
      fit.cleaned.log_likelihood + static_cast<double>(solution.rank) * std::log(fit.noise.scatter);
  return fit;
}

Columns cost_covariance(const Columns& columns, const Beliefs& beliefs, CostFit fit) {
  for (std::size_t j = 0; j < columns.size(); ++j)
    if (fit.costs[j] == 0)
      fit.costs[j] = beliefs.centres()[j];
  const MatrixXd relative =
      inverse(pull_of_times(columns, fit).precision +
              beliefs.pull(fit.costs).precision / (belief_skew * belief_skew));
  Columns covariance(columns.size(), Column(columns.size()));
  for (Index i = 0; i < relative.rows(); ++i)
    for (Index j = 0; j < relative.cols(); ++j)
      covariance[i][j] = relative(i, j) * fit.costs[i] * fit.costs[j];
  return covariance;
}

} // namespace

CostFit fit_costs(const Columns& columns, const std::vector<CostBelief>& beliefs,
                  const Observations& times) {
  const Column typical = times.medians();
  const Beliefs belief(columns, beliefs, typical);
  std::optional<CostFit> fit = fit_without_noise(columns, times);
  if (!fit) {
    Column start = belief.centres();
    Column ratios = combine(columns, start);
    for (std::size_t i = 0; i < ratios.size(); ++i)
      ratios[i] = ratios[i] > 0 ? typical[i] / ratios[i] : 1;
    if (const double scale = median(ratios); scale > 0)
      for (double& cost : start)
        cost *= scale;
    fit = fit_under_noise(columns, times, start, PositiveSteps(columns, belief), 40);
  }
  fit->covariance = cost_covariance(columns, belief, *fit);
  return *std::move(fit);
}

CostFit fit_coefficients(const Columns& columns, const Observations& observations) {
  const auto step = [&](CostFit& fit) {
    fit.costs =
        solve_least_squares({columns, fit.cleaned.values, fit.cleaned.weights()}).coefficients;
    return static_cast<double>(columns.size());
  };
  const Column typical = observations.medians();
  CostFit fit = fit_under_noise(
      columns, observations,
      solve_least_squares({columns, typical, relative_weights(typical)}).coefficients, step, 6);
  fit.covariance = unit_covariance({columns, fit.cleaned.values, fit.cleaned.weights()});
  for (Column& row : fit.covariance)
    for (double& entry : row)
      entry *= fit.noise.scatter * fit.noise.scatter;
  return fit;
}

} // namespace pm
