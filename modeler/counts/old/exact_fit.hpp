#pragma once

#include "classic/design.hpp"
#include "counts/old/atom.hpp"

namespace pm {

/// Atoms with their values at the points of a design. Those undefined there are left out.
struct Dictionary {
  std::vector<Atom> atoms;
  Columns columns;

  void add(const Design& design, Atom atom);
};

/// Fits given atoms to one series of counts, and accepts only what meets them exactly.
class ExactFitter {
public:
  ExactFitter(const Design& design, Column counts);

  [[nodiscard]] const Design& design() const { return design_; }
  [[nodiscard]] const Column& counts() const { return counts_; }
  /// The largest step of which all differences between the counts are multiples.
  [[nodiscard]] double quantum() const { return quantum_; }

  [[nodiscard]] bool meets(const ExactForm& form) const;

  /// The form made of these atoms, without those that it does not need.
  [[nodiscard]] std::optional<ExactForm> fit(const Dictionary& dictionary) const;
  /// The same with no negative coefficient, which finds a sparse form among many atoms.
  [[nodiscard]] std::optional<ExactForm> fit_positive(const Dictionary& dictionary) const;

  /// The forms made of the dictionary's first `forced` atoms and `free` more, simplest first.
  [[nodiscard]] ExactForms fit_subsets(const Dictionary& dictionary, std::size_t forced,
                                       std::size_t free) const;

private:
  [[nodiscard]] std::optional<ExactForm> prune(const Dictionary& dictionary,
                                               const LinearSolution& solution) const;
  [[nodiscard]] std::optional<ExactForm> fit_chosen(const Dictionary& dictionary,
                                                    const Indices& chosen) const;
  [[nodiscard]] bool could_be_luck(const ExactForm& form) const;

  const Design& design_;
  Column counts_;
  Column weights_;
  bool are_whole_ = false;
  double quantum_ = 0;
  double steps_ = 0; ///< The counts' range in quanta.
};

/// The largest number of which both are whole multiples, up to `tolerance`.
double common_divisor(double a, double b, double tolerance);

/// The fraction with the smallest denominator strictly between two positive numbers.
double simplest_between(double low, double high);

/// How odd a positive number looks to a programmer: 1/100 and 3/2 are short, 9/47 is long.
double length_as_fraction(double value);

/// The simple fraction that a fitted coefficient stands for, or the coefficient itself.
double snapped(double coefficient);

void sort_by_complexity(ExactForms& forms);

} // namespace pm
