// Exact formulas along one parameter that are sums of a few known functions: sparse interpolation
// over a dictionary, and polynomial interpolation with a point to spare.

#include "classic/catalog.hpp"
#include "core/fraction.hpp"
#include "counts/sources/sources.hpp"

#include <algorithm>
#include <numeric>

namespace pm {
namespace {

constexpr int highest_power = 6;
constexpr int lowest_power = -3;
constexpr std::size_t most_terms = 5;
Summand power_of(std::size_t parameter, int numerator, int root) {
  return summand_of(Monomial::of(parameter, Factor::of(numerator, root)));
}

Dictionary make_dictionary(const Design& design, const Decomposition& decomposition,
                           const CountOptions& options) {
  const std::size_t parameter = design.axes().front().parameter;
  Dictionary dictionary;
  for (Summand& factor : factors_of(parameter, HUGE_VAL))
    dictionary.add(design, std::move(factor));
  // Trees and subsets. An exponential is about as rare as a fourth power.
  const Expression x = Expression::parameter(parameter);
  for (const double base : {2, 3, 4, 8})
    for (const Summand& factor : {Summand{1}, Summand{x, options.operation}})
      // Counters have 64 bits.
      if (design.axes().front().levels.back() * std::log2(base) < 64)
        dictionary.add(design, factor * Summand{exp2(x * std::log2(base)),
                                                complexity_of(Factor::of(4)) + std::log(base - 1)});
  for (const ProcessGrid& grid : decomposition.grids)
    if (grid.parameter == parameter)
      for (Summand& summand : grid_summands(grid, options))
        dictionary.add(design, std::move(summand));
  dictionary.sort();
  return dictionary;
}

/// Summands that come together, and a vector that is orthogonal to all their sums.
struct Ladder {
  Dictionary rungs;
  Column normal;

  Ladder(const Design& design, const std::vector<Summand>& summands) {
    for (const Summand& summand : summands)
      rungs.add(design, summand);
    rungs.sort();
    if (rungs.size() == 0 || rungs.size() >= design.size())
      return;
    Column weights(design.size());
    Column target(design.size());
    for (std::size_t i = 0; i < design.size(); ++i) {
      weights[i] = 1 / std::max(std::abs(rungs.columns[rungs.size() / 2][i]), 1e-9);
      target[i] = (i % 2 == 0 ? 1 : -1) / weights[i];
    }
    normal =
        combine(rungs.columns, solve_least_squares({rungs.columns, target, weights}).coefficients);
    for (std::size_t i = 0; i < design.size(); ++i)
      normal[i] = (normal[i] - target[i]) * weights[i] * weights[i];
  }

  [[nodiscard]] bool may_span(const Column& values) const {
    double size = 0;
    for (std::size_t i = 0; i < normal.size(); ++i)
      size += std::abs(normal[i] * values[i]);
    return !normal.empty() && std::abs(dot(normal, values)) <= 1e-7 * size;
  }
};

/// Consecutive powers of the parameter or of a root of it, and what a grid's halos add up to.
std::vector<Ladder> make_ladders(const Design& design, const Decomposition& decomposition) {
  const std::size_t parameter = design.axes().front().parameter;
  const int length = std::min(static_cast<int>(design.size()) - 1, highest_power + 1);
  std::vector<Ladder> ladders;
  // Rungs are no surprise once the root is known.
  const auto add = [&](std::vector<Summand> rungs) {
    double longest = 0;
    for (const Summand& rung : rungs)
      longest = std::max(longest, rung.length);
    for (Summand& rung : rungs)
      rung.length = std::min(rung.length, 2 * longest / static_cast<double>(rungs.size()));
    ladders.emplace_back(design, rungs);
  };
  for (const ProcessGrid& grid : decomposition.grids) {
    std::vector<Expression> inverses;
    for (const Expression& axis : grid.axes)
      inverses.push_back(1 / axis);
    std::vector<Summand> rungs{{1}, power_of(parameter, -1, 1)};
    const std::vector<Expression> sums = symmetric_sums(inverses);
    for (std::size_t k = 1; k + 1 < sums.size(); ++k)
      rungs.push_back({sums[k], grid.length});
    if (grid.parameter == parameter)
      add(std::move(rungs));
  }
  for (const int root : {1, 2, 3})
    for (int lowest = lowest_power; lowest <= -lowest_power; ++lowest) {
      std::vector<Summand> rungs;
      for (int power = lowest; power < lowest + length && power <= highest_power * root; ++power)
        rungs.push_back(power_of(parameter, power, root));
      add(std::move(rungs));
    }
  return ladders;
}

/// c * (x + a)^k has two unknowns however many terms it multiplies out to. x may be a root or its
/// inverse, as the side of a cube of cells or of ranks is.
void propose_shifted_powers(Scorer& scorer) {
  const Design& design = scorer.design();
  const Column& values = scorer.counts().values;
  const std::size_t parameter = design.axes().front().parameter;
  const std::size_t last = design.size() - 1;
  for (int power = 2; power <= highest_power && design.size() > 2; ++power) {
    const double ratio = std::pow(values[last] / values[last - 1], 1.0 / power);
    for (const int root : {1, 2, 3, -1, -2, -3}) {
      const auto x = [&](std::size_t i) {
        return Factor::of(1, root)(design.points()[i][parameter]);
      };
      const double shift = (x(last) - ratio * x(last - 1)) / (ratio - 1);
      const double first = values[last] * std::pow((x(0) + shift) / (x(last) + shift), power);
      if (!(std::abs(first - values[0]) <= 1e-8 * std::abs(values[0] + 1)) ||
          std::abs(shift) < 1e-6)
        continue;
      const Summand side = power_of(parameter, 1, root);
      const double exact_shift = snapped(shift, 1e-8);
      const Expression base = (side.formula + exact_shift) * (x(last) + shift > 0 ? 1 : -1);
      const double length = side.length + complexity_of(Factor::of(power)) +
                            scorer.options().operation + length_as_fraction(std::abs(exact_shift));
      auto candidate = scorer.exact({{pow(base, power), length}}, Source::powers);
      if (!candidate)
        continue;
      candidate->summands.clear();
      for (int k = 0; k <= power; ++k)
        candidate->summands.push_back(power_of(parameter, k, root));
      scorer.add(*std::move(candidate));
    }
  }
}

} // namespace

void propose_powers(Scorer& scorer, const Decomposition& decomposition) {
  const Design& design = scorer.design();
  const Dictionary& dictionary =
      design.shared([&] { return make_dictionary(design, decomposition, scorer.options()); });
  scorer.add_subsets(dictionary, 1, Source::powers);
  propose_shifted_powers(scorer);
  scorer.add_subsets(dictionary, 2, Source::powers);
  if (!scorer.has_plain_formula())
    propose_neighbours(scorer, decomposition);
  for (const Ladder& ladder : design.shared([&] { return make_ladders(design, decomposition); })) {
    if (!ladder.may_span(scorer.counts().values))
      continue;
    Indices all(ladder.rungs.size());
    std::iota(all.begin(), all.end(), 0);
    // One or two rungs were tried above, at their full length.
    if (auto candidate = scorer.exact(ladder.rungs, all, Source::powers);
        candidate && candidate->summands.size() > 2)
      scorer.add(*std::move(candidate));
  }
  for (std::size_t size = 3; size <= most_terms; ++size)
    scorer.add_subsets(dictionary, size, Source::powers);
}

} // namespace pm
