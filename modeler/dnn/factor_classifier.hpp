#pragma once

#include "dnn/perceptron.hpp"
#include "numerics/least_squares.hpp"

#include <optional>

namespace pm {

/// Tells from values along one parameter x which factor f of the catalog they follow, as
/// a + b * f(x).
class FactorClassifier {
public:
  /// Trains on series at these values of x, ascending, with about this relative noise. The same
  /// arguments give the same classifier.
  FactorClassifier(const Column& levels, double noise);

  /// The catalog's `count` likeliest entries for one value a level, the likeliest first.
  [[nodiscard]] std::vector<std::size_t> likeliest(Column values, std::size_t count) const;

private:
  [[nodiscard]] Eigen::VectorXf features(Column values) const;

  double noise_;
  Eigen::MatrixXd polynomials_; ///< A column for each degree from 0, orthonormal over the levels.
  std::vector<std::size_t> entries_; ///< The catalog's entry for each class.
  std::optional<Perceptron> network_;
};

} // namespace pm
