#pragma once

#include "numerics/statistics.hpp"

namespace pm {

/// The columns of a matrix.
using Columns = std::vector<Column>;

/// Minimise the sum over i of (weights[i] * (targets[i] - row i of columns * x))^2.
struct LinearProblem {
  const Columns& columns;
  const Column& targets;
  const Column& weights;
};

struct LinearSolution {
  Column coefficients; ///< Zero for the columns that depend on others.
  std::size_t rank = 0;
  double largest_residual = 0; ///< Weighted.
};

LinearSolution solve_least_squares(const LinearProblem& problem);

/// The same with no coefficient below zero, by Lawson and Hanson's active set method.
LinearSolution solve_non_negative(const LinearProblem& problem);

/// How many of the columns are independent. There must be at least one.
std::size_t rank_of(const Columns& columns);

/// The coefficients' covariance if the weighted residuals had variance 1.
Columns unit_covariance(const LinearProblem& problem);

/// How much each row decides its own fitted value. At 1, no other row checks it.
Column leverages(const LinearProblem& problem);

Column combine(const Columns& columns, const Column& coefficients);

} // namespace pm
