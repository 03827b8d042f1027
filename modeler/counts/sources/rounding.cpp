// Counts that are a rounded function, as a loop's trips are: floor(a * f) = k holds for the a in
// [k / f, (k + 1) / f), so the points' intervals are intersected (set-membership estimation).

#include "classic/catalog.hpp"
#include "counts/sources/bracket.hpp"
#include "counts/sources/sources.hpp"

#include <algorithm>

namespace pm {
namespace {

constexpr std::size_t most_multipliers = 16;
constexpr std::size_t most_joint_functions = 150;

Dictionary products_over(const Design& design, const std::vector<Factor>& factors,
                         std::size_t limit) {
  std::vector<std::vector<Summand>> choices;
  for (const Axis& axis : design.axes()) {
    choices.emplace_back();
    for (const Factor factor : factors)
      choices.back().push_back(summand_of(Monomial::of(axis.parameter, factor)));
  }
  Dictionary dictionary;
  for (Summand& product : products_of(choices, limit))
    dictionary.add(design, std::move(product));
  return dictionary;
}

/// The other loops of a nest, whose trips were not rounded.
const Dictionary& multipliers(const Design& design) {
  return design.shared([&] {
    return products_over(design, {{}, Factor::of(1), Factor::of(2), Factor::of(3), Factor::of(-1)},
                         most_multipliers);
  });
}

/// What a program may divide and round. It seldom rounds what it seldom computes, so lengths count
/// more. For one parameter, that itself comes second.
Dictionary make_dividends(const Design& design, const Decomposition& decomposition,
                          const CountOptions& options) {
  const bool is_line = design.axes().size() == 1;
  std::vector<Factor> factors;
  for (const CatalogEntry& entry : catalog())
    if (is_line || entry.complexity <= complexity_of(Factor::of(-1, 3)))
      factors.push_back(entry.factor);
  Dictionary dictionary =
      products_over(design, factors, is_line ? factors.size() : most_joint_functions);
  for (const ProcessGrid& grid : decomposition.grids)
    if (is_line && grid.parameter == design.axes().front().parameter)
      for (Summand& summand : grid_summands(grid, options))
        dictionary.add(design, std::move(summand));
  for (Summand& summand : dictionary.summands)
    summand.length *= options.rounded_power;
  dictionary.sort();
  return dictionary;
}

/// The constant, and the depths and padded sizes of trees over one parameter or over a product of
/// them.
Dictionary make_logarithms(const Design& design, const CountOptions& options) {
  Dictionary dictionary;
  dictionary.add(design, {1});
  const double length = complexity_of(Factor::of(0, 1, 1)) + options.operation;
  for (const Summand& size : products_over(design, {{}, Factor::of(1)}, most_multipliers).summands)
    for (const double base : {2, 3, 4, 8, 10}) {
      if (size.formula.is_constant() || (base != 2 && design.axes().size() > 1))
        continue;
      const Expression depth = log2(size.formula) / std::log2(base);
      const Column smooth = design.column(depth);
      const auto [least, most] = std::minmax_element(smooth.begin(), smooth.end());
      if (std::all_of(smooth.begin(), smooth.end(), is_whole_number) || *most - *least < 1)
        continue;
      const double own = length + size.length + (base == 2 ? 0 : 2 * options.operation);
      // A tree is often padded to be full.
      for (const Summand& multiplier : multipliers(design).summands)
        dictionary.add(design,
                       Summand{exp2(ceil(depth) * std::log2(base)), own + options.operation} *
                           multiplier);
      // A loop that halves its counter down to zero makes one more trip.
      for (const Summand& steps : {Summand{floor(depth), own}, Summand{ceil(depth), own},
                                   Summand{floor(depth) + 1, own + options.operation / 2},
                                   Summand{floor(depth + 0.5), own + options.operation}})
        for (const Summand& multiplier : multipliers(design).summands) {
          dictionary.add(design, steps * multiplier);
          if (base == 2)
            dictionary.add(design, steps * Summand{steps.formula, length} * multiplier);
        }
    }
  dictionary.sort();
  return dictionary;
}

/// max(0, round(a * f) + shift) ^ power
struct Bound {
  int power = 1;
  int shift = 0;

