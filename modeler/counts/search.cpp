// Branch and bound over the sources of candidates. Each is asked in turn, and skips what could not
// score within the window of the best so far, so their order changes the time but not the result.

#include "counts/search.hpp"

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

std::vector<Candidate> Search::operator()(const Counts& counts, Runs runs) const {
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
  Shortlist scaled(options_.window);
  for (Candidate candidate : answer->second) {
    candidate.formula = candidate.formula * unit;
    // A rounded number of trips is seldom multiplied by much, so a large scale speaks against it.
    if (candidate.source == Source::rounding)
      candidate.score +=
          std::abs(std::log(std::abs(candidate.formula.terms().back().coefficient))) / 2;
    scaled.add(std::move(candidate));
  }
  return scaled.candidates();
}

} // namespace pm
