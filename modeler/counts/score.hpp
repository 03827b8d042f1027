#pragma once

#include "counts/counts.hpp"
#include "counts/dictionary.hpp"
#include "counts/options.hpp"

namespace pm {

/// Fits the summands that sources propose to some counts, scores them, and keeps the best.
class Scorer {
public:
  Scorer(Counts counts, const CountOptions& options);

  [[nodiscard]] const Counts& counts() const { return counts_; }
  [[nodiscard]] const Design& design() const { return *counts_.design; }
  [[nodiscard]] const CountOptions& options() const { return options_; }
  [[nodiscard]] const Shortlist& shortlist() const { return shortlist_; }
  /// How long the summands of a formula of so many terms may be, if it is to get on the list.
  [[nodiscard]] double room(std::size_t terms = 1) const;
  /// The lowest score that an approximation could have.
  [[nodiscard]] double least_approximate_score() const;
  /// Row weights of an approximation: errors are relative, and large runs count more.
  [[nodiscard]] const Column& trusted_weights() const { return trusted_weights_; }
  /// The relative error below which an approximation gains nothing.
  [[nodiscard]] double least_error() const { return least_error_; }

  void add(Candidate candidate) { shortlist_.add(std::move(candidate)); }

  /// The sum of multiples of the chosen summands that meets the counts, without those that it does
  /// not need. Nothing if there is none, or if no point is left to check it.
  [[nodiscard]] std::optional<Candidate> exact(const Dictionary& dictionary, const Indices& chosen,
                                               Source source) const;
  /// The same for all of the summands.
  [[nodiscard]] std::optional<Candidate> exact(const std::vector<Summand>& summands,
                                               Source source) const;
  /// Adds the exact sums of `size` summands, those with the first summands first, as far as the
  /// work allows.
  void add_subsets(const Dictionary& sorted, std::size_t size, Source source,
                   std::size_t most_work = 400);
  /// Adds the exact sum with no negative coefficient, which finds a sparse one among many.
  void add_positive_sum(const Dictionary& dictionary, Source source);
  /// Adds the nearest sum of the chosen summands. `unknowns` are those fitted before.
  void add_nearest(const Dictionary& dictionary, const Indices& chosen, Source source,
                   std::size_t unknowns = 0);

  /// Whether a formula of one or two terms meets the counts. On a few points so does always some
  /// staircase, which is no reason to doubt it, so sources of those keep quiet.
  [[nodiscard]] bool has_plain_formula() const;
  /// A value that only repeats checks no coefficient.
  [[nodiscard]] std::size_t distinct_values() const { return distinct_; }
  [[nodiscard]] bool meets(const Expression& formula) const;

private:
  [[nodiscard]] Indices needed(const Columns& columns, const Column& coefficients) const;
  [[nodiscard]] double length_of_coefficients(const Columns& columns, const Column& coefficients,
                                              double error) const;
  [[nodiscard]] double length_of_turn(const Expression& formula) const;
  [[nodiscard]] double length_of_residuals(double error) const;

  Counts counts_;
  const CountOptions& options_;
  Shortlist shortlist_;
  Column weights_;
  Column trusted_weights_;
  double least_error_ = 0;
  std::size_t distinct_ = 0;
};

/// Nats to state a positive number as a programmer would: 1/100 and 3/2 are short, 9/47 is long.
double length_as_fraction(double value);

} // namespace pm
