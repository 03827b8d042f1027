// The one score of all candidates: minimum description length, in its two-part form (Rissanen).
//
//   score = nats to state the summands + their coefficients + the counts, given the formula
//
// A formula that meets the counts leaves nothing of them to state. One that is off by a share s
// leaves log(1 + s * steps) at each point, which is little for the count 3 and much for 3,000,001.
// So large counts confirm a long formula, and small ones do not. The overall scale is free, since
// every candidate needs it alike.

#include "counts/score.hpp"

#include "core/fraction.hpp"
#include "counts/subset_search.hpp"
#include "numerics/observations.hpp"

#include <algorithm>
#include <numeric>

namespace pm {
namespace {

/// Relative error up to which a formula meets a count: rounding error of doubles, no more.
constexpr double exact_tolerance = 2e-12;
/// sqrt(2 pi e): a normal error is as hard to state as a uniform one of this many deviations.
constexpr double normal_width = 4.1327;

/// Trailing zeros, decimal or binary, take a third of a nat each.
double length_of_whole(double whole) {
  double length = 0;
  for (const double radix : {10.0, 2.0})
    while (whole > 0 && std::fmod(whole, radix) == 0) {
      whole /= radix;
      length += 1.0 / 3;
    }
  return length + std::log(whole);
}

Columns columns_of(const Dictionary& dictionary, const Indices& chosen) {
  Columns columns;
  for (const std::uint32_t j : chosen)
    columns.push_back(dictionary.columns[j]);
  return columns;
}

Candidate combination(const Dictionary& dictionary, const Indices& chosen,
                      const Column& coefficients, Source source) {
  Candidate candidate{{}, source};
  std::vector<Expression> parts;
  for (std::size_t j = 0; j < chosen.size(); ++j) {
    candidate.summands.push_back(dictionary.summands[chosen[j]]);
    parts.push_back(candidate.summands.back().formula * coefficients[j]);
  }
  candidate.formula = sum_of(parts);
  return candidate;
}

double length_of(const Dictionary& dictionary, const Indices& chosen, double term) {
  double length = 0;
  for (const std::uint32_t j : chosen)
    length += term + dictionary.summands[j].length;
  return length;
}

/// The deviance residual of a gamma distribution: the relative error, while that is small.
double deviance(double count, double fitted, double weight) {
  if (count <= 0)
    return (fitted - count) * weight;
  constexpr double least_share = 1e-4;
  const double ratio = count / std::max(fitted, least_share * count);
  const double gap = ratio - 1;
  return std::abs(gap) < 1e-4 ? gap : std::sqrt(2 * (gap - std::log(ratio)));
}

/// The largest run has 1, and no run less than a tenth.
Column trust_in(const Design& design, double recency) {
  Column trust(design.size(), 1.0);
  for (const Axis& axis : design.axes())
    for (std::size_t i = 0; i < trust.size() && axis.levels.front() > 0; ++i)
      trust[i] *= std::pow(axis.levels[axis.level_of[i]] / axis.levels.back(), recency);
  const double most = *std::max_element(trust.begin(), trust.end());
  for (double& each : trust)
    each = std::max(each / most, 0.1);
  return trust;
}

} // namespace

double length_as_fraction(double value) {
  // A divisor may be large, and yet short for its zeros.
  if (value > 0 && value < 1 && is_whole_number(1 / value))
    return length_of_whole(std::round(1 / value));
  const auto fraction = as_short_fraction(value, 1e-9);
  return fraction ? length_of_whole(fraction->numerator) + length_of_whole(fraction->denominator)
                  : HUGE_VAL;
}

Scorer::Scorer(Counts counts, const CountOptions& options)
    : counts_(std::move(counts)), options_(options), shortlist_(options.window),
      weights_(relative_weights(counts_.values)),
      trusted_weights_(design().shared([&] { return trust_in(design(), options.recency); })) {
  for (std::size_t i = 0; i < weights_.size(); ++i)
    trusted_weights_[i] *= weights_[i];
  const auto [least, most] = std::minmax_element(counts_.values.begin(), counts_.values.end());
  const double spread = (*most - *least) / std::max(std::abs(*most), std::abs(*least));
  Column sorted = counts_.values;
  std::sort(sorted.begin(), sorted.end());
  distinct_ =
      std::unique(sorted.begin(), sorted.end(),
                  [](double a, double b) { return b - a <= exact_tolerance * std::abs(b); }) -
      sorted.begin();
  least_error_ = std::max(options.least_error * spread, exact_tolerance);
}

double Scorer::room(std::size_t terms) const {
  return shortlist_.bound() - options_.term * static_cast<double>(terms);
}

double Scorer::least_approximate_score() const {
  return options_.irregularity + options_.guess_weight * options_.term +
         length_of_residuals(least_error_);
}

/// One value is not stated, since the scale is free.
double Scorer::length_of_residuals(double error) const {
  double length = 0;
  double distinct = 0;
  double repeats = 0;
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    const double own = std::log1p(normal_width * error * std::max(counts_.steps[i], 1.0) *
                                  weights_[i] / trusted_weights_[i]);
    // A value that repeats is stated as the same again.
    if (i > 0 &&
        std::abs(counts_.values[i] - counts_.values[i - 1]) * weights_[i] < exact_tolerance) {
      repeats += std::min(own, options_.operation);
    } else {
      length += own;
      ++distinct;
    }
  }
  return length * (1 - 1 / distinct) + repeats;
}

