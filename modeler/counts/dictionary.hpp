#pragma once

#include "classic/design.hpp"
#include "counts/candidate.hpp"

namespace pm {

/// Summands with their values at the points of a design.
struct Dictionary {
  std::vector<Summand> summands;
  Columns columns;

  /// Leaves out a summand that is undefined at some point, or zero at all.
  void add(Summand summand, Column column);
  void add(const Design& design, Summand summand);
  /// Puts the shortest first, and drops those that are multiples of a shorter one at these points.
  void sort();
  [[nodiscard]] std::size_t size() const { return summands.size(); }
};

/// A monomial, as long as the catalog says.
Summand summand_of(const Monomial& monomial);
Summand operator*(const Summand& a, const Summand& b);

/// The shortest products of one summand from each list, at most `limit` of them.
std::vector<Summand> products_of(const std::vector<std::vector<Summand>>& factors,
                                 std::size_t limit);

/// The catalog's factors of one parameter up to a length; 1 comes first.
std::vector<Summand> factors_of(std::size_t parameter, double longest);

} // namespace pm
