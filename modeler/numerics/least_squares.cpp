#include "numerics/least_squares.hpp"

#include <Eigen/QR>

#include <algorithm>

namespace pm {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

Eigen::Map<const VectorXd> view(const Column& column) {
  return {column.data(), static_cast<Index>(column.size())};
}

Column to_column(const VectorXd& vector) {
  return {vector.data(), vector.data() + vector.size()};
}

/// The weighted problem with columns of length 1, since terms differ by many powers of ten.
struct ScaledProblem {
  MatrixXd matrix;
  VectorXd targets;
  VectorXd lengths;

  explicit ScaledProblem(const LinearProblem& problem)
      : matrix(problem.targets.size(), problem.columns.size()),
        targets(view(problem.targets).cwiseProduct(view(problem.weights))),
        lengths(problem.columns.size()) {
    for (Index j = 0; j < matrix.cols(); ++j) {
      matrix.col(j) = view(problem.columns[j]).cwiseProduct(view(problem.weights));
      const double length = matrix.col(j).norm();
      lengths[j] = length > 0 ? length : 1;
      matrix.col(j) /= lengths[j];
    }
  }

  [[nodiscard]] VectorXd residuals(const VectorXd& x) const {
    return targets - matrix.lazyProduct(x);
  }

  [[nodiscard]] LinearSolution solution(const VectorXd& x, Index rank) const {
    return {to_column(x.cwiseQuotient(lengths)), static_cast<std::size_t>(rank),
            residuals(x).cwiseAbs().maxCoeff()};
  }
};

class Factorisation {
public:
  explicit Factorisation(const MatrixXd& matrix) : qr_(matrix), columns_(matrix.cols()) {
    qr_.setThreshold(1e-12);
  }

  [[nodiscard]] Index rank() const { return qr_.rank(); }

  [[nodiscard]] VectorXd solve(const VectorXd& targets) const {
    const VectorXd rotated = qr_.householderQ().transpose() * targets;
    return from_rotated(rotated.head(rank()));
  }

  /// M with M * M^T = (A^T A)^-1, over the independent columns.
  [[nodiscard]] MatrixXd inverse_root() const {
    MatrixXd root(columns_, rank());
    for (Index j = 0; j < rank(); ++j)
      root.col(j) = from_rotated(VectorXd::Unit(rank(), j));
    return root;
  }

private:
  [[nodiscard]] VectorXd from_rotated(VectorXd rotated) const {
    const Index size = rotated.size();
    qr_.matrixR().topLeftCorner(size, size).triangularView<Eigen::Upper>().solveInPlace(rotated);
    VectorXd x = VectorXd::Zero(columns_);
    for (Index j = 0; j < size; ++j)
      x[qr_.colsPermutation().indices()[j]] = rotated[j];
    return x;
  }

  Eigen::ColPivHouseholderQR<MatrixXd> qr_;
  Index columns_;
};

VectorXd solve_on(const ScaledProblem& problem, const std::vector<bool>& is_free) {
  MatrixXd masked = problem.matrix;
  for (Index j = 0; j < masked.cols(); ++j)
    if (!is_free[j])
      masked.col(j).setZero();
  return Factorisation(masked).solve(problem.targets);
}

/// Moves x towards the optimum of the free columns, binding those that reach zero on the way.
void descend(const ScaledProblem& problem, std::vector<bool>& is_free, VectorXd& x) {
  while (true) {
    const VectorXd optimum = solve_on(problem, is_free);
    double step = 1;
    Index blocking = -1;
    for (Index j = 0; j < x.size(); ++j) {
      const double reach = x[j] > 0 ? x[j] / (x[j] - optimum[j]) : 0;
      if (is_free[j] && optimum[j] <= 0 && reach <= step) {
        step = reach;
        blocking = j;
      }
    }
    x = (x + step * (optimum - x)).cwiseMax(0);
    if (blocking < 0)
      return;
    x[blocking] = 0;
    is_free[blocking] = false;
  }
}

} // namespace

LinearSolution solve_least_squares(const LinearProblem& problem) {
  const ScaledProblem scaled(problem);
  const Factorisation factors(scaled.matrix);
  VectorXd x = factors.solve(scaled.targets);
  // One step of refinement brings an exact formula down to rounding error.
  x += factors.solve(scaled.residuals(x));
  return scaled.solution(x, factors.rank());
}

LinearSolution solve_non_negative(const LinearProblem& problem) {
  const ScaledProblem scaled(problem);
  const Index size = scaled.matrix.cols();
  VectorXd x = VectorXd::Zero(size);
  std::vector<bool> is_free(size);
  for (Index round = 0; round < 3 * size; ++round) {
    const VectorXd residuals = scaled.residuals(x);
    double steepest = 1e-14 * scaled.targets.norm();
    Index entering = -1;
    for (Index j = 0; j < size; ++j)
      if (const double slope = scaled.matrix.col(j).dot(residuals);
          !is_free[j] && slope > steepest) {
        steepest = slope;
        entering = j;
      }
    if (entering < 0)
      break;
    is_free[entering] = true;
    descend(scaled, is_free, x);
  }
  return scaled.solution(x, std::count(is_free.begin(), is_free.end(), true));
}

Columns unit_covariance(const LinearProblem& problem) {
  const ScaledProblem scaled(problem);
  const MatrixXd root = Factorisation(scaled.matrix).inverse_root();
  Columns covariance(root.rows(), Column(root.rows()));
  for (Index i = 0; i < root.rows(); ++i)
    for (Index j = 0; j < root.rows(); ++j)
      covariance[i][j] = root.row(i).dot(root.row(j)) / (scaled.lengths[i] * scaled.lengths[j]);
  return covariance;
}

Column leverages(const LinearProblem& problem) {
  const ScaledProblem scaled(problem);
  const MatrixXd basis = scaled.matrix.lazyProduct(Factorisation(scaled.matrix).inverse_root());
  return to_column(basis.rowwise().squaredNorm());
}

Column combine(const Columns& columns, const Column& coefficients) {
  Column sum(columns.front().size());
  for (std::size_t j = 0; j < columns.size(); ++j)
    for (std::size_t i = 0; i < sum.size(); ++i)
      sum[i] += coefficients[j] * columns[j][i];
  return sum;
}

std::size_t rank_of(const Columns& columns) {
  const Column ones(columns.front().size(), 1.0);
  return solve_least_squares({columns, ones, ones}).rank;
}

} // namespace pm
