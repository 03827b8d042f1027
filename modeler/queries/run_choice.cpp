#include "queries/run_choice.hpp"

#include <algorithm>
#include <optional>

namespace pm {
namespace {

/// More repetitions would mostly measure what is peculiar to one configuration.
constexpr std::size_t most_repetitions = 10;
/// A run that removes less than this share of the doubt is not worth making.
constexpr double least_gain = 0.0005;
constexpr std::size_t most_openings = 8;

/// What the budget must hold for a run: the predicted cost until the highest has been asked for.
class Prices {
public:
  Prices(const std::vector<CandidateRun>& candidates,
         const std::function<double(std::size_t)>& highest_cost)
      : highest_cost_(highest_cost), is_final_(candidates.size()) {
    for (const CandidateRun& candidate : candidates)
      prices_.push_back(candidate.cost);
  }

  [[nodiscard]] double operator[](std::size_t candidate) const { return prices_[candidate]; }

  /// Whether the price was final already.
  bool settle(std::size_t candidate) {
    if (is_final_[candidate])
      return true;
    prices_[candidate] = std::max(highest_cost_(candidate), prices_[candidate]);
    is_final_[candidate] = true;
    return false;
  }

private:
  const std::function<double(std::size_t)>& highest_cost_;
  Column prices_;
  std::vector<bool> is_final_;
};

/// A choice in the making.
class Draft {
public:
  Draft(std::vector<WeightedDoubt> doubts, const std::vector<CandidateRun>& candidates,
        Prices& prices, RunLimits limits)
      : doubts_(std::move(doubts)), prices_(prices), left_(limits), initial_doubt_(doubt()) {
    for (const CandidateRun& candidate : candidates)
      runs_at_.push_back(candidate.earlier_runs);
  }

  [[nodiscard]] const RunChoice& choice() const { return choice_; }

  /// The doubt that one more run would remove, for each candidate; 0 if that is too little.
  [[nodiscard]] Column gains() const {
    Column gains(runs_at_.size());
    for (const WeightedDoubt& entry : doubts_)
      for (std::size_t c = 0; c < gains.size(); ++c)
        gains[c] += gain(entry, c);
    const double worthwhile = least_gain * doubt();
    for (std::size_t c = 0; c < gains.size(); ++c)
      if (!(gains[c] > worthwhile) || runs_at_[c] >= most_repetitions)
        gains[c] = 0;
    return gains;
  }

  /// The candidate of the highest positive `merit(candidate)` that the budget allows.
  template <typename Merit>
  std::optional<std::size_t> best_by(const Merit& merit) {
    for (;;) {
      std::optional<std::size_t> best;
      for (std::size_t c = 0; c < runs_at_.size(); ++c)
        if (prices_[c] <= left_.budget && merit(c) > (best ? merit(*best) : 0))
          best = c;
      if (!best || prices_.settle(*best))
        return best;
    }
  }

  void add_run(std::size_t candidate) {
    double lead_of_counts = 0;
    for (WeightedDoubt& entry : doubts_) {
      lead_of_counts += (entry.is_count ? 1 : -1) * gain(entry, candidate);
      if (learns(entry, candidate))
        entry.doubt.run_at(candidate);
    }
    auto runs = std::find_if(choice_.runs.begin(), choice_.runs.end(),
                             [&](const ChosenRuns& each) { return each.candidate == candidate; });
    if (runs == choice_.runs.end())
      runs = choice_.runs.insert(runs, {candidate, 0, lead_of_counts > 0});
    ++runs->count;
    ++runs_at_[candidate];
    --left_.runs;
    left_.budget -= prices_[candidate];
    choice_.highest_cost += prices_[candidate];
    choice_.remaining_doubt = doubt() / initial_doubt_;
  }

  /// Adds, one at a time, the run that removes most doubt for its price.
  void complete() {
    while (left_.runs > 0) {
      // The number of runs is scarce too, or tiny runs would use them all up.
      const double slot = left_.budget / static_cast<double>(left_.runs);
      const Column gain = gains();
      const auto best = best_by([&](std::size_t c) { return gain[c] / (prices_[c] + slot); });
      if (!best)
        break;
      add_run(*best);
    }
  }

private:
  [[nodiscard]] double doubt() const {
    double sum = 0;
    for (const WeightedDoubt& entry : doubts_)
      sum += entry.weight * entry.doubt.at_target();
    return sum;
  }

  [[nodiscard]] bool learns(const WeightedDoubt& entry, std::size_t candidate) const {
    return !entry.is_count || runs_at_[candidate] == 0;
  }

  [[nodiscard]] double gain(const WeightedDoubt& entry, std::size_t candidate) const {
    return learns(entry, candidate)
               ? entry.weight * (entry.doubt.at_target() - entry.doubt.after_run_at(candidate))
               : 0;
  }

  std::vector<WeightedDoubt> doubts_;
  Prices& prices_;
  RunLimits left_;
  double initial_doubt_;
  std::vector<std::size_t> runs_at_;
  RunChoice choice_;
};

} // namespace

RunChoice choose_runs(std::vector<WeightedDoubt> doubts,
                      const std::vector<CandidateRun>& candidates,
                      const std::function<double(std::size_t)>& highest_cost, RunLimits limits) {
  Prices prices(candidates, highest_cost);
  Draft empty(std::move(doubts), candidates, prices, limits);
  Draft plain = empty;
  plain.complete();
  RunChoice best = plain.choice();

  // Cheap runs can use up the budget that one large run would have spent better, so the runs
  // that tell most are each tried as the first.
  Column gains = empty.gains();
  for (std::size_t tried = 0; tried < most_openings; ++tried) {
    const auto opening = empty.best_by([&](std::size_t c) { return gains[c]; });
    if (!opening)
      break;
    gains[*opening] = 0;
    Draft draft = empty;
    draft.add_run(*opening);
    draft.complete();
    if (draft.choice().remaining_doubt < best.remaining_doubt)
      best = draft.choice();
  }
  return best;
}

} // namespace pm
