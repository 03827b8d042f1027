#pragma once

#include "numerics/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pm {

/// Least squares over a handful of weighted columns by Gram-Schmidt, without allocating: a
/// search solves thousands of these for one series.
class SmallFit {
public:
  static constexpr std::size_t capacity = 6;

  explicit SmallFit(Column target) : target_(std::move(target)), residuals_(target_) {
    basis_.fill(Column(target_.size()));
  }

  void clear() {
    size_ = 0;
    std::copy(target_.begin(), target_.end(), residuals_.begin());
  }

  /// The place to write the next column before calling add().
  Column& next() { return basis_[size_]; }

  /// False, with nothing changed, when the column is zero or depends on the earlier ones.
  bool add() {
    Column& column = basis_[size_];
    const double original = dot(column, column);
    for (std::size_t j = 0; j < size_; ++j)
      triangle_[j][size_] = remove(basis_[j], column);
    const double remaining = dot(column, column);
    if (!(remaining > 1e-14 * original))
      return false;
    triangle_[size_][size_] = std::sqrt(remaining);
    const double inverse = 1 / triangle_[size_][size_];
    for (double& value : column)
      value *= inverse;
    projections_[size_] = remove(column, residuals_);
    ++size_;
    return true;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Column& basis(std::size_t j) const { return basis_[j]; }
  [[nodiscard]] const Column& target() const { return target_; }
  [[nodiscard]] const Column& residuals() const { return residuals_; }
  [[nodiscard]] double squares() const { return dot(residuals_, residuals_); }

  /// The squared errors with which each row is predicted from all the others.
  [[nodiscard]] double leave_one_out_squares() const {
    double sum = 0;
    for (std::size_t i = 0; i < residuals_.size(); ++i) {
      double unexplained = 1;
      for (std::size_t j = 0; j < size_; ++j)
        unexplained -= basis_[j][i] * basis_[j][i];
      const double error = residuals_[i] / std::max(unexplained, 1e-3);
      sum += error * error;
    }
    return sum;
  }

  [[nodiscard]] std::array<double, capacity> coefficients() const {
    std::array<double, capacity> x = projections_;
    for (std::size_t j = size_; j-- > 0;) {
      for (std::size_t later = j + 1; later < size_; ++later)
        x[j] -= triangle_[j][later] * x[later];
      x[j] /= triangle_[j][j];
    }
    return x;
  }

private:
  static double remove(const Column& direction, Column& column) {
    const double share = dot(direction, column);
    for (std::size_t i = 0; i < column.size(); ++i)
      column[i] -= share * direction[i];
    return share;
  }

  Column target_;
  Column residuals_;
  std::array<Column, capacity> basis_;
  std::array<std::array<double, capacity>, capacity> triangle_{};
  std::array<double, capacity> projections_{};
  std::size_t size_ = 0;
};

} // namespace pm
