#include "time/regimes.hpp"

#include "classic/catalog.hpp"
#include "classic/small_fit.hpp"
#include "core/pieces.hpp"

#include <utility>

namespace pm {
namespace {

constexpr std::size_t most_breaks = 3;
/// Two sizes give a regime's cost; the points left over check the whole.
constexpr std::size_t sizes_per_regime = 2;
constexpr std::size_t least_sizes = 6;
constexpr double least_cost_change = 1.15;
/// What a break costs beyond its two unknowns, as a negative log-probability.
constexpr double break_complexity = 0.5;

/// What choosing the size costs when no count gives it, like choosing any term.
constexpr double size_complexity = 3.6;

/// The formula with the parameters for which `is_fixed` holds set to their values at a point.
template <typename Predicate>
NormalForm fixed_at(const NormalForm& formula, const Point& at, Predicate is_fixed) {
  NormalForm result;
  for (Term term : formula.terms()) {
    for (std::size_t i = 0; i < at.size(); ++i)
      if (is_fixed(i))
        term.coefficient *= std::exchange(term.shape.factors[i], Factor{})(at[i]);
    result += term;
  }
  return result;
}

Column distinct_sizes(Column sizes) {
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(
      std::unique(sizes.begin(), sizes.end(), [](double a, double b) { return b - a <= 1e-9 * b; }),
      sizes.end());
  return sizes;
}

/// Places breaks by least squares on relative errors.
class BreakSearch {
public:
  BreakSearch(const Design& design, const Observations& times, const SizedWork& work,
              const std::vector<Regressor>& others)
      : sizes_(design.column(work.size)), scales_(design.column(work.scale)),
        levels_(distinct_sizes(sizes_)), weights_(relative_weights(times.medians())),
        fit_(Column(sizes_.size(), 1.0)) {
    for (const Regressor& other : others)
      others_.push_back(design.column(other.model));
  }

  [[nodiscard]] bool has_room_for(std::size_t breaks) const {
    return levels_.front() >= 0 && levels_.size() >= least_sizes + sizes_per_regime * (breaks - 1);
  }

  /// Adds the break that helps most, and moves the others to suit it.
  bool add_break(Column& breaks) {
    breaks.push_back(0);
    if (!place(breaks, breaks.size() - 1))
      return false;
    for (int round = 0; round < 2 && breaks.size() > 1; ++round)
      for (std::size_t b = 0; b < breaks.size(); ++b)
        place(breaks, b);
    std::sort(breaks.begin(), breaks.end());
    return true;
  }

private:
  [[nodiscard]] bool leaves_sizes_in_each_regime(const Column& sorted) const {
    auto from = levels_.begin();
    for (const double at : sorted) {
      const auto to = std::upper_bound(levels_.begin(), levels_.end(), at);
      // A steep step between two plateaus may hold a single size.
      if (to - from < static_cast<std::ptrdiff_t>(from == levels_.begin() ? sizes_per_regime : 1))
        return false;
      from = to;
    }
    return levels_.end() - from >= static_cast<std::ptrdiff_t>(sizes_per_regime);
  }

  double squares(Column breaks) {
    std::sort(breaks.begin(), breaks.end());
    if (!leaves_sizes_in_each_regime(breaks))
      return HUGE_VAL;
    breaks.push_back(HUGE_VAL);
    // The other columns are left out one by one while some cost comes out negative.
    for (std::size_t others = others_.size();; --others) {
      fit_.clear();
      double start = 0;
      for (const double end : breaks) {
        for (std::size_t i = 0; i < sizes_.size(); ++i)
          fit_.next()[i] = weights_[i] * scales_[i] * (std::clamp(sizes_[i], start, end) - start);
        fit_.add();
        start = end;
      }
      for (std::size_t j = 0; j < others && fit_.size() < SmallFit::capacity; ++j) {
        for (std::size_t i = 0; i < sizes_.size(); ++i)
          fit_.next()[i] = weights_[i] * others_[j][i];
        fit_.add();
      }
      const auto costs = fit_.coefficients();
      if (std::all_of(costs.begin(), costs.begin() + fit_.size(), [](double c) { return c >= 0; }))
        return fit_.squares();
      if (others == 0)
        return HUGE_VAL;
    }
  }

  /// Scans the gaps between sizes, then narrows in on the best place.
  bool place(Column& breaks, std::size_t index) {
    double best = breaks[index];
    double least = best > 0 ? squares(breaks) : HUGE_VAL;
    const auto try_at = [&](double at) {
      breaks[index] = at;
      const double error = squares(breaks);
      if (error < least) {
        least = error;
        best = at;
      }
    };
    const std::size_t stride = levels_.size() / 24 + 1;
    for (std::size_t i = 1; i + stride < levels_.size(); i += stride) {
      try_at(levels_[i]);
      try_at((levels_[i] + levels_[i + stride]) / 2);
    }
    for (int halving = 2; halving < 16 && least < HUGE_VAL; ++halving) {
      const double centre = best;
      try_at(centre * (1 + std::ldexp(1.0, -halving)));
      try_at(centre * (1 - std::ldexp(1.0, -halving)));
    }
    breaks[index] = best;
    return least < HUGE_VAL;
  }

