#include "laws/speedup/scaling_law.hpp"

#include "numerics/cost_fit.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

constexpr std::array overhead_growths{Factor::of(0, 1, 1), Factor::of(1, 2), Factor::of(1),
                                      Factor::of(1, 1, 1), Factor::of(2)};
/// Log-odds by which a curve with an overhead must beat the plain law to be taken, and within
/// which of the best curve another still widens the interval.
constexpr double convincing_odds = 4.5;
constexpr double plausible_odds = 2.5;
/// An overhead below this share of the time at the most ranks is rounding, whatever the odds.
constexpr double least_overhead = 0.005;

struct Curve {
  ScalingLaw law;
  double log_likelihood = 0;
};

double growth_from_one(Factor growth, double ranks) {
  return growth(ranks) - growth(1);
}

template <typename Function>
Column map(const Column& values, const Function& function) {
  Column result(values.size());
  std::transform(values.begin(), values.end(), result.begin(), function);
  return result;
}

double spare_runs(const CostFit& fit) {
  return fit.cleaned.total_runs - static_cast<double>(fit.costs.size());
}

/// Fieller's interval of the ratio of two sums of the coefficients, cut to [0, 1].
Interval share_of(const Column& part, const Column& whole, const CostFit& fit, Factor growth = {}) {
  const double top = dot(part, fit.costs);
  const double bottom = dot(whole, fit.costs);
  Interval share{std::clamp(top / bottom, 0.0, 1.0), 0, 1};
  if (spare_runs(fit) < 0.5)
    return share;
  // Choosing an overhead's growth uses up a run. Below two, the fit assumes noise in their place.
  const double t = student_95(std::max(spare_runs(fit) - (growth.is_one() ? 0 : 1), 2.0));
  const auto covariance = [&](const Column& a, const Column& b) {
    return t * t * dot(a, combine(fit.covariance, b));
  };
  const double a = bottom * bottom - covariance(whole, whole);
  const double b = top * bottom - covariance(part, whole);
  const double c = top * top - covariance(part, part);
  if (a > 0) {
    const double reach = std::sqrt(std::max(b * b - a * c, 0.0));
    share.low = std::clamp((b - reach) / a, 0.0, share.value);
    share.high = std::clamp((b + reach) / a, share.value, 1.0);
  }
  return share;
}

std::optional<Curve> finish(ScalingLaw law, const Column& ranks, const CostFit& fit,
                            const Observations& times) {
  if (law.time_on_one <= 0 || !std::isfinite(law.time_on_one))
    return std::nullopt;
  if (!law.overhead_growth.is_one() &&
      !(law.overhead_at(ranks.back()) > least_overhead * law.time(ranks.back())))
    return std::nullopt;
  law.is_checked = spare_runs(fit) >= 0.5;
  const Column typical = estimate_points(times).values;
  for (std::size_t i = 0; i < ranks.size(); ++i)
    law.error = std::max(law.error, std::abs(law.time(ranks[i]) / typical[i] - 1));
  // With few runs the noise is itself a guess, and a likelihood ratio says less than it seems to.
  const auto runs = static_cast<double>(times.samples());
  return Curve{law, fit.cleaned.log_likelihood * std::max(runs - 2.5, 1.0) / runs};
}

/// Fits with the coefficient of one column held at zero.
CostFit fit_without(std::size_t column, Columns columns, const Observations& times) {
  const auto offset = static_cast<std::ptrdiff_t>(column);
  columns.erase(columns.begin() + offset);
  CostFit fit = fit_coefficients(columns, times);
  fit.costs.insert(fit.costs.begin() + offset, 0);
  return fit;
}

