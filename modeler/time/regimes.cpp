// Segmented regression. The cost of a unit of work changes at some sizes, in one of two ways:
//
//   bend:  others + scale * (t1 * min(s, size) + t2 * max(0, size - s))   the excess costs more
//   step:  (others + scale * size * t) * (size <= s ? g : 1)              everything costs more
//
// Breaks are placed one at a time by least squares, and each must earn its place by evidence.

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

/// Log-odds against regimes where the counts give a prior.
constexpr double regime_odds = 3;
/// Standard deviation of the logarithm of a step.
constexpr double step_spread = 2;

enum class Break : std::uint8_t { bend, step };

/// Work whose cost per unit may change with its size: `scale * size` units in all.
struct SizedWork {
  Expression scale;
  Expression size;
  Doubts doubts;
};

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
              const std::vector<Regressor>& others, Break form)
      : form_(form), sizes_(design.column(work.size)), scales_(design.column(work.scale)),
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
      // A steep bend between two plateaus may hold a single size.
      const bool is_plateau = from == levels_.begin() || form_ == Break::step;
      if (to - from < static_cast<std::ptrdiff_t>(is_plateau ? sizes_per_regime : 1))
        return false;
      from = to;
    }
    return levels_.end() - from >= static_cast<std::ptrdiff_t>(sizes_per_regime);
  }

  [[nodiscard]] double units(double size, double start, double end) const {
    if (form_ == Break::bend)
      return std::clamp(size, start, end) - start;
    return size > start && size <= end ? size : 0;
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
          fit_.next()[i] = weights_[i] * scales_[i] * units(sizes_[i], start, end);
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
    for (int halving = 2; halving < 16 && least < HUGE_VAL && form_ == Break::bend; ++halving) {
      const double centre = best;
      try_at(centre * (1 + std::ldexp(1.0, -halving)));
      try_at(centre * (1 - std::ldexp(1.0, -halving)));
    }
    breaks[index] = best;
    return least < HUGE_VAL;
  }

  Break form_;
  Column sizes_;
  Column scales_;
  Column levels_;
  Column weights_;
  Columns others_;
  SmallFit fit_;
};

bool are_changes(const Column& costs, std::size_t first) {
  for (std::size_t j = first + 1; j < costs.size(); ++j)
    if (!(std::abs(std::log(costs[j] / costs[j - 1])) > std::log(least_cost_change)))
      return false;
  return true;
}

/// Groups the points by regime. The curve runs level through each, with factors yet to be fitted.
Drift steps_at(const Column& sizes, const Column& breaks, CostCurve& curve) {
  Drift drift{{}, Column(breaks.size(), step_spread)};
  for (const double size : sizes)
    drift.level_of.push_back(std::lower_bound(breaks.begin(), breaks.end(), size) - breaks.begin());
  const Column levels = distinct_sizes(sizes);
  for (const double at : breaks) {
    const auto next = std::upper_bound(levels.begin(), levels.end(), at);
    curve.knots.push_back({*std::prev(next)});
    curve.knots.push_back({*next});
  }
  return drift;
}

