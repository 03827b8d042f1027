// A program has few quantities and uses them again and again: its cells, its atoms a cell, its
// halo. So the formulas found elsewhere in it are a learned dictionary for the counts that remain.

#include "counts/sources/sources.hpp"

#include <algorithm>

namespace pm {
namespace {

constexpr std::size_t most_known_terms = 4;
constexpr std::size_t most_approximations = 4;

/// The single summands and the positive pairs that come nearest for their length.
std::vector<Indices> nearest_sets(const Scorer& scorer, const Dictionary& known) {
  const Column& weights = scorer.trusted_weights();
  const auto weighted = [&](Column column) {
    for (std::size_t i = 0; i < column.size(); ++i)
      column[i] *= weights[i];
    const double size = std::sqrt(dot(column, column));
    for (double& value : column)
      value /= size;
    return column;
  };
  const Column target = weighted(scorer.counts().values);
  const auto points = static_cast<double>(target.size());
  const CountOptions& options = scorer.options();
  Columns columns;
  Column cosines;
  std::vector<std::pair<double, Indices>> best;
  const auto consider = [&](double explained, std::initializer_list<std::uint32_t> set) {
    double score = (points - static_cast<double>(set.size())) / 2 *
                   std::log(std::max(1 - explained, 0.0) + std::pow(scorer.least_error(), 2));
    for (const std::uint32_t j : set)
      score += options.guess_weight * (options.term + known.summands[j].length);
    if (best.size() == most_approximations && score >= best.back().first)
      return;
    best.emplace_back(score, set);
    std::sort(best.begin(), best.end());
    best.resize(std::min(best.size(), most_approximations));
  };
  for (std::uint32_t j = 0; j < known.size(); ++j) {
    columns.push_back(weighted(known.columns[j]));
    cosines.push_back(dot(columns[j], target));
    consider(cosines[j] * cosines[j], {j});
    for (std::uint32_t k = 0; k < j; ++k) {
      const double overlap = dot(columns[j], columns[k]);
      const double a = cosines[j] - overlap * cosines[k];
      const double b = cosines[k] - overlap * cosines[j];
      if (a > 0 && b > 0 && overlap < 1 - 1e-12)
        consider((a * cosines[j] + b * cosines[k]) / (1 - overlap * overlap), {k, j});
    }
  }
  std::vector<Indices> sets;
  for (auto& [score, set] : best)
    sets.push_back(std::move(set));
  return sets;
}

} // namespace

void propose_known(Scorer& scorer, const Dictionary& known) {
  if (known.size() < 2)
    return;
  scorer.add_subsets(known, 1, Source::known);
  if (scorer.least_approximate_score() < scorer.room(0))
    for (const Indices& set : nearest_sets(scorer, known))
      scorer.add_nearest(known, set, Source::known);
  for (std::size_t size = 2; size <= most_known_terms; ++size)
    scorer.add_subsets(known, size, Source::known);
}

} // namespace pm
