#include "counts/old/approximation.hpp"

#include "counts/old/exact_search.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// Rounding and lower-order terms disturb small counts most, and predictions start from the
/// large ones: trust grows with this power of the count.
constexpr double trust_power = 0.4;
constexpr double least_trust = 0.1;
/// Counts that move less than this, and follow no formula, are a constant.
constexpr double flat_share = 0.05;

Observations single_values(const Column& values) {
  Observations observations;
  for (const double value : values) {
    observations.points.push_back(static_cast<std::uint32_t>(observations.size()));
    observations.repetitions.push_back({value});
  }
  return observations;
}

/// Where ranks draw their work at random, the scatter of its mean falls with the root of the ranks.
std::optional<Observations> as_mean_over_ranks(const Design& design, Observations counts,
                                               const ClassicOptions& options) {
  const auto ranks =
      std::find_if(design.axes().begin(), design.axes().end(),
                   [&](const Axis& axis) { return axis.parameter == options.averaged_ranks; });
  if (ranks == design.axes().end() || !(ranks->levels.front() > 0))
    return std::nullopt;
  for (std::size_t i = 0; i < counts.size(); ++i)
    counts.trust[i] *= std::sqrt(ranks->levels[ranks->level_of[i]] / ranks->levels.back());
  return counts;
}

Approximation search(const Design& design, Observations counts, const ClassicOptions& options) {
  const Column values = counts.means();
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  if (*most - *least < flat_share * *most) {
    Approximation flat;
    flat.fitted.model = Model(NormalForm(mean(values)));
    flat.error = (*most - *least) / *most / 2;
    flat.fitted.unseen = {design.corner(), flat.error};
    return flat;
  }
  counts.may_be_disturbed = false;
  const Column sizes = relative_weights(values);
  const double largest = *std::min_element(sizes.begin(), sizes.end());
  for (const double size : sizes)
    counts.trust.push_back(std::max(std::pow(largest / size, trust_power), least_trust));
  SearchedFit fit = fit_classic(design, counts, options);
  if (const auto steadier = as_mean_over_ranks(design, std::move(counts), options))
    if (SearchedFit rival = fit_classic(design, *steadier, options);
        rival.evidence() > fit.evidence())
      fit = std::move(rival);
  return {std::move(fit.fitted), fit.fit.noise.scatter, fit.penalty};
}

/// For each axis its line through one point, if the counts are the product of those lines.
std::optional<std::vector<const Indices*>> factor_lines(const Design& design,
                                                        const Column& counts) {
  const auto lines_through = [&](std::uint32_t point) {
    std::vector<const Indices*> lines;
    for (const Axis& axis : design.axes())
      for (const Indices& line : axis.lines)
        if (line.size() == axis.levels.size() && line[axis.level_of[point]] == point)
          lines.push_back(&line);
    return lines;
  };
  for (std::uint32_t centre = 0; centre < counts.size(); ++centre) {
    std::vector<const Indices*> lines = lines_through(centre);
    if (lines.size() < design.axes().size() || !(counts[centre] > 0))
      continue;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      double product = counts[centre];
      for (std::size_t a = 0; a < lines.size(); ++a)
        product *= counts[(*lines[a])[design.axes()[a].level_of[i]]] / counts[centre];
      if (std::abs(product - counts[i]) > 1e-10 * counts[i])
        return std::nullopt;
    }
    return lines;
  }
  return std::nullopt;
}

Approximation model_line(const Design& line, const Column& counts, const ClassicOptions& options) {
  const ExactForms forms = recover_exactly({&line, counts});
  if (forms.empty())
    return search(line, single_values(counts), options);
  return {{Model(forms.front().smooth())}, 0, forms.front().complexity()};
}

/// A product repeats each line's errors along the other axes, so a search over all points would
/// take them for structure. Each line is modelled alone, exactly where it can be.
Approximation model_product(const Design& design, const Column& counts,
                            const std::vector<const Indices*>& lines,
                            const ClassicOptions& options) {
  std::vector<Approximation> factors;
  NormalForm product(1);
  for (const Indices* line : lines) {
    factors.push_back(model_line(design.subset(*line), pick(counts, *line), options));
    product = product * factors.back().fitted.model.smooth;
  }
  const Column values = design.column(product);
  const double scale = dot(values, counts) / dot(values, values);

  Approximation result{{Model::non_negative(product * scale, design.range())}};
  for (std::size_t a = 0; a < factors.size(); ++a) {
    result.error = std::hypot(result.error, factors[a].error);
    result.penalty += factors[a].penalty;
    result.fitted.unseen = {design.corner(),
                            std::max(result.fitted.unseen.share, factors[a].fitted.unseen.share)};
    NormalForm others(scale);
    for (std::size_t b = 0; b < factors.size(); ++b)
      others = a == b ? others : others * factors[b].fitted.model.smooth;
    for (Estimate estimate : factors[a].fitted.estimates) {
      for (Regressor& regressor : estimate.regressors)
        regressor.model = regressor.model * others;
      result.fitted.estimates.push_back(std::move(estimate));
    }
  }
  return result;
}

} // namespace

std::optional<Approximation> approximate(const Design& design, const Observations& counts,
                                         const ClassicOptions& options) {
  if (counts.relative_spread().value_or(0) > 0)
    return has_enough_levels(design) ? std::optional(search(design, counts, options))
                                     : std::nullopt;
  const ReducedCounts reduced = drop_idle_parameters(design, counts.means());
  if (!has_enough_levels(*reduced.design))
    return std::nullopt;
  if (reduced.design->axes().size() > 1 && reduced.design->shows_interactions())
    if (const auto lines = factor_lines(*reduced.design, reduced.counts))
      return model_product(*reduced.design, reduced.counts, *lines, options);
  return search(*reduced.design, single_values(reduced.counts), options);
}

} // namespace pm
