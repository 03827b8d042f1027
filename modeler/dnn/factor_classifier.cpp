// Learns the probability of each factor given a noisy series, by classifying synthetic series whose
// factor is known. Every batch is new, so nothing can be learnt by heart.

#include "dnn/factor_classifier.hpp"

#include "classic/catalog.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pm {
namespace {

using Eigen::Index;

constexpr unsigned seed = 1;
constexpr Index hidden_width = 48;
constexpr Index batch_size = 64;
constexpr int batches = 1200;
constexpr double first_rate = 0.01;

/// A constant plus one term has a smooth logarithm, in which higher degrees are noise.
constexpr Index highest_degree = 4;

/// Rare factors are drawn more often than programs have them, so that they are learnt at all.
constexpr double complexity_temperature = 2;
/// Noise is only estimated, so a series has up to this many times more or less.
constexpr double noise_range = 3;
/// Most series have a constant, relative to their term's largest value. In some it is negative, as
/// in p - 1, and takes away up to a share of the term's smallest value.
constexpr double share_with_constant = 0.7;
constexpr double share_with_negative = 0.05;
constexpr double most_taken_away = 0.8;
constexpr double least_constant = 1e-3;
constexpr double largest_constant = 3;
/// The share of values that a disturbed run makes slower, by up to this many times the noise.
constexpr double disturbed_share = 0.03;
constexpr double largest_disturbance = 10;

/// Gram-Schmidt on the powers of the levels' logarithms.
Eigen::MatrixXd orthonormal_polynomials(const Column& levels) {
  const auto size = static_cast<Index>(levels.size());
  Eigen::VectorXd x = Eigen::Map<const Eigen::VectorXd>(levels.data(), size);
  if (levels.front() > 0)
    x = x.array().log();
  x.array() -= x.mean();
  Eigen::MatrixXd basis(size, std::min(size, highest_degree + 1));
  basis.col(0) = Eigen::VectorXd::Ones(size).normalized();
  for (Index degree = 1; degree < basis.cols(); ++degree) {
    Eigen::VectorXd next = basis.col(degree - 1).cwiseProduct(x);
    for (Index lower = 0; lower < degree; ++lower)
      next -= next.dot(basis.col(lower)) * basis.col(lower);
    basis.col(degree) = next.normalized();
  }
  return basis;
}

/// A factor at the levels, as a share of its largest; nothing if it is undefined or negative.
std::optional<Column> curve_of(Factor factor, Column levels) {
  const bool is_linear = factor == Factor::of(1);
  const double start = is_linear ? std::min(levels.front(), 0.0) : 0;
  for (double& value : levels) {
    value = factor(value) - start;
    if (!std::isfinite(value) || value < 0)
      return std::nullopt;
  }
  const double largest = *std::max_element(levels.begin(), levels.end());
  for (double& value : levels)
    value /= largest;
  return largest > 0 ? std::optional(levels) : std::nullopt;
}

Column synthetic_series(Column curve, double noise, std::mt19937& random) {
  std::uniform_real_distribution<double> uniform;
  const auto log_uniform = [&](double low, double high) {
    return low * std::pow(high / low, uniform(random));
  };
  double constant = 0;
  if (const double kind = uniform(random); kind < share_with_constant)
    constant = log_uniform(least_constant, largest_constant);
  else if (kind < share_with_constant + share_with_negative)
    constant = -most_taken_away * uniform(random) * *std::min_element(curve.begin(), curve.end());
  const double scatter = log_uniform(noise / noise_range, noise * noise_range);
  std::normal_distribution<double> normal(0, scatter);
  for (double& value : curve) {
    value = (constant + value) * std::exp(normal(random));
    if (uniform(random) < disturbed_share)
      value *= 1 + largest_disturbance * scatter * uniform(random);
  }
  return curve;
}

} // namespace

FactorClassifier::FactorClassifier(const Column& levels, double noise)
    : noise_(noise), polynomials_(orthonormal_polynomials(levels)) {
  Columns curves;
  Column odds;
  for (std::size_t entry = 0; entry < catalog().size(); ++entry)
    if (std::optional<Column> curve = curve_of(catalog()[entry].factor, levels)) {
      entries_.push_back(entry);
      curves.push_back(*std::move(curve));
      odds.push_back(std::exp(-catalog()[entry].complexity / complexity_temperature));
    }

  std::mt19937 random(seed);
  std::discrete_distribution<Index> classes(odds.begin(), odds.end());
  const Index width = features(curves.front()).size();
  network_.emplace(std::vector{width, hidden_width, hidden_width, static_cast<Index>(odds.size())},
                   random);
  for (int batch = 0; batch < batches; ++batch) {
    Eigen::MatrixXf inputs(width, batch_size);
    std::vector<Index> labels;
    for (auto input : inputs.colwise()) {
      labels.push_back(classes(random));
      input = features(synthetic_series(curves[labels.back()], noise, random));
    }
    network_->learn(std::move(inputs), labels,
                    static_cast<float>(first_rate * (batches - batch) / batches));
  }
}

/// The slope and the bends of the values' logarithm, and what those leave. The mean is left out, so
/// units do not matter. Each comes as it is and in units of the noise, compressed.
Eigen::VectorXf FactorClassifier::features(Column values) const {
  Eigen::Map<Eigen::VectorXd> logarithms(values.data(), static_cast<Index>(values.size()));
  // Values down to zero or below are lifted, which changes only the constant.
  if (const double least = logarithms.minCoeff(); least <= 0) {
    const double range = logarithms.maxCoeff() - least;
    logarithms.array() += (range > 0 ? range : 1) - least;
  }
  logarithms = logarithms.array().log();

  const Index degrees = polynomials_.cols();
  Eigen::VectorXd parts = polynomials_.transpose().lazyProduct(logarithms);
  const double rest = (logarithms - polynomials_.lazyProduct(parts)).norm();
  parts[0] = rest;
  parts /= std::sqrt(static_cast<double>(values.size()));
  Eigen::VectorXf result(2 * degrees);
  for (Index i = 0; i < degrees; ++i) {
    result[2 * i] = static_cast<float>(parts[i]);
    result[2 * i + 1] = static_cast<float>(std::asinh(parts[i] / noise_));
  }
  return result;
}

std::vector<std::size_t> FactorClassifier::likeliest(Column values, std::size_t count) const {
  Eigen::VectorXf chances = network_->probabilities(features(std::move(values)));
  // Bayes' rule takes back the favour that rare factors had in training.
  for (Index i = 0; i < chances.size(); ++i)
    chances[i] *= static_cast<float>(
        std::exp(catalog()[entries_[i]].complexity * (1 / complexity_temperature - 1)));
  std::vector<Index> order(entries_.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return chances[a] > chances[b]; });
  std::vector<std::size_t> entries;
  for (std::size_t i = 0; i < std::min(count, order.size()); ++i)
    entries.push_back(entries_[order[i]]);
  return entries;
}

} // namespace pm
