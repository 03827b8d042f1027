#include "counts/old/rounding.hpp"

#include "classic/catalog.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

constexpr Factor logarithm = Factor::of(0, 1, 1);
constexpr double rounding_complexity = 0.8;
constexpr double oddest_fraction = 9;
constexpr std::size_t most_multipliers = 16;

/// Every product of one of the factors for each axis, simplest first, at most `limit` of them.
std::vector<Monomial> shapes_over(const Design& design, const std::vector<Factor>& factors,
                                  std::size_t limit) {
  std::vector<std::pair<double, Monomial>> ranked{{0, Monomial{}}};
  for (const Axis& axis : design.axes()) {
    std::vector<std::pair<double, Monomial>> longer;
    for (const Factor factor : factors)
      for (const auto& [complexity, shape] : ranked)
        longer.emplace_back(complexity + complexity_of(factor),
                            shape * Monomial::of(axis.parameter, factor));
    std::stable_sort(longer.begin(), longer.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    longer.resize(std::min(longer.size(), limit));
    ranked = std::move(longer);
  }
  std::vector<Monomial> shapes;
  shapes.reserve(ranked.size());
  for (const auto& [complexity, shape] : ranked)
    shapes.push_back(shape);
  return shapes;
}

const Dictionary& multipliers(const Design& design) {
  return design.shared([&] {
    std::vector<Factor> powers{Factor{}, Factor::of(1), Factor::of(2)};
    if (design.axes().size() == 1)
      powers.insert(powers.end(), {Factor::of(3), Factor::of(-1)});
    return dictionary_over(design, powers, most_multipliers);
  });
}

std::size_t distinct_values(Column values) {
  std::sort(values.begin(), values.end());
  return std::unique(values.begin(), values.end()) - values.begin();
}

/// Logarithms and roots of one parameter, and the logarithm of each product of parameters.
std::vector<Atom> slow_functions(const Design& design) {
  std::vector<Atom> functions;
  for (const Monomial& product : shapes_over(design, {Factor{}, Factor::of(1)}, most_multipliers)) {
    Atom log{NormalForm(), {}, complexity_of(logarithm)};
    for (const Axis& axis : design.axes())
      if (!product.factors[axis.parameter].is_one())
        log.plain += Term{1, Monomial::of(axis.parameter, logarithm)};
    if (log.plain.is_zero())
      continue;
    functions.push_back(log);
    // A loop that halves its counter down to zero makes one more trip.
    functions.push_back({log.plain + NormalForm(1), {}, log.complexity + 0.2});
    if (design.axes().size() == 1)
      for (const double base : {3.0, 4.0, 8.0, 10.0})
        functions.push_back({log.plain * (1 / std::log2(base)), {}, log.complexity + 2});
  }
  if (design.axes().size() == 1)
    for (const CatalogEntry& entry : catalog())
      if (entry.factor.log == 0 && entry.factor.sixtieths > 0 &&
          entry.factor.sixtieths % Factor::unit != 0 && entry.complexity < 3.5)
        functions.push_back(Atom::of(Monomial::of(design.axes().front().parameter, entry.factor)));
  return functions;
}

/// The function rounded, unless that changes nothing here or leaves too few steps to know it by.
std::optional<Atom> round_function(const Design& design, const Atom& function,
                                   Direction direction) {
  const Column values = design.column(function);
  Column steps;
  double added = 0;
  double largest_change = 0;
  for (const double value : values) {
    if (!std::isfinite(value))
      return std::nullopt;
    steps.push_back(rounded(value, direction));
    added += steps.back() - value;
    largest_change = std::max(largest_change, std::abs(steps.back() - value));
  }
  const auto& factors = function.plain.terms().back().shape.factors;
  const bool is_log = std::find(factors.begin(), factors.end(), logarithm) != factors.end();
  // One step from 7 to 8 names a logarithm. One from 1 to 2 may be any doubling.
  const bool is_one_step_enough = is_log && *std::min_element(steps.begin(), steps.end()) >= 3;
  if (largest_change < 1e-9 || distinct_values(steps) < (is_one_step_enough ? 2U : 3U))
    return std::nullopt;
  // Half a trip is a lasting share of a logarithm, but soon nothing beside a power.
  const double bias = is_log ? added / static_cast<double>(values.size()) : 0;
  return Atom{NormalForm(1),
              {{function.plain, direction, bias}},
              function.complexity + rounding_complexity};
}

/// The a for which rounding a * base gives the steps, the simplest if there are many.
std::optional<double> fraction_giving(const Column& steps, const Column& base,
                                      Direction direction) {
  const double below = direction == Direction::down ? 0 : 1;
  double low = 0;
  double high = HUGE_VAL;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (!(base[i] > 0)) {
      if (base[i] != 0 || steps[i] != 0)
        return std::nullopt;
      continue;
    }
    low = std::max(low, (steps[i] - below) / base[i]);
    high = std::min(high, (steps[i] - below + 1) / base[i]);
    if (!(low < high))
      return std::nullopt;
  }
  // The end at which nothing is rounded away belongs to the interval.
  const double shift = direction == Direction::down ? 1 - 1e-13 : 1 + 1e-13;
  low *= shift;
  high *= shift;
  if (!(low > 0) || !std::isfinite(high))
    return std::nullopt;
  // Programs divide by round numbers.
  double best = simplest_between(low, high);
  for (const double radix : {10.0, 2.0}) {
    const double power = std::pow(radix, std::floor(-std::log(low) / std::log(radix)));
    const double divisor = power * std::floor(1 / (low * power));
    if (1 / divisor > low && 1 / divisor < high &&
        length_as_fraction(1 / divisor) <= length_as_fraction(best))
      best = 1 / divisor;
  }
  return best;
}

