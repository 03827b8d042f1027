// Counts that follow a formula in part of the runs only: censored regression where they stop at a
// limit, and a change point where the smallest runs take other code. The other runs are searched
// as any counts are, and the score pays for what was set aside.

#include "counts/sources/sources.hpp"

#include <algorithm>

namespace pm {
namespace {

/// One and two ranks have no inner boundaries, and programs often treat them apart.
constexpr double special_ranks = 2;
constexpr std::size_t most_special_levels = 3;

template <typename Keep>
Indices points_where(std::size_t size, const Keep& keeps) {
  Indices points;
  for (std::uint32_t i = 0; i < size; ++i)
    if (keeps(i))
      points.push_back(i);
  return points;
}

/// min(f, limit) with the scale in front: `2*min(3, log2(p))`.
Expression limited(const Expression& formula, double limit, bool is_upper) {
  const double scale =
      formula.terms().size() == 1 && formula.terms()[0].coefficient > 0 && limit != 0
          ? formula.terms()[0].coefficient
          : 1;
  return (is_upper ? min(formula / scale, limit / scale) : max(limit / scale, formula / scale)) *
         scale;
}

void propose_plateau(Scorer& scorer, const Search& search, bool is_upper) {
  const Counts& counts = scorer.counts();
  const auto [least, most] = std::minmax_element(counts.values.begin(), counts.values.end());
  const double limit = is_upper ? *most : *least;
  const Indices free =
      points_where(counts.size(), [&](auto i) { return counts.values[i] != limit; });
  const std::size_t at_limit = counts.size() - free.size();
  const double length = 2 * scorer.options().operation +
                        std::log1p(counts.steps[(is_upper ? most : least) - counts.values.begin()]);
  if ((at_limit < 2 && limit != 0) || free.size() < 2 || !(length < scorer.room()))
    return;
  for (Candidate candidate : search(counts.subset(free), Search::Runs::all)) {
    // A guess stops at a limit only where the largest run shows that.
    if (candidate.formula.is_constant() ||
        (!candidate.meets && limit != 0 && counts.values.back() != limit))
      continue;
    candidate.formula = limited(candidate.formula, limit, is_upper);
    candidate.source = Source::limit;
    candidate.score += length;
    candidate.summands = {{candidate.formula, candidate.score}};
    // A staircase rests on its last step for a while too.
    candidate.is_checked = candidate.is_checked && free.size() >= least_levels &&
                           (at_limit >= least_levels || limit == 0);
    const Column values = scorer.design().column(candidate.formula);
    bool reaches_limit = true;
    for (std::size_t i = 0; i < values.size(); ++i)
      reaches_limit = reaches_limit && (counts.values[i] != limit ||
                                        std::abs(values[i] - limit) <= 1e-12 * std::abs(limit));
    if (reaches_limit)
      scorer.add(std::move(candidate));
  }
}

void propose_without_smallest(Scorer& scorer, const Search& search, const Axis& axis) {
  const Counts& counts = scorer.counts();
  for (std::size_t first = 1; first <= most_special_levels && first < axis.levels.size(); ++first) {
    double length = 0;
    bool are_zero = true;
    for (std::size_t i = 0; i < counts.size(); ++i)
      if (axis.level_of[i] < first) {
        length += std::log1p(counts.steps[i]);
        are_zero = are_zero && counts.values[i] == 0;
      }
    const bool has_reason = are_zero || (axis.parameter == search.decomposition().ranks &&
                                         axis.levels[first - 1] <= special_ranks);
    // Over several parameters, whole lines of runs are too much to set aside without a reason.
    if (!has_reason && counts.design->axes().size() > 1)
      return;
    length += scorer.options().operation * static_cast<double>(first) +
              (has_reason ? 0 : scorer.options().irregularity);
    if (axis.levels.size() - first < least_levels + (has_reason ? 0 : 1) ||
        !(length < scorer.room(0)))
      return;
    const Indices larger =
        points_where(counts.size(), [&](auto i) { return axis.level_of[i] >= first; });
    for (Candidate candidate : search(counts.subset(larger), Search::Runs::all)) {
      if (candidate.meets && scorer.meets(candidate.formula))
        continue;
      candidate.score += length;
      candidate.exact_from = {axis.parameter, axis.levels[first]};
      scorer.add(std::move(candidate));
    }
  }
}

} // namespace

void propose_limits(Scorer& scorer, const Search& search) {
  // Runs that confirm a formula as they are need no exception.
  if (const auto& found = scorer.shortlist().candidates();
      scorer.design().axes().size() > 1 && !found.empty() && found[0].meets && found[0].is_checked)
    return;
  propose_plateau(scorer, search, true);
  propose_plateau(scorer, search, false);
  for (const Axis& axis : scorer.design().axes())
    propose_without_smallest(scorer, search, axis);
}

} // namespace pm
