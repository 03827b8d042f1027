#include "counts/old/exact_fit.hpp"

#include "counts/old/subset_search.hpp"
#include "numerics/observations.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pm {
namespace {

/// Relative error up to which a formula meets a count: rounding error of doubles, no more.
constexpr double exact_tolerance = 2e-12;
/// Work that one subset search may take; about 10 ms.
constexpr double subset_budget = 4e6;

/// The simplest fraction in an interval, by continued fractions.
std::pair<double, double> simplest_fraction(double low, double high) {
  double numerator = 1;
  double denominator = 0;
  double previous_numerator = 0;
  double previous_denominator = 1;
  for (int depth = 0; depth < 40; ++depth) {
    const double whole = std::floor(low);
    const bool is_last = whole + 1 < high;
    const double digit = is_last ? whole + 1 : whole;
    previous_numerator = std::exchange(numerator, digit * numerator + previous_numerator);
    previous_denominator = std::exchange(denominator, digit * denominator + previous_denominator);
    if (is_last)
      break;
    low = 1 / (std::exchange(high, 1 / (low - whole)) - whole);
  }
  return {numerator, denominator};
}

/// The length of a whole number as a programmer would see it: round ones are short.
double length_of(double whole) {
  double length = 0;
  for (const double radix : {10.0, 2.0})
    while (whole > 0 && std::fmod(whole, radix) == 0) {
      whole /= radix;
      length += 0.3;
    }
  return length + std::log(whole);
}

bool has_few_digits(double coefficient) {
  const double size = std::abs(coefficient);
  const double digits = size / std::pow(10, std::floor(std::log10(size)) - 2);
  return size == std::round(size) || std::abs(digits - std::round(digits)) < 1e-6;
}

/// A formula that merely passes through the points has terms that cancel, with odd coefficients.
/// One that a program follows has positive terms, or short coefficients, or simple ratios.
bool looks_interpolated(const ExactForm& form) {
  const Column& coefficients = form.coefficients;
  if (*std::min_element(coefficients.begin(), coefficients.end()) > 0)
    return false;
  bool rises = false;
  bool falls = false;
  double ratio_length = 0;
  for (std::size_t j = 0; j < coefficients.size(); ++j) {
    for (const Factor factor : form.atoms[j].plain.terms().back().shape.factors) {
      rises = rises || factor.sixtieths > 0;
      falls = falls || factor.sixtieths < 0;
    }
    ratio_length += length_as_fraction(std::abs(coefficients[j] / coefficients.back()));
  }
  const bool are_short = std::all_of(coefficients.begin(), coefficients.end(), has_few_digits);
  const bool have_simple_ratios = ratio_length <= 3 * static_cast<double>(coefficients.size() - 1);
  return !have_simple_ratios && (!are_short || (rises && falls));
}

} // namespace

double common_divisor(double a, double b, double tolerance) {
  a = std::abs(a);
  b = std::abs(b);
  while (b > tolerance)
    a = std::exchange(b, std::abs(std::remainder(a, b)));
  return a;
}

double simplest_between(double low, double high) {
  const auto [numerator, denominator] = simplest_fraction(low, high);
  return numerator / denominator;
}

double length_as_fraction(double value) {
  const auto [numerator, denominator] = simplest_fraction(value * (1 - 1e-8), value * (1 + 1e-8));
  return length_of(numerator) + length_of(denominator);
}

double snapped(double coefficient) {
  const double size = std::abs(coefficient);
  if (size >= 0.5 && std::abs(size - std::round(size)) <= 1e-6 * size)
    return std::round(coefficient);
  if (!(size > 1e-9))
    return coefficient;
  const auto [numerator, denominator] = simplest_fraction(size * (1 - 1e-8), size * (1 + 1e-8));
  return numerator * denominator < 1e7 ? std::copysign(numerator / denominator, coefficient)
                                       : coefficient;
}

void sort_by_complexity(ExactForms& forms) {
  std::stable_sort(forms.begin(), forms.end(), [](const ExactForm& a, const ExactForm& b) {
    return a.complexity() < b.complexity();
  });
}

void Dictionary::add(const Design& design, Atom atom) {
  Column column = design.column(atom);
  if (!std::all_of(column.begin(), column.end(), [](double v) { return std::isfinite(v); }))
    return;
  atoms.push_back(std::move(atom));
  columns.push_back(std::move(column));
}

ExactFitter::ExactFitter(const Design& design, Column counts)
    : design_(design), counts_(std::move(counts)), weights_(relative_weights(counts_)) {
  const auto [least, most] = std::minmax_element(counts_.begin(), counts_.end());
  are_whole_ = std::all_of(counts_.begin(), counts_.end(),
                           [](double count) { return count == std::round(count); });
  for (const double count : counts_)
    quantum_ = common_divisor(quantum_, count - *least, are_whole_ ? 0 : 1e-10 * (*most - *least));
  steps_ = quantum_ > 0 ? (*most - *least) / quantum_ : 0;
}