/// The counts in units of the largest number that divides them all, if they have one.
std::optional<Column> whole_steps(Column counts) {
  const double largest = *std::max_element(counts.begin(), counts.end());
  // Euclid's steps magnify the rounding error of quotients; whole numbers have none.
  const bool are_whole =
      std::all_of(counts.begin(), counts.end(), [](double c) { return c == std::round(c); });
  const double tolerance = are_whole ? 0 : 1e-10 * largest;
  double unit = 0;
  for (const double count : counts) {
    if (!(count >= 0) || !std::isfinite(count))
      return std::nullopt;
    unit = common_divisor(unit, count, tolerance);
  }
  if (!(unit > 100 * tolerance))
    return std::nullopt;
  for (double& count : counts)
    count = std::round(count / unit);
  return counts;
}

/// How unlikely the steps are to match a rounded shape by chance, as a negative log-probability.
/// The largest step goes to find the fraction.
double evidence_of(Column steps) {
  std::sort(steps.begin(), steps.end());
  steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  double evidence = 0;
  for (std::size_t i = 0; i + 1 < steps.size(); ++i)
    evidence += std::log1p(0.15 * steps[i]);
  return steps.size() < 4 ? 0 : evidence;
}

/// A loop's bound as a guess: (round(fraction * shape) + shift) ^ power.
struct Bound {
  int power;
  int shift;

  [[nodiscard]] double complexity() const { return 0.8 * (power - 1) + 1.2 * std::abs(shift); }

  /// The rounded values that would give these steps.
  [[nodiscard]] std::optional<Column> inner_steps(Column steps) const {
    for (double& step : steps) {
      const double root = power == 1 ? step : std::round(std::pow(step, 1.0 / power));
      if (std::pow(root, power) != step || root < shift)
        return std::nullopt;
      step = root - shift;
    }
    return steps;
  }
};

void add_rounded_bounds(const ExactFitter& fitter, const Column& steps, const Bound& bound,
                        const Atom& multiplier, const Dictionary& shapes, ExactForms& forms) {
  const std::optional<Column> inner = bound.inner_steps(steps);
  if (!inner)
    return;
  const double evidence = evidence_of(*inner);
  const double largest_step = std::log1p(*std::max_element(inner->begin(), inner->end()));
  for (std::size_t s = 0; s < shapes.atoms.size(); ++s) {
    const double complexity = shapes.atoms[s].complexity + bound.complexity();
    const double needed = 1.5 * (complexity + multiplier.complexity) + 1;
    if (evidence == 0 || evidence + largest_step < needed)
      continue;
    for (const Direction direction : {Direction::down, Direction::up}) {
      const std::optional<double> fraction = fraction_giving(*inner, shapes.columns[s], direction);
      // A round fraction is short enough for the largest step to check it too.
      if (!fraction ||
          evidence + std::max(largest_step - length_as_fraction(*fraction), 0.0) < needed)
        continue;
      Atom atom = multiplier;
      atom.roundings.assign(
          bound.power, {shapes.atoms[s].plain * *fraction + NormalForm(bound.shift), direction});
      atom.complexity += complexity + rounding_complexity +
                         std::min(length_as_fraction(*fraction), oddest_fraction) * 0.6;
      Dictionary single;
      single.add(fitter.design(), atom);
      if (auto form = fitter.fit(single))
        forms.push_back(*std::move(form));
    }
  }
}

