#include "counts/old/exact_search.hpp"

#include "counts/old/exact_line.hpp"
#include "counts/old/rounding.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

constexpr std::size_t most_products = 700;
constexpr std::size_t most_terms = 8;

bool nearly_equal(double a, double b) {
  return std::abs(a - b) <= 1e-13 * std::abs(a);
}

bool is_flat(const Column& counts, const Indices& line) {
  return std::all_of(line.begin(), line.end(),
                     [&](std::uint32_t i) { return nearly_equal(counts[i], counts[line[0]]); });
}

bool is_idle(const Axis& axis, const Column& counts) {
  // Lines of zeros show nothing: they stay zero under any factor.
  const auto is_telling = [&](const Indices& line) { return counts[line.front()] != 0; };
  return std::any_of(axis.lines.begin(), axis.lines.end(), is_telling) &&
         std::all_of(axis.lines.begin(), axis.lines.end(),
                     [&](const Indices& line) { return is_flat(counts, line); });
}

bool has_telling_line(const Axis& axis, const Column& counts) {
  constexpr std::size_t long_line = 4;
  return std::any_of(axis.lines.begin(), axis.lines.end(), [&](const Indices& line) {
    return line.size() >= long_line && !is_flat(counts, line);
  });
}

/// The counts along one line of one axis.
struct LineForm {
  const Indices* line;
  ExactForms forms;
};

/// Forms along the first, the last and the middle of the axis's longest lines.
std::vector<LineForm> recover_lines(const ExactFitter& fitter, const Axis& axis, std::size_t most) {
  std::vector<const Indices*> lines;
  for (const Indices& line : axis.lines)
    if (!is_flat(fitter.counts(), line) && (lines.empty() || line.size() == lines[0]->size()))
      lines.push_back(&line);
  if (lines.size() > 3)
    lines = {lines.front(), lines.back(), lines[lines.size() / 2]};
  lines.resize(std::min(lines.size(), most));
  std::vector<LineForm> found;
  for (const Indices* line : lines)
    if (ExactForms forms =
            recover_line(ExactFitter(fitter.design().subset(*line), pick(fitter.counts(), *line)));
        !forms.empty())
      found.push_back({line, std::move(forms)});
  return found;
}

ExactForm product_of(const ExactForm& a, const ExactForm& b) {
  ExactForm product;
  for (std::size_t i = 0; i < a.atoms.size(); ++i)
    for (std::size_t j = 0; j < b.atoms.size(); ++j) {
      product.atoms.push_back(a.atoms[i] * b.atoms[j]);
      product.coefficients.push_back(a.coefficients[i] * b.coefficients[j]);
    }
  return product;
}

/// The product of one form for each axis, as a nest of loops gives.
std::optional<ExactForm> as_product(const ExactFitter& fitter,
                                    const std::vector<const ExactForm*>& factors) {
  ExactForm form{{Atom{}}, {1}};
  for (const ExactForm* factor : factors)
    form = product_of(form, *factor);
  const Column& counts = fitter.counts();
  const std::size_t largest = std::max_element(counts.begin(), counts.end()) - counts.begin();
  const double scale = counts[largest] / form(fitter.design().points()[largest]);
  for (double& coefficient : form.coefficients)
    coefficient *= scale;
  if (!fitter.meets(form))
    return std::nullopt;
  form.is_checked = true;
  ExactForm tidy = form;
  std::transform(form.coefficients.begin(), form.coefficients.end(), tidy.coefficients.begin(),
                 snapped);
  return fitter.meets(tidy) ? tidy : form;
}

/// The product of each line's likeliest form, then those with one line's rivals instead.
ExactForms find_products(const ExactFitter& fitter, const std::vector<LineForm>& lines) {
  std::vector<const ExactForm*> likeliest;
  likeliest.reserve(lines.size());
  for (const LineForm& line : lines)
    likeliest.push_back(&line.forms.front());
  ExactForms forms;
  for (std::size_t axis = 0; axis < lines.size(); ++axis)
    for (std::size_t rival = axis == 0 ? 0 : 1; rival < lines[axis].forms.size(); ++rival) {
      std::vector<const ExactForm*> factors = likeliest;
      factors[axis] = &lines[axis].forms[rival];
      if (auto form = as_product(fitter, factors))
        forms.push_back(*std::move(form));
    }
  return forms;
}

/// The constant and every atom that some line of the axis needs.
std::vector<Atom> atoms_of(const std::vector<LineForm>& lines, const Axis& axis) {
  std::vector<Atom> atoms{Atom{}};
  const auto add = [&](const Atom& atom) {
    if (std::find(atoms.begin(), atoms.end(), atom) == atoms.end())
      atoms.push_back(atom);
  };
  for (const LineForm& line : lines)
    for (const Atom& atom : line.forms.front().atoms)
      if (atom.roundings.empty())
        for (const Term& term : atom.plain.terms())
          add(Atom::of(term.shape));
      else
        add(atom);
  if (lines.empty())
    for (const Factor guess : {Factor::of(1), Factor::of(2), Factor::of(0, 1, 1), Factor::of(-1),
                               Factor::of(3), Factor::of(1, 1, 1)})
      add(Atom::of(Monomial::of(axis.parameter, guess)));
  return atoms;
}

Dictionary all_products(const Design& design, const std::vector<std::vector<Atom>>& bases) {
  std::vector<Atom> products{Atom{}};
  for (const std::vector<Atom>& basis : bases) {
    std::vector<Atom> longer;
    for (const Atom& atom : basis)
      for (const Atom& product : products)
        longer.push_back(product * atom);
    std::stable_sort(longer.begin(), longer.end(),
                     [](const Atom& a, const Atom& b) { return a.complexity < b.complexity; });
    longer.resize(std::min(longer.size(), most_products));
    products = std::move(longer);
  }
  Dictionary dictionary;
  for (Atom& product : products)
    dictionary.add(design, std::move(product));
  return dictionary;
}

