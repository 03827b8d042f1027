#include "counts/old/exact_line.hpp"

#include "classic/catalog.hpp"
#include "counts/old/rounding.hpp"

#include <cmath>

namespace pm {
namespace {

constexpr int highest_power = 6;
constexpr int lowest_power = -3;
constexpr double everyday_complexity = 1.25;
constexpr double common_complexity = 2.55;

/// The catalog up to a complexity; the constant comes first.
Dictionary catalog_up_to(const Design& design, double most_complex) {
  Dictionary dictionary;
  for (const CatalogEntry& entry : catalog())
    if (entry.complexity <= most_complex)
      dictionary.add(design, Atom::of(Monomial::of(design.axes().front().parameter, entry.factor)));
  return dictionary;
}

ExactForms find_one_term(const ExactFitter& fitter, const Dictionary& dictionary) {
  ExactForms forms = fitter.fit_subsets(dictionary, 0, 1);
  return forms.empty() ? fitter.fit_subsets(dictionary, 1, 1) : forms;
}

/// c * (x + a)^k has two unknowns however many terms it expands to. x may be a root, as the
/// side of a cube of cells or of ranks is.
ExactForms find_shifted_power(const ExactFitter& fitter) {
  const Design& design = fitter.design();
  const std::size_t parameter = design.axes().front().parameter;
  const std::size_t last = design.size() - 1;
  ExactForms forms;
  for (const int root : {1, 2, 3}) {
    const Monomial side = Monomial::of(parameter, Factor::of(1, root));
    const double x0 = side(design.points()[last - 1]);
    const double x1 = side(design.points()[last]);
    for (int power = 2; power <= highest_power && design.size() > 2; ++power) {
      const double ratio = std::pow(fitter.counts()[last] / fitter.counts()[last - 1], 1.0 / power);
      const double shift = (x1 - ratio * x0) / (ratio - 1);
      if (!(std::abs(shift - std::round(shift)) < 1e-5) || std::round(shift) == 0)
        continue;
      Atom atom{NormalForm(1), {}, complexity_of(Factor::of(power, root)) + 2};
      for (int i = 0; i < power; ++i)
        atom.plain = atom.plain * (NormalForm(1, side) + NormalForm(std::round(shift)));
      Dictionary single;
      single.add(design, atom);
      if (auto form = fitter.fit(single))
        forms.push_back(*std::move(form));
    }
  }
  return forms;
}

/// Runs of consecutive powers of x or of a root of x, with one point left over to check them.
std::vector<Dictionary> ladders_of(const Design& design, int root) {
  const int length = std::min(static_cast<int>(design.size()) - 1, highest_power + 1);
  std::vector<Dictionary> ladders;
  for (int lowest = lowest_power; lowest <= 3; ++lowest) {
    Dictionary& ladder = ladders.emplace_back();
    for (int power = lowest; power < lowest + length && power <= highest_power * root; ++power)
      ladder.add(design,
                 Atom::of(Monomial::of(design.axes().front().parameter, Factor::of(power, root))));
  }
  return ladders;
}

/// Polynomials in x, its square root or its cube root.
ExactForms find_polynomial(const ExactFitter& fitter) {
  const Design& design = fitter.design();
  const auto& by_root = design.shared([&] {
    return std::array{ladders_of(design, 1), ladders_of(design, 2), ladders_of(design, 3)};
  });
  ExactForms forms;
  for (std::size_t root = 0; root < by_root.size() && forms.empty(); ++root)
    for (const Dictionary& ladder : by_root[root])
      if (auto form = fitter.fit(ladder))
        forms.push_back(*std::move(form));
  return forms;
}

ExactForms find_common_terms(const ExactFitter& fitter, const Dictionary& common) {
  ExactForms forms = fitter.fit_subsets(common, 0, 2);
  if (forms.empty())
    forms = find_shifted_power(fitter);
  return forms.empty() ? fitter.fit_subsets(common, 1, 2) : forms;
}

ExactForms find_rare_terms(const ExactFitter& fitter, const Dictionary& all,
                           const Dictionary& common) {
  ExactForms forms = fitter.fit_subsets(all, 0, 2);
  // One spare point is too weak a check on thousands of exotic candidates.
  if (forms.empty() && fitter.design().size() > 4)
    forms = fitter.fit_subsets(all, 1, 2);
  if (forms.empty())
    forms = fitter.fit_subsets(common, 0, 3);
  for (std::size_t more = 3; more <= 4 && forms.empty(); ++more)
    forms = fitter.fit_subsets(common, 1, more);
  return forms;
}

} // namespace

ExactForms recover_line(const ExactFitter& fitter) {
  const Design& design = fitter.design();
  const Dictionary& everyday =
      design.shared([&] { return catalog_up_to(design, everyday_complexity); });
  if (ExactForms forms = find_one_term(fitter, everyday); !forms.empty())
    return forms;

  const Dictionary& all = design.shared([&] { return catalog_up_to(design, HUGE_VAL); });
  const Dictionary& common =
      design.shared([&] { return catalog_up_to(design, common_complexity); });
  ExactForms forms = find_one_term(fitter, all);
  // One rounded term goes before several exact ones, which small counts can meet by chance.
  if (forms.empty())
    forms = find_rounded_function(fitter);
  if (forms.empty())
    forms = find_common_terms(fitter, common);
  if (!forms.empty())
    return forms;
  forms = find_rounded_fraction(fitter, all);
  for (ExactForm& polynomial : find_polynomial(fitter))
    forms.push_back(std::move(polynomial));
  sort_by_complexity(forms);
  if (forms.empty())
    forms = find_rounded_with_constant(fitter);
  return forms.empty() ? find_rare_terms(fitter, all, common) : forms;
}

} // namespace pm