/// Each but the largest is stated to the precision that matters, or as a short multiple of that
/// one. A minus sign takes a bit: counts are sums, and only a curve forced through them alternates.
double Scorer::length_of_coefficients(const Columns& columns, const Column& coefficients,
                                      double error) const {
  Column sizes(columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j)
    for (std::size_t i = 0; i < counts_.size(); ++i)
      sizes[j] = std::max(
          sizes[j], std::abs(coefficients[j] * columns[j][i]) *
                        (error > 0 ? trusted_weights_[i] / error : weights_[i] * counts_.steps[i]));
  const std::size_t largest = std::max_element(sizes.begin(), sizes.end()) - sizes.begin();
  double length = 0;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const double ratio = coefficients[j] / coefficients[largest];
    if (j != largest)
      length += std::min(std::log1p(sizes[j]),
                         error > 0 ? HUGE_VAL : length_as_fraction(std::abs(ratio)));
    if (ratio < 0)
      length += std::log(2.0);
  }
  return length;
}

Indices Scorer::needed(const Columns& columns, const Column& coefficients) const {
  Indices kept;
  for (std::uint32_t j = 0; j < columns.size(); ++j)
    for (std::size_t i = 0; i < counts_.size(); ++i)
      // Less than a thousandth of a step is what solving leaves of a term that is not there.
      if (std::abs(coefficients[j] * columns[j][i]) * weights_[i] >
          std::clamp(1e-3 / std::max(counts_.steps[i], 1.0), 1e-10, 1e-7)) {
        kept.push_back(j);
        break;
      }
  return kept;
}

/// Counts that rise do not fall below zero further on, as a polynomial through them may.
double Scorer::length_of_turn(const Expression& formula) const {
  Point far = design().range().high;
  for (const Axis& axis : design().axes())
    far[axis.parameter] *= 1000;
  const bool rises = counts_.values.back() > std::max(counts_.values.front(), 0.0);
  return rises && formula(far) < 0 ? options_.irregularity : 0;
}

bool Scorer::has_plain_formula() const {
  const std::vector<Candidate>& found = shortlist_.candidates();
  return !found.empty() && found[0].meets && found[0].source != Source::rounding &&
         found[0].summands.size() <= 2 && !found[0].formula.has(Expression::Kind::grid);
}

bool Scorer::meets(const Expression& formula) const {
  for (std::size_t i = 0; i < counts_.size(); ++i)
    if (!(std::abs(formula(design().points()[i]) - counts_.values[i]) * weights_[i] <=
          exact_tolerance))
      return false;
  return true;
}

std::optional<Candidate> Scorer::exact(const Dictionary& dictionary, const Indices& chosen,
                                       Source source) const {
  if (chosen.empty() || chosen.size() > counts_.size())
    return std::nullopt;
  const Columns columns = columns_of(dictionary, chosen);
  const LinearProblem problem{columns, counts_.values, weights_};
  const LinearSolution solution = solve_least_squares(problem);
  if (!(solution.largest_residual <= 100 * exact_tolerance) || solution.rank < chosen.size())
    return std::nullopt;
  if (const Indices kept = needed(columns, solution.coefficients); kept.size() < chosen.size()) {
    Indices fewer;
    for (const std::uint32_t j : kept)
      fewer.push_back(chosen[j]);
    if (auto candidate = exact(dictionary, fewer, source))
      return candidate;
  }
  if (!(solution.largest_residual <= exact_tolerance) ||
      chosen.size() >= std::max<std::size_t>(distinct_, 2))
    return std::nullopt;
  Candidate candidate = combination(dictionary, chosen, solution.coefficients, source);
  candidate.score = length_of(dictionary, chosen, options_.term) +
                    length_of_coefficients(columns, solution.coefficients, 0) +
                    length_of_turn(candidate.formula);
  // Along a line, any spare point checks all terms. Elsewhere a term may hang on one point.
  const Column leverage = design().axes().size() > 1 ? leverages(problem) : Column{0};
  candidate.is_checked = *std::max_element(leverage.begin(), leverage.end()) < 1 - 1e-12;
  return candidate;
}

