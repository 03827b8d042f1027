#pragma once

#include "classic/classic.hpp"
#include "classic/small_fit.hpp"

#include <unordered_set>

namespace pm {

/// One catalog entry for each axis, a byte each. 0 is the constant.
using TermCode = std::uint64_t;

/// A set of terms, and how well it explains the data. Lower scores are better.
struct Hypothesis {
  static constexpr std::size_t capacity = 5;

  std::array<TermCode, capacity> terms{};
  std::size_t size = 0;
  double score = 0;    ///< Negative log-probability, up to a constant.
  double penalty = 0;  ///< The part of the score that is for complexity.
  double variance = 0; ///< Of a weighted residual.
  double outlook = 0;  ///< Its value at twice the largest value of every parameter.
  bool is_expanded = false;

  [[nodiscard]] Hypothesis with(TermCode term) const;
  [[nodiscard]] Hypothesis without(std::size_t index) const;
};

struct SearchData {
  Column values;
  Column weights;
  double points = 0;           ///< How many values count, once outliers are weighted down.
  double least_variance = 0;   ///< Of a weighted residual. Fitting closer is chasing noise.
  double negative_penalty = 0; ///< For each negative term.
  bool is_signed = false;      ///< Whether the model may be negative.
  PowerOdds power_odds;
};

/// Best-first search of the performance model normal form. A step replaces one factor, adds a
/// term or drops one; hypotheses are scored by cross-validated error and by complexity.
class HypothesisSearch {
public:
  HypothesisSearch(const Design& design, SearchData data);

  /// Starts from sums and products of the factors that suit each axis's lines.
  void seed();
  void consider(Hypothesis hypothesis);
  /// Explores around the best hypotheses, keeping `breadth` factors from each scan of an axis.
  void expand(int steps, std::size_t breadth);

  /// The best `count` so far, best first. The constant is always a candidate.
  [[nodiscard]] std::vector<Hypothesis> best(std::size_t count) const;
  [[nodiscard]] std::vector<Monomial> shapes(const Hypothesis& hypothesis) const;

private:
  void write_column(TermCode term, Column& column) const;
  bool factorise(const Hypothesis& hypothesis, SmallFit& fit) const;
  [[nodiscard]] std::optional<double> sign_penalty(const Hypothesis& hypothesis) const;

  [[nodiscard]] double outlook(const Hypothesis& hypothesis) const;
  [[nodiscard]] double complexity(const Hypothesis& hypothesis) const;
  [[nodiscard]] double misfit_score(double variance, std::size_t terms) const;
  [[nodiscard]] std::vector<std::uint8_t> suitable_factors(const Axis& axis) const;
  void seed_polynomials(TermCode product);
  void scan(const Hypothesis& others, TermCode base, std::size_t axis, std::size_t breadth);
  void expand(const Hypothesis& hypothesis, std::size_t breadth, bool may_grow);

  const Design& design_;
  SearchData data_;
  SmallFit fit_;
  SmallFit others_fit_;
  std::size_t most_terms_;
  double spread_ = 1; ///< The variance that a constant leaves.
  /// For each number of terms, the factor on squared error that equals each entry's complexity.
  Columns handicaps_;
  std::vector<Hypothesis> pool_;
  std::unordered_set<std::uint64_t> seen_;
  Column base_, level_sums_, norms_, products_, projections_;
};

} // namespace pm
