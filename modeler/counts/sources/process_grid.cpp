// The counts of a block decomposition. A rank's block has round(n / axis) cells along each axis of
// the grid, and means over ranks of halos are symmetric polynomials in the axes' inverses.

#include "counts/sources/bracket.hpp"
#include "counts/sources/sources.hpp"

#include <algorithm>

namespace pm {
namespace {

/// Small blocks share a factor by chance, which the counts' common unit then hides.
constexpr int largest_hidden_factor = 8;

/// The product over the axes of round(a * extent / axis) + halo.
struct Blocks {
  const Columns& shares; ///< extent / axis, for each point.
  bool rounds_down;
  int halo;

  [[nodiscard]] double cells(std::size_t point, double a) const {
    double product = 1;
    for (const double share : shares[point])
      product *= std::max((rounds_down ? std::floor(a * share) : std::ceil(a * share)) + halo, 0.0);
    return product;
  }

  /// The least a that gives more than so many cells, by bisection.
  [[nodiscard]] double first_above(std::size_t point, double count) const {
    double low = 0;
    double high = (count + 3) / *std::min_element(shares[point].begin(), shares[point].end());
    while (high - low > 1e-15 * high && high > 1e-9)
      (cells(point, (low + high) / 2) > count ? high : low) = (low + high) / 2;
    return high;
  }

  [[nodiscard]] std::optional<Bracket> bracket(const Column& steps, int factor) const {
    Bracket bracket;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const double count = steps[i] * factor;
      const bool is_bracketed = bracket.high < HUGE_VAL;
      if (is_bracketed && (cells(i, bracket.low * (1 - 1e-9)) > count ||
                           cells(i, bracket.high * (1 + 1e-9)) < count))
        return std::nullopt;
      const double least = first_above(i, count - 1);
      if (cells(i, least) != count || !bracket.narrow(least, first_above(i, count)))
        return std::nullopt;
    }
    return bracket;
  }
};

std::vector<Expression> sides_of(const Expression& extent, const ProcessGrid& grid, bool down,
                                 int margin) {
  std::vector<Expression> sides;
  for (const Expression& axis : grid.axes)
    sides.push_back((down ? floor(extent / axis) : ceil(extent / axis)) + margin);
  return sides;
}

void propose_blocks(Scorer& scorer, const Column& steps, const ProcessGrid& grid,
                    const Summand& extent) {
  Columns shares;
  for (const Point& point : scorer.design().points()) {
    shares.emplace_back();
    for (const Expression& axis : grid.axes)
      shares.back().push_back(extent.formula(point) / axis(point));
    if (!(shares.back().front() > 0))
      return;
  }
  for (const int halo : {0, 2, 1})
    for (const bool down : {true, false}) {
      const double length =
          grid.length + extent.length + scorer.options().operation * (halo == 0 ? 1 : 2);
      const auto sums = [&](double constant, int margin) {
        return symmetric_sums(sides_of(extent.formula * constant, grid, down, margin));
      };
      const auto volume = [&](double a) { return std::vector<Summand>{{sums(a, halo).back()}}; };
      const auto faces = [&](double a) {
        std::vector<Summand> all;
        for (const Expression& sum : sums(a, 0))
          all.push_back({sum});
        return all;
      };
      for (int factor = 1; factor <= largest_hidden_factor && length < scorer.room(); ++factor)
        if (const auto bracket = Blocks{shares, down, halo}.bracket(steps, factor))
          propose_bracket(scorer, *bracket, down, length, volume, Source::process_grid, faces);
    }
}

} // namespace

std::vector<Expression> symmetric_sums(const std::vector<Expression>& values) {
  std::vector<std::vector<Expression>> products{{1}};
  for (const Expression& value : values) {
    products.emplace_back();
    for (std::size_t k = products.size() - 1; k > 0; --k)
      for (const Expression& shorter : products[k - 1])
        products[k].push_back(shorter * value);
  }
  std::vector<Expression> sums;
  for (const std::vector<Expression>& terms : products)
    sums.push_back(sum_of(terms));
  return sums;
}

std::vector<Summand> grid_summands(const ProcessGrid& grid, const CountOptions& options) {
  const Expression ranks = Expression::parameter(grid.parameter);
  const double special = grid.length + options.operation;
  std::vector<Summand> summands;
  std::vector<Expression> inverses;

  for (const Expression& axis : grid.axes) {
    inverses.push_back(1 / axis);

    for (const Expression& one : {axis, 1 / axis, axis / ranks, ranks / axis})
      summands.push_back({one, special});
  }
  summands.push_back({sum_of(inverses), grid.length});
  summands.push_back({sum_of(grid.axes) / ranks, grid.length});
  summands.push_back({sum_of(grid.axes), grid.length});

  return summands;
}

Expression neighbours_on(const ProcessGrid& grid, double each) {
  Expression neighbours;
  for (const Expression& axis : grid.axes)
    neighbours += min(each, axis - 1);
  return neighbours;
}

void propose_neighbours(Scorer& scorer, const Decomposition& decomposition) {
  const Design& design = scorer.design();
  // Not among the terms of longer sums, where they would single out the small runs.
  const std::vector<Dictionary>& pairs = design.shared([&] {
    std::vector<Dictionary> all;
    for (const ProcessGrid& grid : decomposition.grids)
      for (const double most : {1, 2})
        if (grid.parameter == design.axes().front().parameter) {
          all.emplace_back().add(design, {1});
          all.back().add(design,
                         {neighbours_on(grid, most), grid.length + scorer.options().operation});
        }
    return all;
  });
  for (const Dictionary& pair : pairs)
    if (auto candidate =
            pair.size() == 2 ? scorer.exact(pair, {0, 1}, Source::process_grid) : std::nullopt)
      scorer.add(*std::move(candidate));
}

void propose_uneven_blocks(Scorer& scorer, const Decomposition& decomposition) {
  const std::vector<Axis>& axes = scorer.design().axes();
  const Column& values = scorer.counts().values;
  const std::optional<Column> steps =
      std::all_of(values.begin(), values.end(), is_whole_number) ? values : whole_steps(values);
  if (!steps || axes.size() > 2 || *std::min_element(steps->begin(), steps->end()) < 1)
    return;
  for (const ProcessGrid& grid : decomposition.grids)
    for (std::size_t a = 0; a < axes.size(); ++a) {
      if (axes[a].parameter != grid.parameter)
        continue;
      // Over the ranks alone the extent is a constant, and the blocks shrink.
      if (axes.size() == 2)
        propose_blocks(scorer, *steps, grid,
                       summand_of(Monomial::of(axes[1 - a].parameter, Factor::of(1))));
      else if (steps->back() < steps->front())
        propose_blocks(scorer, *steps, grid, {1});
    }
}

} // namespace pm