std::optional<Curve> fit_amdahl(const Column& ranks, const Observations& times, Factor growth) {
  Columns columns{Column(ranks.size(), 1.0), map(ranks, [](double p) { return 1 / p; })};
  if (!growth.is_one())
    columns.push_back(map(ranks, [&](double p) { return growth_from_one(growth, p); }));
  CostFit fit = fit_coefficients(columns, times);
  Column serial(columns.size());
  Column whole(columns.size());
  serial[0] = whole[0] = whole[1] = 1;

  ScalingLaw law{Scaling::strong, 0, share_of(serial, whole, fit, growth)};
  law.is_superlinear = law.serial_fraction.high == 0 && fit.costs[0] < -1e-6 * fit.costs[1];
  if (fit.costs[0] < 0 || fit.costs[1] < 0)
    fit = fit_without(fit.costs[0] < 0 ? 0 : 1, columns, times);
  law.time_on_one = dot(whole, fit.costs);
  law.serial_fraction.value = fit.costs[0] / law.time_on_one;
  law.overhead = growth.is_one() ? 0 : fit.costs[2];
  law.overhead_growth = growth;
  return finish(law, ranks, fit, times);
}

/// Gustafson's 1 / time is linear in 1 / p. The noise is the times', so they are what is fitted,
/// by Gauss-Newton steps.
std::optional<Curve> fit_gustafson(const Column& ranks, const Observations& times) {
  const Columns rate_columns{Column(ranks.size(), 1.0), map(ranks, [](double p) { return 1 / p; })};
  const Column typical = times.medians();
  Column rates =
      solve_non_negative({rate_columns, map(typical, [](double t) { return 1 / t; }), typical})
          .coefficients;
  CostFit fit;
  for (int round = 0; round < 4; ++round) {
    const Column squares = map(combine(rate_columns, rates), [](double r) { return 1 / (r * r); });
    Columns columns{squares, squares};
    for (std::size_t i = 0; i < ranks.size(); ++i)
      columns[1][i] /= ranks[i];
    fit = fit_coefficients(columns, times);
    for (std::size_t j = 0; j < rates.size(); ++j)
      fit.costs[j] = rates[j] = 2 * rates[j] - fit.costs[j];
  }
  ScalingLaw law{Scaling::weak, 1 / (rates[0] + rates[1]), share_of({0, 1}, {1, 1}, fit)};
  law.is_superlinear = law.serial_fraction.high == 0 && rates[1] < -1e-6 * rates[0];
  if (rates[0] < 0 || rates[1] < 0) {
    const bool is_flat = rates[1] < 0;
    const CostFit edge = fit_coefficients({is_flat ? rate_columns[0] : ranks}, times);
    law.time_on_one = edge.costs[0];
    law.serial_fraction = {is_flat ? 0.0 : 1.0, is_flat ? 0 : law.serial_fraction.low,
                           is_flat ? law.serial_fraction.high : 1};
    fit.cleaned = edge.cleaned;
  }
  return finish(law, ranks, fit, times);
}

std::optional<Curve> fit_weak_overhead(const Column& ranks, const Observations& times,
                                       Factor growth) {
  const Column grown = map(ranks, [&](double p) { return growth_from_one(growth, p); });
  const CostFit fit = fit_coefficients({Column(ranks.size(), 1.0), grown}, times);
  // Gustafson's law solved for s: (1 - T(1) / T(p)) * p / (p - 1).
  const double most = ranks.back();
  const Interval share =
      share_of({0, grown.back() * most / (most - 1)}, {1, grown.back()}, fit, growth);
  return finish({Scaling::weak, fit.costs[0], share, fit.costs[1], growth}, ranks, fit, times);
}

} // namespace

double ScalingLaw::overhead_at(double ranks) const {
  return overhead * growth_from_one(overhead_growth, ranks);
}