/// A constant plus a multiple of floor(x / m).
ExactForms find_offset_fraction(const ExactFitter& fitter) {
  const Design& design = fitter.design();
  const Axis& axis = design.axes().front();
  const Column& counts = fitter.counts();
  const auto [least, most] = std::minmax_element(counts.begin(), counts.end());
  const double steps = (*most - *least) / fitter.quantum();
  const double width = axis.levels.back() - axis.levels.front();
  if (!(steps >= 8) || steps >= width || axis.levels.front() <= 0)
    return {};
  const Monomial linear = Monomial::of(axis.parameter, Factor::of(1));
  Dictionary dictionary;
  dictionary.add(design, Atom{});
  // Round divisors first, since neighbouring ones often give the same trips.
  for (const double multiple : {100.0, 64.0, 10.0, 8.0, 1.0})
    for (int k = 0; k < 8; ++k)
      if (const double divisor = multiple * (std::ceil(width / (steps + 1) / multiple) + k);
          divisor <= width / (steps - 1))
        for (const Direction direction : {Direction::down, Direction::up})
          dictionary.add(design,
                         {NormalForm(1), {{NormalForm(1 / divisor, linear), direction}}, 3});
  ExactForms forms = fitter.fit_subsets(dictionary, 1, 1);
  forms.resize(std::min<std::size_t>(forms.size(), 1));
  return forms;
}

Dictionary make_rounded_functions(const Design& design) {
  Dictionary dictionary;
  dictionary.add(design, Atom{});
  for (const Atom& function : slow_functions(design))
    for (const Direction direction : {Direction::down, Direction::up, Direction::nearest}) {
      const bool is_common = function.complexity < 2;
      const auto step = direction == Direction::nearest && !is_common
                            ? std::nullopt
                            : round_function(design, function, direction);
      if (!step)
        continue;
      for (const Atom& power : multipliers(design).atoms) {
        dictionary.add(design, *step * power);
        if (function.complexity < 1)
          dictionary.add(design, *step * *step * power);
        if (!is_common)
          break;
      }
    }
  return dictionary;
}

/// The constant, then every slow function rounded, alone and times whole powers.
const Dictionary& rounded_functions(const Design& design) {
  return design.shared([&] { return make_rounded_functions(design); });
}

} // namespace

Dictionary dictionary_over(const Design& design, const std::vector<Factor>& factors,
                           std::size_t limit) {
  Dictionary dictionary;
  for (const Monomial& shape : shapes_over(design, factors, limit))
    dictionary.add(design, Atom::of(shape));
  return dictionary;
}

ExactForms find_rounded_function(const ExactFitter& fitter) {
  return fitter.fit_subsets(rounded_functions(fitter.design()), 0, 1);
}

ExactForms find_rounded_with_constant(const ExactFitter& fitter) {
  if (distinct_values(fitter.counts()) < 4)
    return {};
  const ExactForms forms = fitter.fit_subsets(rounded_functions(fitter.design()), 1, 1);
  return forms.empty() ? find_offset_fraction(fitter) : forms;
}

ExactForms find_rounded_fraction(const ExactFitter& fitter, const Dictionary& shapes) {
  const Design& design = fitter.design();
  ExactForms forms;
  const Dictionary& powers = multipliers(design);
  for (std::size_t m = 0; m < powers.atoms.size(); ++m) {
    Column quotients = powers.columns[m];
    for (std::size_t i = 0; i < quotients.size(); ++i)
      quotients[i] = fitter.counts()[i] / quotients[i];
    const std::optional<Column> steps = whole_steps(quotients);
    for (int power = 1; steps && power <= 3; ++power)
      for (const int shift : {0, -1, 1, -2})
        add_rounded_bounds(fitter, *steps, {power, shift}, powers.atoms[m], shapes, forms);
  }

  sort_by_complexity(forms);
  return forms;
}

} // namespace pm