bool ExactFitter::meets(const ExactForm& form) const {
  for (std::size_t i = 0; i < counts_.size(); ++i)
    if (!(std::abs(form(design_.points()[i]) - counts_[i]) * weights_[i] <= exact_tolerance))
      return false;
  return true;
}

/// Small whole numbers lie on a cubic by chance. The spare points must outweigh the freedom.
bool ExactFitter::could_be_luck(const ExactForm& form) const {
  const auto terms = static_cast<double>(form.atoms.size());
  const double spare = static_cast<double>(counts_.size()) - terms;
  double freedom = 2.5 * std::max(terms - 2, 0.0);
  for (const Atom& atom : form.atoms)
    freedom += atom.complexity / 2;
  // Counts with all of a double's digits do not lie on a formula by chance.
  const bool are_coarse = steps_ < 1e8 || are_whole_;
  return spare < 1 || spare * std::log1p(steps_) < freedom ||
         (are_coarse && terms > 2 && spare <= 2 && looks_interpolated(form));
}

std::optional<ExactForm> ExactFitter::fit_chosen(const Dictionary& dictionary,
                                                 const Indices& chosen) const {
  ExactForm form;
  Columns columns;
  for (const std::uint32_t j : chosen) {
    form.atoms.push_back(dictionary.atoms[j]);
    columns.push_back(dictionary.columns[j]);
  }
  const LinearProblem problem{columns, counts_, weights_};
  const LinearSolution solution = solve_least_squares(problem);
  if (!(solution.largest_residual <= exact_tolerance) || solution.rank < chosen.size())
    return std::nullopt;
  for (const double coefficient : solution.coefficients)
    form.coefficients.push_back(snapped(coefficient));
  if (!meets(form))
    form.coefficients = solution.coefficients;
  if (could_be_luck(form))
    return std::nullopt;
  // Along a line, any spare point checks all terms. Elsewhere a term may hang on one point.
  form.is_checked = design_.axes().size() == 1;
  if (!form.is_checked) {
    const Column leverage = leverages({columns, counts_, weights_});
    form.is_checked = *std::max_element(leverage.begin(), leverage.end()) < 1 - 1e-12;
  }
  return form;
}

std::optional<ExactForm> ExactFitter::prune(const Dictionary& dictionary,
                                            const LinearSolution& solution) const {
  if (!(solution.largest_residual <= 100 * exact_tolerance))
    return std::nullopt;
  for (const double negligible : {1e-3, 1e-6, 1e-9, 1e-12}) {
    Indices needed;
    for (std::uint32_t j = 0; j < dictionary.atoms.size(); ++j) {
      double share = 0;
      for (std::size_t i = 0; i < counts_.size(); ++i)
        share = std::max(share, std::abs(dictionary.columns[j][i]) * weights_[i]);
      if (share * std::abs(solution.coefficients[j]) > negligible)
        needed.push_back(j);
    }
    if (auto form = needed.empty() ? std::nullopt : fit_chosen(dictionary, needed))
      return form;
  }
  return std::nullopt;
}

std::optional<ExactForm> ExactFitter::fit(const Dictionary& dictionary) const {
  if (dictionary.atoms.empty() || dictionary.atoms.size() > counts_.size())
    return std::nullopt;
  const LinearSolution solution = solve_least_squares({dictionary.columns, counts_, weights_});
  return solution.rank < dictionary.atoms.size() ? std::nullopt : prune(dictionary, solution);
}

std::optional<ExactForm> ExactFitter::fit_positive(const Dictionary& dictionary) const {
  return prune(dictionary, solve_non_negative({dictionary.columns, counts_, weights_}));
}

ExactForms ExactFitter::fit_subsets(const Dictionary& dictionary, std::size_t forced,
                                    std::size_t free) const {
  if (forced + free >= counts_.size() || forced + free > dictionary.atoms.size())
    return {};
  Columns columns = dictionary.columns;
  Column target = counts_;
  for (std::size_t i = 0; i < target.size(); ++i) {
    target[i] *= weights_[i];
    for (Column& column : columns)
      column[i] *= weights_[i];
  }
  double budget = subset_budget;
  ExactForms forms;
  for (const Indices& chosen :
       spanning_subsets(std::move(columns), std::move(target), forced, free, budget))
    if (auto form = fit_chosen(dictionary, chosen))
      forms.push_back(*std::move(form));
  sort_by_complexity(forms);
  return forms;
}

} // namespace pm