  /// The rounded values that would give these steps.
  [[nodiscard]] std::optional<Column> inner_steps(Column steps) const {
    for (double& step : steps) {
      const double root = power == 1 ? step : std::round(std::pow(step, 1.0 / power));
      if (std::pow(root, power) != step || root < std::max(shift, 0))
        return std::nullopt;
      step = root - shift;
    }
    return steps;
  }
};

/// With `is_clamped`, a step of `lowest` stands for any up to that.
std::optional<Bracket> bracket_of(const Column& steps, const Column& function, bool rounds_down,
                                  double lowest) {
  Bracket bracket;
  const double below = rounds_down ? 0 : 1;
  for (std::size_t i = steps.size(); i-- > 0;) {
    const double least = steps[i] == lowest ? 0 : steps[i] - below;
    if (function[i] > 0 ? !bracket.narrow(least / function[i], (steps[i] - below + 1) / function[i])
                        : function[i] != 0 || least > 0)
      return std::nullopt;
  }
  // The formula that rounds nothing is another source's.
  const double plain = steps.back() / function.back();
  for (std::size_t i = 0; i < steps.size(); ++i)
    if (std::abs(plain * function[i] - steps[i]) > 1e-11 * steps[i])
      return bracket;
  return std::nullopt;
}

Expression rounded(const Expression& value, bool down) {
  return down ? floor(value) : ceil(value);
}

void propose_bound(Scorer& scorer, const Column& steps, Bound bound, const Summand& multiplier,
                   const Dictionary& functions) {
  const double own =
      multiplier.length + complexity_of(Factor::of(bound.power)) +
      scorer.options().operation * (bound.shift == 0 ? 1 : 2 + std::abs(bound.shift));
  const std::optional<Column> inner = own < scorer.room() ? bound.inner_steps(steps) : std::nullopt;
  if (!inner)
    return;
  const bool is_clamped = bound.shift < 0 && std::count(steps.begin(), steps.end(), 0.0) > 0;

  for (std::size_t f = 1; f < functions.size(); ++f) {
    const Summand& function = functions.summands[f];
    if (!(own + function.length < scorer.room()))
      return;
    for (const bool down : {true, false}) {
      const auto bracket =
          bracket_of(*inner, functions.columns[f], down, is_clamped ? -bound.shift : -1);
      if (!bracket)
        continue;
      const auto whole = [&](double constant) {
        const Expression trips = rounded(function.formula * constant, down) + bound.shift;
        return std::vector<Summand>{
            {multiplier.formula * pow(is_clamped ? max(0, trips) : trips, bound.power)}};
      };
      const auto faces = [&](double constant) {
        std::vector<Summand> lower;
        for (int power = 1; power <= bound.power && bound.power > 1; ++power)
          lower.push_back({pow(rounded(function.formula * constant, down), power)});
        return lower;
      };
      propose_bracket(scorer, *bracket, down, own + function.length, whole, Source::rounding,
                      faces);
    }
  }
}

/// A constant plus a multiple of round(a * x), as a whole function's blocks are. Division rounds
/// down, so rounding up takes an operation more.
void propose_offset(Scorer& scorer, const Dictionary& functions) {
  const Column& values = scorer.counts().values;

  Column rises = values;
  for (double& rise : rises)
    rise -= values.front();
  const std::optional<Column> steps = whole_steps(rises);
  if (!steps || functions.size() < 2 || *std::min_element(steps->begin(), steps->end()) < 0)
    return;
  const Column& x = functions.columns[1];
  const double first = std::round(steps->back() * x.front() / (x.back() - x.front()));
  for (const double offset : {first - 1, first, first + 1}) {
    Column inner = *steps;
    for (double& step : inner)
      step += offset;
    for (const bool down : {true, false})
      if (const auto bracket = bracket_of(inner, x, down, -1))
        propose_bracket(
            scorer, *bracket, down,
            functions.summands[1].length + scorer.options().operation * (down ? 1 : 2),
            [&](double constant) {
              return std::vector<Summand>{
                  {1}, {rounded(functions.summands[1].formula * constant, down)}};
            },
            Source::rounding, [](double) { return std::vector<Summand>(); });
  }
}

} // namespace

void propose_roundings(Scorer& scorer, const Decomposition& decomposition) {
  const Design& design = scorer.design();
  const Counts& counts = scorer.counts();
  if (!whole_steps(counts.values) && design.axes().size() == 1)
    return;
  if (scorer.has_plain_formula())
    return;
  const Dictionary& logarithms =
      design.shared([&] { return make_logarithms(design, scorer.options()); });
  scorer.add_subsets(logarithms, 1, Source::rounding);
  // Fewer steps are no staircase.
  if (scorer.distinct_values() < least_levels)
    return;
  const double largest = *std::max_element(counts.steps.begin(), counts.steps.end());
  const Dictionary& dividends =
      design.shared([&] { return make_dividends(design, decomposition, scorer.options()); });
  const Dictionary& others = multipliers(design);
  for (std::size_t m = 0; m < others.size(); ++m) {
    Column quotients = counts.values;
    for (std::size_t i = 0; i < quotients.size(); ++i)
      quotients[i] /= others.columns[m][i];
    const std::optional<Column> steps = whole_steps(quotients);
    // Dividing by a true factor leaves smaller numbers.
    if (!steps || (m > 0 && *std::max_element(steps->begin(), steps->end()) > largest))
      continue;
    for (int power = 1; power <= 3; ++power)
      for (const int shift : {0, -1, 1, -2, 2})
        propose_bound(scorer, *steps, {power, shift}, others.summands[m], dividends);
    // All trips may be even by chance.
    Column doubled = *steps;
    for (double& step : doubled)
      step *= 2;
    const Summand& multiplier = others.summands[m];
    const double chance = std::log(2.0) * static_cast<double>(scorer.distinct_values() - 1);
    propose_bound(scorer, doubled, {}, {multiplier.formula, multiplier.length + chance}, dividends);
  }
  if (design.axes().size() == 1) {
    scorer.add_subsets(logarithms, 2, Source::rounding);
    propose_offset(scorer, dividends);
  }
}

void propose_rounded_guesses(Scorer& scorer) {
  const std::vector<Candidate>& found = scorer.shortlist().candidates();
  const std::optional<Column> steps = whole_steps(scorer.counts().values);
  if (!steps || found.empty() || scorer.has_plain_formula() ||
      scorer.distinct_values() < least_levels)
    return;
  Dictionary guesses;
  guesses.add(scorer.design(), {1});
  for (const Candidate& candidate : found)
    for (const Summand& summand : candidate.summands)
      if (!summand.formula.is_constant() && candidate.source == Source::approximation)
        guesses.add(scorer.design(), summand);
  guesses.sort();
  propose_bound(scorer, *steps, {}, {1}, guesses);
}

} // namespace pm
