// Minimises the cross-entropy of a softmax over layers of rectified linear units, by
// backpropagation and Adam (Kingma and Ba, 2015), from He's initial weights.

#include "dnn/perceptron.hpp"

#include <cmath>

namespace pm {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;

// Adam's usual constants.
constexpr float mean_decay = 0.9F;
constexpr float square_decay = 0.999F;
constexpr float least_deviation = 1e-8F;

/// Probabilities and moments are kept from becoming subnormal numbers, which are very slow.
constexpr float least_logit = -25;
constexpr float least_gradient = 1e-15F;

void softmax(MatrixXf& logits) {
  for (auto column : logits.colwise()) {
    column = (column.array() - column.maxCoeff()).max(least_logit).exp();
    column /= column.sum();
  }
}

} // namespace

void Perceptron::Learnt::descend(const Eigen::ArrayXXf& gradient, float rate) {
  mean = mean_decay * mean + (1 - mean_decay) * (gradient + least_gradient);
  square = square_decay * square + (1 - square_decay) * (gradient + least_gradient).square();
  values.array() -= rate * mean / (square.sqrt() + least_deviation);
}

Perceptron::Perceptron(const std::vector<Index>& widths, std::mt19937& random) {
  for (std::size_t i = 1; i < widths.size(); ++i) {
    std::normal_distribution<float> normal(0, std::sqrt(2 / static_cast<float>(widths[i - 1])));
    MatrixXf weights(widths[i], widths[i - 1]);
    for (float& weight : weights.reshaped())
      weight = normal(random);
    layers_.push_back({{std::move(weights)}, {MatrixXf::Zero(widths[i], 1)}});
  }
}

std::vector<MatrixXf> Perceptron::activations(MatrixXf inputs) const {
  std::vector<MatrixXf> all;
  all.push_back(std::move(inputs));
  for (const Layer& layer : layers_) {
    MatrixXf next = layer.weights.values * all.back();
    next.colwise() += layer.biases.values.col(0);
    if (&layer == &layers_.back())
      softmax(next);
    else
      next = next.cwiseMax(0);
    all.push_back(std::move(next));
  }
  return all;
}

MatrixXf Perceptron::probabilities(MatrixXf inputs) const {
  return activations(std::move(inputs)).back();
}

void Perceptron::learn(MatrixXf inputs, const std::vector<Index>& labels, float rate) {
  const std::vector<MatrixXf> all = activations(std::move(inputs));
  MatrixXf error = all.back();
  for (Index i = 0; i < error.cols(); ++i)
    error(labels[i], i) -= 1;
  error /= static_cast<float>(error.cols());

  // The moments start at zero, which the rate makes up for.
  const auto steps = static_cast<float>(++steps_);
  rate *= std::sqrt(1 - std::pow(square_decay, steps)) / (1 - std::pow(mean_decay, steps));
  for (std::size_t i = layers_.size(); i-- > 0;) {
    Layer& layer = layers_[i];
    const MatrixXf gradient = error * all[i].transpose();
    layer.biases.descend(error.rowwise().sum().array(), rate);
    if (i > 0) {
      error = layer.weights.values.transpose() * error;
      error.array() *= (all[i].array() > 0).cast<float>();
    }
    layer.weights.descend(gradient.array(), rate);
  }
}

} // namespace pm