  Column sizes_;
  Column scales_;
  Column levels_;
  Column weights_;
  Columns others_;
  SmallFit fit_;
};

std::optional<SearchedFit> fit_breaks(const Design& design, const Observations& times,
                                      const SizedWork& work, std::vector<Regressor> regressors,
                                      const Column& breaks) {
  const std::size_t first = regressors.size();
  std::vector<CostBelief> beliefs(first);
  const Column sizes = design.column(work.scale * work.size);
  const double usual = mean(times.medians()) / mean(sizes);
  double start = 0;
  for (std::size_t regime = 0; regime <= breaks.size(); ++regime) {
    const double end = regime < breaks.size() ? breaks[regime] : HUGE_VAL;
    regressors.push_back(
        {Piece{work.scale, work.size - start, end - start}.expression(), work.doubts});
    beliefs.push_back({usual, 2});
    start = end;
  }
  Columns columns;
  for (const Regressor& regressor : regressors)
    columns.push_back(design.column(regressor.model));
  SearchedFit result;
  result.fit = fit_costs(columns, beliefs, times);
  for (std::size_t j = first + 1; j < regressors.size(); ++j)
    if (!(std::abs(std::log(result.fit.costs[j] / result.fit.costs[j - 1])) >
          std::log(least_cost_change)))
      return std::nullopt;

  // A break is one more unknown, which the fit of the costs has not counted.
  const auto count = static_cast<double>(breaks.size());
  const double spare = result.fit.degrees_of_freedom;
  result.penalty = count * (break_complexity - std::log(result.fit.noise.scatter));
  result.fit.degrees_of_freedom = std::max(spare - count, 1.0);
  result.fitted.estimates.push_back(estimate_of(std::move(regressors), result.fit));
  result.fitted.model = result.fitted.estimates.front().model();
  result.fitted.misfit = result.fit.noise.scatter / 2;
  return result;
}

} // namespace

std::vector<SizedWork> sizes_of(const Design& design, const Expression& whole) {
  std::vector<SizedWork> sizes{{1, whole}};
  // The normal form has lost the limits.
  if (whole.has(Expression::Kind::min))
    return sizes;
  const NormalForm work = whole.normal_form();
  const Point& corner = design.range().high;
  for (const Axis& axis : design.axes()) {
    NormalForm size = fixed_at(work, corner, [&](std::size_t i) { return i != axis.parameter; });
    const NormalForm scale =
        fixed_at(work, corner, [&](std::size_t i) { return i == axis.parameter; });
    if (size.is_constant() || scale.is_constant())
      continue;
    size = size * (1 / size.terms().back().coefficient);
    if (const auto ratio = work.ratio_to(scale * size); ratio && *ratio > 0)
      sizes.push_back({Expression(scale * *ratio), Expression(size)});
  }
  return sizes;
}

std::optional<SearchedFit> fit_regimes(const Design& design, const Observations& times,
                                       const SizedWork& work,
                                       const std::vector<Regressor>& others) {
  BreakSearch search(design, times, work, others);
  std::optional<SearchedFit> best;
  Column breaks;
  if (!stays_non_negative(work.scale.normal_form(), design.range()))
    return best;
  while (breaks.size() < most_breaks && search.has_room_for(breaks.size() + 1) &&
         search.add_break(breaks)) {
    auto candidate = fit_breaks(design, times, work, others, breaks);
    if (candidate && (!best || candidate->evidence() > best->evidence()))
      best = std::move(candidate);
    else if (breaks.size() > 1)
      break;
  }
  return best;
}

std::optional<SearchedFit> search_regimes(const Design& design, const Observations& times,
                                          const NormalForm& smooth) {
  std::optional<SearchedFit> best;
  const Point& corner = design.range().high;
  const auto& terms = smooth.terms();
  const auto dearest = std::max_element(terms.begin(), terms.end(), [&](auto& a, auto& b) {
    return a.coefficient * a.shape(corner) < b.coefficient * b.shape(corner);
  });
  for (const Axis& axis : design.axes()) {
    if (axis.levels.size() <= least_sizes || dearest == terms.end() ||
        !(Factor{} < dearest->shape.factors[axis.parameter]))
      continue;
    Monomial rest = dearest->shape;
    rest.factors[axis.parameter] = Factor{};
    for (const int power : {1, 2, 3}) {
      const Monomial size = Monomial::of(axis.parameter, Factor::of(power));
      auto candidate =
          fit_regimes(design, times, {Expression(rest), Expression(size)}, {Regressor{1}});
      if (!candidate)
        continue;
      candidate->penalty += complexity_of(rest * size) + size_complexity;
      if (!best || candidate->evidence() > best->evidence())
        best = std::move(candidate);
    }
  }
  return best;
}

} // namespace pm