std::optional<Candidate> Scorer::exact(const std::vector<Summand>& summands, Source source) const {
  Dictionary dictionary;
  for (const Summand& summand : summands)
    dictionary.add(design(), summand);
  Indices all(dictionary.size());
  std::iota(all.begin(), all.end(), 0);
  return exact(dictionary, all, source);
}

void Scorer::add_subsets(const Dictionary& sorted, std::size_t size, Source source,
                         std::size_t most_work) {
  // Among thousands of longer sums, one spare value is too weak a check.
  if (size + (size > 2 ? 2 : 1) > distinct_ || size > sorted.size() || !(room(size) > 0))
    return;
  Column lengths;
  lengths.reserve(sorted.size());
  for (const Summand& summand : sorted.summands)
    lengths.push_back(summand.length);
  for (Indices chosen : spanning_subsets(
           {sorted.columns, lengths, counts_.values, weights_, size, room(size), most_work})) {
    std::optional<Candidate> candidate = exact(sorted, chosen, source);
    // The search cannot see a constant of 1 beside counts of 1e11.
    if (!candidate && chosen.front() != 0) {
      chosen.insert(chosen.begin(), 0);
      candidate = exact(sorted, chosen, source);
    }
    if (candidate)
      add(*std::move(candidate));
  }
}

void Scorer::add_positive_sum(const Dictionary& dictionary, Source source) {
  const LinearSolution solution =
      solve_non_negative({dictionary.columns, counts_.values, weights_});
  if (auto candidate = exact(dictionary, needed(dictionary.columns, solution.coefficients), source))
    add(*std::move(candidate));
}

void Scorer::add_nearest(const Dictionary& dictionary, const Indices& chosen, Source source,
                         std::size_t unknowns) {
  const double spare = static_cast<double>(counts_.size()) - static_cast<double>(chosen.size()) -
                       static_cast<double>(unknowns);
  const double length =
      options_.irregularity + options_.guess_weight * length_of(dictionary, chosen, options_.term);
  if (spare < 1 || length >= shortlist_.bound())
    return;
  const Columns columns = columns_of(dictionary, chosen);
  LinearSolution solution = solve_least_squares({columns, counts_.values, trusted_weights_});
  // These weights are lighter, so what meets the counts under them may yet be no exact formula.
  if (solution.rank < chosen.size() || std::isnan(solution.largest_residual) ||
      (solution.largest_residual <= exact_tolerance &&
       (chosen.size() >= distinct_ || exact(dictionary, chosen, source))))
    return;
  // Errors relative to the counts favour the low ones, which would turn the scatter of few ranks
  // into growth. So they are made relative to the formula, as in a gamma regression.
  Column residuals = combine(columns, solution.coefficients);
  if (solution.largest_residual > options_.no_formula) {
    Column weights = trusted_weights_;
    for (std::size_t i = 0; i < weights.size(); ++i)
      if (counts_.values[i] > 0 && residuals[i] > 0)
        weights[i] *= counts_.values[i] / residuals[i];
    solution = solve_least_squares({columns, counts_.values, weights});
    residuals = combine(columns, solution.coefficients);
  }
  for (std::size_t i = 0; i < residuals.size(); ++i)
    residuals[i] =
        deviance(counts_.values[i], residuals[i], weights_[i]) * trusted_weights_[i] / weights_[i];
  const double error = std::sqrt(dot(residuals, residuals) / spare);
  const double assumed = std::hypot(error, least_error_);
  const double score = length + length_of_coefficients(columns, solution.coefficients, assumed) +
                       static_cast<double>(unknowns) * std::log1p(1 / assumed) +
                       length_of_residuals(assumed);
  if (!(score < shortlist_.bound()))
    return;
  Candidate candidate = combination(dictionary, chosen, solution.coefficients, source);
  candidate.score = score + length_of_turn(candidate.formula);
  candidate.error = error;
  candidate.meets = false;
  add(std::move(candidate));
}

} // namespace pm
