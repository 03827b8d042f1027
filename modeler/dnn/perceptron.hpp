#pragma once

#include <Eigen/Core>

#include <random>
#include <vector>

namespace pm {

/// A multilayer perceptron that classifies. Each column of a matrix is one example.
class Perceptron {
public:
  /// `widths` are those of the input, the hidden layers and the output.
  Perceptron(const std::vector<Eigen::Index>& widths, std::mt19937& random);

  /// One step of gradient descent on a batch; `labels` are the examples' true classes.
  void learn(Eigen::MatrixXf inputs, const std::vector<Eigen::Index>& labels, float rate);

  /// A row for each class.
  [[nodiscard]] Eigen::MatrixXf probabilities(Eigen::MatrixXf inputs) const;

private:
  /// Numbers that are learnt, with the running moments of their gradient.
  struct Learnt {
    Eigen::MatrixXf values;
    Eigen::ArrayXXf mean = Eigen::ArrayXXf::Zero(values.rows(), values.cols());
    Eigen::ArrayXXf square = mean;

    void descend(const Eigen::ArrayXXf& gradient, float rate);
  };
  struct Layer {
    Learnt weights;
    Learnt biases;
  };

  /// The inputs, and what each layer makes of them.
  [[nodiscard]] std::vector<Eigen::MatrixXf> activations(Eigen::MatrixXf inputs) const;

  std::vector<Layer> layers_;
  int steps_ = 0;
};

} // namespace pm
