// Branch and bound over the sources of candidates. Each is asked in turn, and skips what could not
// score within the window of the best so far, so their order changes the time but not the result.

#include "counts/search.hpp"

#include "core/simplify.hpp"
#include "counts/sources/sources.hpp"

#include <algorithm>

namespace pm {

std::vector<Candidate> Search::ask_sources(const Counts& counts, Runs runs) const {
  Scorer scorer(counts, options_);
  const bool is_line = counts.design->axes().size() == 1;
  bool is_product = false;
  if (is_line)
    propose_powers(scorer, decomposition_);
  else
    is_product = propose_products(scorer, *this);
  // Lines that all have their formula leave nothing to round across parameters.
  if (!is_product || !scorer.shortlist().candidates().front().meets) {
    propose_roundings(scorer, decomposition_);
    propose_uneven_blocks(scorer, decomposition_);
  }
  if (!is_product) {
    propose_approximations(scorer);
    propose_rounded_guesses(scorer);
  }
  if (runs == Runs::some_may_differ)
    propose_limits(scorer, *this);
  return scorer.shortlist().candidates();
}

std::vector<Candidate> Search::search(const Counts& counts, Runs runs, bool knows_scale) const {
  if (counts.is_constant()) {
    Candidate constant{counts.values.front()};
    constant.is_checked = counts.size() >= least_levels && counts.design->separates_parameters();
    constant.summands.push_back({1});
    return {std::move(constant)};
  }
  Counts reduced = counts.without_idle_parameters();
  double unit = 1;
  if (auto steps = whole_steps(reduced.values)) {
    const auto pivot = std::max_element(
        steps->begin(), steps->end(), [](double a, double b) { return std::abs(a) < std::abs(b); });
    unit = reduced.values[pivot - steps->begin()] / *pivot;
    reduced = Counts::of(*reduced.design, *std::move(steps), reduced.steps);
  }
  const std::tuple key(reduced.design, runs, reduced.values, reduced.steps);
  std::unique_lock lock(mutex_);
  auto answer = answers_.find(key);
  if (answer == answers_.end()) {
    lock.unlock();
    std::vector<Candidate> found = ask_sources(reduced, runs);
    const bool is_telling =
        reduced.design->shows_interactions() && reduced.design->separates_parameters();
    for (Candidate& candidate : found)
      candidate.is_checked = candidate.is_checked && is_telling;
    lock.lock();
    answer = answers_.emplace(key, std::move(found)).first;
  }
  lock.unlock();
  std::vector<Candidate> found = answer->second;
  for (Candidate& candidate : found)
    candidate.formula = candidate.formula * unit;
  const auto is_blocks = [](const Candidate& candidate) {
    return candidate.source == Source::process_grid && is_rounded(candidate.formula);
  };
  // Blocks that divide evenly in every run have lost their extent to the common unit.
  const bool may_hide_blocks =
      std::any_of(found.begin(), found.end(), is_blocks) && !is_blocks(found.front());
  if (may_hide_blocks && unit > 1) {
    Scorer whole(counts.without_idle_parameters(), options_);
    propose_uneven_blocks(whole, decomposition_);
    const std::vector<Candidate>& more = whole.shortlist().candidates();
    found.insert(found.end(), more.begin(), more.end());
  }
  Shortlist scaled(options_.window);
  for (Candidate& candidate : found) {
    // A rounded number of trips is seldom multiplied by much, so a large scale speaks against it.
    const bool rounds_trips =
        candidate.source == Source::rounding ||
        (candidate.source == Source::product && is_rounded(candidate.formula));
    if ((knows_scale && rounds_trips) || (may_hide_blocks && is_blocks(candidate)))
      candidate.score +=
          std::abs(std::log(std::abs(candidate.formula.terms().back().coefficient))) / 2;
    scaled.add(std::move(candidate));
  }
  return scaled.candidates();
}

} // namespace pm