std::optional<Explanation> fit_breaks(const Design& design, const Observations& times,
                                      const SizedWork& work, std::vector<Regressor> regressors,
                                      Break form, const Column& breaks) {
  const std::size_t first = regressors.size();
  Explanation result{CostKind::regimes, {}, {work.size, {}}};
  Drift drift;
  if (form == Break::step) {
    regressors.push_back({work.scale * work.size, work.doubts});
    drift = steps_at(design.column(work.size), breaks, result.curve);
  } else {
    double start = 0;
    for (std::size_t regime = 0; regime <= breaks.size(); ++regime) {
      const double end = regime < breaks.size() ? breaks[regime] : HUGE_VAL;
      regressors.push_back(
          {Piece{work.scale, work.size - start, end - start}.expression(), work.doubts});
      start = end;
    }
  }
  std::vector<CostBelief> beliefs(first);
  beliefs.resize(regressors.size(),
                 {mean(times.medians()) / mean(design.column(work.scale * work.size)), 2});
  Columns columns;
  for (const Regressor& regressor : regressors)
    columns.push_back(design.column(regressor.model));
  CostFit& fit = result.fit.fit;
  fit = fit_costs(columns, beliefs, times, drift);
  if (form == Break::step ? fit.factors.empty() || !are_changes(fit.factors, 0)
                          : !are_changes(fit.costs, first))
    return std::nullopt;
  // Any two slow runs at the largest sizes fit a break and a cost. A third must check them.
  const Column sizes = design.column(work.size);
  double last_runs = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i)
    last_runs += sizes[i] > breaks.back() ? fit.cleaned.runs[i] : 0;
  if (std::round(last_runs) <= sizes_per_regime)
    return std::nullopt;
  for (std::size_t k = 0; k < result.curve.knots.size(); ++k)
    result.curve.knots[k].factor = fit.factors[(k + 1) / 2];

  // A break is one more unknown, which the fit of the costs has not counted.
  const auto count = static_cast<double>(breaks.size());
  result.fit.penalty = count * (break_complexity - std::log(fit.noise.scatter));
  fit.degrees_of_freedom = std::max(fit.degrees_of_freedom - count, 1.0);
  FittedModel fitted{{}, {estimate_of(std::move(regressors), fit)}, fit.noise.scatter / 2};
  fitted.model = fitted.estimates.front().model();
  result.fit.fitted = fitted * result.curve.expression();
  return result;
}

/// The ways to see work as a size times the rest: all of it, or its part in one parameter.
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

void keep_better(std::optional<Explanation>& best, std::optional<Explanation> other) {
  if (other && (!best || other->fit.evidence() > best->fit.evidence()))
    best = std::move(other);
}

/// Nothing without enough sizes or a real change in cost.
std::optional<Explanation> fit_regimes(const Design& design, const Observations& times,
                                       const SizedWork& work,
                                       const std::vector<Regressor>& others) {
  std::optional<Explanation> best;
  if (!stays_non_negative(work.scale.normal_form(), design.range()))
    return best;
  for (const Break form : {Break::bend, Break::step}) {
    BreakSearch search(design, times, work, others, form);
    double evidence = -HUGE_VAL;
    Column breaks;
    while (breaks.size() < most_breaks && search.has_room_for(breaks.size() + 1) &&
           search.add_break(breaks)) {
      auto candidate = fit_breaks(design, times, work, others, form, breaks);
      if (candidate && candidate->fit.evidence() > evidence)
        evidence = candidate->fit.evidence();
      else if (breaks.size() > 1)
        break;
      keep_better(best, std::move(candidate));
    }
  }
  return best;
}

} // namespace

void propose_regimes(const CostProblem& problem, const CostFit& plain, Explanations& all) {
  const std::vector<PriorPart>& parts = problem.prior.parts;
  Column seconds;
  for (std::size_t j = 0; j < parts.size(); ++j)
    seconds.push_back(plain.costs[j] * mean(pick(parts[j].values, problem.times.points)));
  const PriorPart& dearest =
      parts[std::max_element(seconds.begin(), seconds.end()) - seconds.begin()];
  const Expression& work = dearest.regressor.model;
  if (work.normal_form().is_constant())
    return;
  std::vector<Regressor> others{Regressor{1}};
  Expression rest;
  for (std::size_t j = 0; j < parts.size(); ++j)
    if (&parts[j] != &dearest && !parts[j].regressor.model.normal_form().is_constant())
      rest += parts[j].regressor.model * plain.costs[j];
  if (!rest.is_zero())
    others.push_back({rest});

  // Sizes are told in the parameters, not in blocks, so that a break reads as a problem size.
  const std::vector<Term> leading = work.normal_form().leading_terms();
  std::optional<Explanation> best;
  for (SizedWork& sized :
       sizes_of(problem.timed, work * (leading.empty() ? 1 : 1 / leading.back().coefficient))) {
    sized.doubts = dearest.regressor.doubts;
    keep_better(best, fit_regimes(problem.timed, problem.times, sized, others));
  }
  if (best)
    all.emplace_back(*std::move(best)).fit.penalty += regime_odds;
}

std::optional<Explanation> search_regimes(const Design& design, const Observations& times,
                                          const NormalForm& smooth) {
  std::optional<Explanation> best;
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
      candidate->fit.penalty += complexity_of(rest * size) + size_complexity;
      keep_better(best, std::move(candidate));
    }
  }
  return best;
}

} // namespace pm
