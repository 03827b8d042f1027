#include "counts/old/recovery.hpp"

#include "counts/old/exact_search.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// A rival this much more complex than the simplest form casts no doubt on it.
constexpr double far_fetched = 2;
/// Choosing the points is a freedom too, so this many values of a parameter must remain.
constexpr std::size_t least_remaining_levels = 4;
constexpr std::size_t most_special_levels = 3;
constexpr double overtaking_share = 0.4;

/// A model is its form without the rounding. Rounding a falling quotient, as in `p * (n / p)`,
/// matters ever more, so a form that it has already overtaken says nothing of larger runs.
bool is_overtaken_by_rounding(const ExactForm& form, const ReducedCounts& reduced) {
  if (!form.is_rounded())
    return false;
  const NormalForm smooth = form.smooth();
  for (const Axis& axis : reduced.design->axes())
    for (const Indices& line : axis.lines) {
      const Point& first = reduced.design->points()[line.front()];
      const Point& last = reduced.design->points()[line.back()];
      const auto falls = [&](const Atom& atom) {
        return std::any_of(atom.roundings.begin(), atom.roundings.end(),
                           [&](const Rounded& r) { return r.inner(last) < r.inner(first); });
      };
      const Column counts = pick(reduced.counts, line);
      const double largest = *std::max_element(counts.begin(), counts.end());
      if (line.size() == axis.lines.front().size() && largest > 0 &&
          std::abs(smooth(last) - counts.back()) > overtaking_share * largest &&
          std::any_of(form.atoms.begin(), form.atoms.end(), falls))
        return true;
    }
  return false;
}

std::optional<Recovered> recover_everywhere(const Design& experiment, const Observations& counts) {
  if (counts.relative_spread().value_or(0) > 0 || counts.size() == 0)
    return std::nullopt;
  const Design& design = experiment.subset(counts.points);
  const ReducedCounts reduced = drop_idle_parameters(design, counts.means());
  const ExactForms forms =
      has_enough_levels(*reduced.design) ? recover_exactly(reduced) : ExactForms{};
  if (forms.empty() || is_overtaken_by_rounding(forms.front(), reduced))
    return std::nullopt;

  const ExactForm& best = forms.front();
  const NormalForm formula = best.smooth();
  const bool is_signed = *std::min_element(reduced.counts.begin(), reduced.counts.end()) < 0;
  const auto bounded = [&](const NormalForm& each) {
    return is_signed ? Model(each) : Model::non_negative(each, experiment.range());
  };
  Recovered recovered;
  recovered.fitted.model = bounded(formula);
  recovered.exactness = best.is_rounded() ? Exactness::rounded : Exactness::exact;
  if (best.is_rounded())
    recovered.fitted.roundings.emplace_back([best, formula](const Point& at) {
      const double smooth = formula(at);
      return smooth > 0 ? std::max(best(at) / smooth, 0.0) : 1;
    });
  std::vector<Estimate> estimates{Estimate::certain(recovered.fitted.model)};
  for (const ExactForm& rival : forms)
    if ((!best.is_checked || rival.complexity() < best.complexity() + far_fetched) &&
        !agree_far_out(formula, rival.smooth(), design.range()))
      estimates.push_back(Estimate::certain(bounded(rival.smooth())));
  if (!best.is_checked || estimates.size() > 1) {
    recovered.exactness = Exactness::unchecked;
    recovered.fitted.estimates = std::move(estimates);
  }
  return recovered;
}

/// The counts that `keeps` selects by their position, if they still show every parameter.
template <typename Keep>
std::optional<Observations> part_of(const Design& experiment, const Observations& counts,
                                    const Keep& keeps) {
  Observations part;
  for (std::size_t i = 0; i < counts.size(); ++i)
    if (keeps(i)) {
      part.points.push_back(counts.points[i]);
      part.repetitions.push_back(counts.repetitions[i]);
    }
  if (part.size() == counts.size() || part.size() < least_remaining_levels)
    return std::nullopt;
  const std::vector<Axis>& before = experiment.subset(counts.points).axes();
  const std::vector<Axis>& after = experiment.subset(part.points).axes();
  const auto remains = [](const Axis& all, const Axis& kept) {
    return kept.levels.size() >= std::min(least_remaining_levels, all.levels.size());
  };
  if (!std::equal(before.begin(), before.end(), after.begin(), after.end(), remains))
    return std::nullopt;
  return part;
}

std::optional<Recovered> recover_once_started(const Design& experiment,
                                              const Observations& counts) {
  const std::optional<Observations> started = once_started(experiment, counts);
  std::optional<Recovered> recovered =
      started ? recover_everywhere(experiment, *started) : std::nullopt;
  if (!recovered || !is_exact(recovered->exactness))
    return std::nullopt;
  // A bound that rounds to nothing leaves a formula that is small there. A branch does not.
  const Design& design = experiment.subset(counts.points);
  const Column values = counts.means();
  const Column expected = design.column(recovered->fitted.model);
  for (const Axis& axis : design.axes())
    for (const Indices& line : axis.lines) {
      const auto first =
          std::find_if(line.begin(), line.end(), [&](std::uint32_t i) { return values[i] != 0; });
      if (first != line.end() && std::any_of(line.begin(), first, [&](std::uint32_t i) {
            return !(expected[i] < values[*first]);
          }))
        return std::nullopt;
    }
  recovered->exactness = Exactness::rounded;
  return recovered;
}

} // namespace

bool agree_far_out(const NormalForm& a, const NormalForm& b, const Range& range) {
  Point far = range.high;
  for (double& value : far)
    value *= 64;
  return std::abs(a(far) - b(far)) <= 0.1 * std::abs(a(far));
}

std::optional<Observations> once_started(const Design& experiment, const Observations& counts) {
  const auto is_zero = [&](std::size_t i) { return counts.repetitions[i].back() == 0; };
  const auto has_started = [&](std::size_t i) {
    const Point& here = experiment.points()[counts.points[i]];
    for (std::size_t other = 0; other < counts.size(); ++other)
      if (const Point& there = experiment.points()[counts.points[other]];
          !is_zero(other) &&
          std::equal(there.begin(), there.end(), here.begin(), std::less_equal()))
        return true;
    return false;
  };
  return part_of(experiment, counts, [&](std::size_t i) { return !is_zero(i) || has_started(i); });
}

std::optional<Recovered> recover(const Design& experiment, const Observations& counts) {
  std::optional<Recovered> recovered = recover_everywhere(experiment, counts);
  if (!recovered || !is_exact(recovered->exactness))
    if (auto started = recover_once_started(experiment, counts))
      return started;
  return recovered;
}

std::optional<FittedModel> recover_beyond_smallest(const Design& experiment,
                                                   const Observations& counts) {
  for (const Axis& axis : experiment.subset(counts.points).axes())
    for (std::size_t lowest = 1;
         lowest <= most_special_levels && lowest + least_remaining_levels <= axis.levels.size();
         ++lowest) {
      const auto larger =
          part_of(experiment, counts, [&](std::size_t i) { return axis.level_of[i] >= lowest; });
      if (auto recovered = larger ? recover_everywhere(experiment, *larger) : std::nullopt;
          recovered && is_exact(recovered->exactness))
        return std::move(recovered->fitted);
    }
  return std::nullopt;
}

} // namespace pm