/// The fewest products of the axes' atoms that meet the counts.
ExactForms find_sum_of_products(const ExactFitter& fitter,
                                const std::vector<std::vector<Atom>>& bases, bool is_guessed) {
  const Dictionary products = all_products(fitter.design(), bases);
  if (auto form = fitter.fit(products))
    return {*std::move(form)};
  const Column weights(fitter.counts().size(), 1.0);
  const bool is_determined =
      products.atoms.size() <= weights.size() &&
      solve_least_squares({products.columns, fitter.counts(), weights}).rank ==
          products.atoms.size();
  if (is_determined)
    return {};
  for (std::size_t terms = 1; terms <= (is_guessed ? 3 : most_terms); ++terms)
    if (ExactForms forms = fitter.fit_subsets(products, 0, terms); !forms.empty())
      return forms;
  auto form = is_guessed ? std::nullopt : fitter.fit_positive(products);
  return form ? ExactForms{*std::move(form)} : ExactForms{};
}

std::optional<ExactForm> find_plain_sum(const ExactFitter& fitter,
                                        const std::vector<std::vector<Atom>>& bases) {
  Dictionary dictionary;
  dictionary.add(fitter.design(), Atom{});
  for (const std::vector<Atom>& basis : bases)
    for (std::size_t j = 1; j < basis.size(); ++j)
      dictionary.add(fitter.design(), basis[j]);
  return fitter.fit(dictionary);
}

/// Rounding of several parameters at once: `n / p`, `n * p / 100`, `log2(n * p)`.
ExactForms find_joint_rounding(const ExactFitter& fitter) {
  const Design& design = fitter.design();
  const Dictionary& shapes = design.shared([&] {
    return dictionary_over(design,
                           {Factor::of(1), Factor::of(-1), Factor::of(2), Factor::of(3),
                            Factor::of(1, 2), Factor::of(-1, 2), Factor::of(-1, 3),
                            Factor::of(0, 1, 1), Factor::of(1, 1, 1), Factor{}},
                           150);
  });
  const ExactForms forms = find_rounded_fraction(fitter, shapes);
  return forms.empty() ? find_rounded_function(fitter) : forms;
}

ExactForms recover_surface(const ExactFitter& fitter) {
  const Design& design = fitter.design();
  std::vector<LineForm> first_lines;
  for (const Axis& axis : design.axes()) {
    std::vector<LineForm> lines = recover_lines(fitter, axis, 1);
    // No sum of products meets counts that have no formula even along one long line.
    if (lines.empty() && has_telling_line(axis, fitter.counts()))
      return find_joint_rounding(fitter);
    if (!lines.empty())
      first_lines.push_back(std::move(lines.front()));
  }
  ExactForms forms;
  if (first_lines.size() == design.axes().size())
    forms = find_products(fitter, first_lines);
  if (!forms.empty() && design.shows_interactions())
    return forms;

  std::vector<std::vector<Atom>> bases;
  bool is_guessed = false;
  bool has_rounding = false;
  for (const Axis& axis : design.axes()) {
    const std::vector<LineForm> lines = recover_lines(fitter, axis, 3);
    is_guessed = is_guessed || lines.empty();
    for (const LineForm& line : lines)
      has_rounding = has_rounding || line.forms.front().is_rounded();
    bases.push_back(atoms_of(lines, axis));
  }
  if (forms.empty() && (is_guessed || has_rounding))
    forms = find_joint_rounding(fitter);
  if (forms.empty())
    forms = find_sum_of_products(fitter, bases, is_guessed);
  if (forms.empty() && !is_guessed && !has_rounding)
    forms = find_joint_rounding(fitter);
  // Lines through one centre are met by a plain sum as well as by a product.
  if (!design.shows_interactions())
    if (auto sum = find_plain_sum(fitter, bases))
      forms.push_back(*std::move(sum));
  return forms;
}

} // namespace

ReducedCounts drop_idle_parameters(const Design& design, Column counts) {
  ReducedCounts reduced{&design, std::move(counts)};
  const bool is_constant =
      std::all_of(reduced.counts.begin(), reduced.counts.end(),
                  [&](double count) { return nearly_equal(count, reduced.counts.front()); });
  for (std::size_t axis = 0; axis < reduced.design->axes().size();) {
    const Axis& candidate = reduced.design->axes()[axis];
    if (!is_constant && !is_idle(candidate, reduced.counts)) {
      ++axis;
      continue;
    }
    const Design::Projection& projection = reduced.design->without(candidate.parameter);
    Column images(projection.design->size());
    for (std::size_t i = 0; i < reduced.counts.size(); ++i)
      images[projection.image_of[i]] = reduced.counts[i];
    reduced = {projection.design.get(), std::move(images)};
    axis = 0;
  }
  return reduced;
}

ExactForms recover_exactly(const ReducedCounts& reduced) {
  const Design& design = *reduced.design;
  if (design.axes().empty())
    return {ExactForm{{Atom{}}, {reduced.counts.front()}, true}};
  const ExactFitter fitter(design, reduced.counts);
  ExactForms forms = design.axes().size() == 1 ? recover_line(fitter) : recover_surface(fitter);
  for (ExactForm& form : forms)
    form.is_checked =
        form.is_checked && design.shows_interactions() && design.separates_parameters();
  return forms;
}

} // namespace pm