double ScalingLaw::slowdown_at(double ranks) const {
  if (slowdowns.empty() || ranks <= slowdowns.begin()->first)
    return 0;
  // The sum over the ranks follows the cost of a block, so that is what is interpolated.
  const auto summed = [](const auto& run) { return run->first * run->second; };
  const auto above = slowdowns.lower_bound(std::min(ranks, slowdowns.rbegin()->first));
  const auto below = std::prev(above);
  const double rise = summed(above) - summed(below);
  if (ranks > above->first && (!slowdown_goes_on || rise < 0))
    return summed(above) / ranks;
  return (summed(below) + rise * (ranks - below->first) / (above->first - below->first)) / ranks;
}

double ScalingLaw::time(double ranks) const {
  const double s = serial_fraction.value;
  if (scaling == Scaling::strong)
    return time_on_one * (s + (1 - s) / ranks) + overhead_at(ranks) + slowdown_at(ranks);
  return overhead > 0 ? time_on_one + overhead_at(ranks)
                      : time_on_one * ranks / (ranks - s * (ranks - 1));
}

Interval ScalingLaw::time_bounds(double ranks) const {
  const auto time_with = [&](double serial, bool goes_on) {
    ScalingLaw other = *this;
    other.serial_fraction.value = serial;
    other.slowdown_goes_on = goes_on;
    return other.time(ranks);
  };
  return {time(ranks), time_with(serial_fraction.low, false),
          time_with(serial_fraction.high, true)};
}

double ScalingLaw::speedup(double ranks, double seconds) const {
  return (scaling == Scaling::weak ? ranks : 1) * time_on_one / seconds;
}

Interval ScalingLaw::limit() const {
  const double most =
      std::max(serial_fraction.high, apparent_serial_fraction.value_or(serial_fraction).high);
  return {1 / serial_fraction.value, 1 / most, 1 / serial_fraction.low};
}

std::optional<double> ScalingLaw::best_ranks() const {
  if (scaling == Scaling::weak || overhead <= 0)
    return std::nullopt;
  // The time falls, then rises: bisect for the first count that one more rank does not beat.
  double falling = 0;
  double rising = 1e9;
  while (rising - falling > 1) {
    const double middle = std::floor((falling + rising) / 2);
    (time(middle + 1) < time(middle) ? falling : rising) = middle;
  }
  return rising;
}

std::optional<ScalingLaw> fit_scaling_law(Scaling scaling, const Column& ranks,
                                          const Observations& times) {
  const bool is_strong = scaling == Scaling::strong;
  const std::optional<Curve> plain =
      is_strong ? fit_amdahl(ranks, times, {}) : fit_gustafson(ranks, times);
  std::vector<Curve> curves;
  if (plain)
    curves.push_back(*plain);
  // An overhead and the choice of its growth each use up a rank count.
  const bool can_show_overhead = ranks.size() >= (is_strong ? 4U : 3U);
  if (can_show_overhead)
    for (const Factor growth : overhead_growths)
      if (const auto curve = is_strong ? fit_amdahl(ranks, times, growth)
                                       : fit_weak_overhead(ranks, times, growth))
        curves.push_back(*curve);
  if (curves.empty())
    return std::nullopt;

  const Curve& likeliest =
      *std::max_element(curves.begin(), curves.end(), [](const Curve& a, const Curve& b) {
        return a.log_likelihood < b.log_likelihood;
      });
  const Curve& chosen = plain && likeliest.log_likelihood < plain->log_likelihood + convincing_odds
                            ? *plain
                            : likeliest;
  ScalingLaw law = chosen.law;
  law.can_show_overhead = can_show_overhead;
  // Rivals widen the interval once the times give any reason to doubt the plain law.
  if (!plain || likeliest.log_likelihood > plain->log_likelihood + plausible_odds)
    for (const Curve& curve : curves)
      if (curve.log_likelihood > likeliest.log_likelihood - plausible_odds) {
        law.serial_fraction.low = std::min(law.serial_fraction.low, curve.law.serial_fraction.low);
        law.serial_fraction.high =
            std::max(law.serial_fraction.high, curve.law.serial_fraction.high);
      }
  return law;
}

} // namespace pm
