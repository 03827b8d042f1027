/// The sources of candidates. Each adds what it finds to the scorer, and decides nothing.
#pragma once

#include "counts/search.hpp"

namespace pm {

/// Along one parameter: sums of powers, logarithms, exponentials and a process grid's terms.
void propose_powers(Scorer& scorer, const Decomposition& decomposition);

/// Rounded logarithms, and rounded fractions such as `floor(5*n/8)^3`.
void propose_roundings(Scorer& scorer, const Decomposition& decomposition);

/// The terms of the nearest simple formulas, rounded: too many to try beforehand.
void propose_rounded_guesses(Scorer& scorer);

/// Blocks of a process grid, such as `ceil(n/px)*ceil(n/py)`.
void propose_uneven_blocks(Scorer& scorer, const Decomposition& decomposition);

/// Along the ranks: the neighbours on a periodic grid, which stop growing once each axis has them.
void propose_neighbours(Scorer& scorer, const Decomposition& decomposition);

/// A rank's neighbours on a periodic grid, where it has at most `each` along an axis.
Expression neighbours_on(const ProcessGrid& grid, double each);

/// The terms that halos and faces on a grid give.
std::vector<Summand> grid_summands(const ProcessGrid& grid, const CountOptions& options);

/// The sums of all products of 0, 1, 2, ... of the values: the elementary symmetric polynomials.
std::vector<Expression> symmetric_sums(const std::vector<Expression>& values);

/// Over several parameters: products, and sums of products, of the formulas along each. True if
/// the counts are the product of their lines, so that those hold all there is to know.
bool propose_products(Scorer& scorer, const Search& search);

/// Counts that stop at a limit, or that the smallest runs do not follow.
void propose_limits(Scorer& scorer, const Search& search);

/// The nearest simple formulas.
void propose_approximations(Scorer& scorer);

/// The slope of each parameter on log-log axes, by regression; 0 where it cannot be told.
Column measured_slopes(const Design& design, const Column& values);

/// Sums of formulas that the program is known to have; `known` starts with the constant.
void propose_known(Scorer& scorer, const Dictionary& known);

} // namespace pm
