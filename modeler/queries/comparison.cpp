#include "queries/comparison.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// Compares models whose parameters may be in different orders.
class Comparer {
public:
  Comparer(const ExperimentModels& before, const ExperimentModels& after, const Point& at)
      : at_(at), at_before_(at) {
    const auto& old_names = before.experiment.parameters;
    const auto& new_names = after.experiment.parameters;
    if (!std::is_permutation(old_names.begin(), old_names.end(), new_names.begin(),
                             new_names.end()))
      throw InputError(fmt::format("the experiments vary different parameters ({} against {}); "
                                   "fix the extra ones with --where",
                                   fmt::join(old_names, ", "), fmt::join(new_names, ", ")));
    for (std::size_t i = 0; i < old_names.size(); ++i) {
      new_index_.push_back(std::find(new_names.begin(), new_names.end(), old_names[i]) -
                           new_names.begin());
      at_before_[i] = at[new_index_.back()];
    }
  }

  [[nodiscard]] const Point& at_before() const { return at_before_; }

  /// A growth of the first experiment in the parameters of the second.
  [[nodiscard]] NormalForm reordered(const NormalForm& growth) const {
    NormalForm result;
    for (const Term& term : growth.terms()) {
      Monomial monomial;
      for (std::size_t i = 0; i < new_index_.size(); ++i)
        monomial.factors[new_index_[i]] = term.shape.factors[i];
      result += Term{1, monomial};
    }
    return result;
  }

  /// Either model may be null, for a call path that only one experiment has.
  [[nodiscard]] MetricChange operator()(const MetricModel* before, const MetricModel* after) const {
    MetricChange change{(after != nullptr ? after : before)->metric};
    if (before != nullptr) {
      change.growth_before = reordered(before->growth);
      change.before = before->fitted.predict(at_before_);
      change.is_guessed = before->is_guessed;
    }
    if (after != nullptr) {
      change.growth_after = after->growth;
      change.after = after->fitted.predict(at_);
      change.is_guessed = change.is_guessed || after->is_guessed;
    }
    return change;
  }

private:
  Point at_;
  Point at_before_;
  std::vector<std::size_t> new_index_;
};

/// Noise changes a searched growth from one experiment to the next, so that alone is no news.
bool is_news(const MetricChange& change) {
  return change.changes_cost() || (change.changes_growth() && !change.is_guessed);
}

bool changes_growth(const PathChange& path) {
  return !path.steeper_loops.empty() ||
         (path.presence == PathChange::Presence::both &&
          std::any_of(path.metrics.begin(), path.metrics.end(), [](const MetricChange& change) {
            return change.changes_growth() && !change.is_guessed;
          }));
}

/// The growth of all loops of a call path, however small.
NormalForm growth_of_loops(const CallPathModels& path) {
  NormalForm growth(1);
  for (const MetricModel& model : path.metrics)
    if (model.metric == metric::blocks || metric::is_counter(model.metric))
      growth += model.growth;
  return growth.leading();
}

std::vector<SteeperLoop> steeper_loops(const ExperimentModels& after, std::size_t index,
                                       const GrowthCheck& check, const NormalForm& bound) {
  const CallPath& path = after.experiment.call_paths[index];
  std::vector<SteeperLoop> loops;
  for (const MetricModel* part : check.parts_of(index, metric::blocks))
    if (const GrowthFinding finding = check(index, *part, bound);
        finding.judgement == Judgement::exceeds && metric::is_counter(part->metric))
      loops.push_back(
          {part->metric, path.counters.at(part->metric).location, finding.term, finding.rise});
  return loops;
}

PathChange compare_path(const Comparer& comparer, const CallPathModels* before,
                        const CallPathModels* after, const std::string& cost_metric) {
  PathChange change;
  if (before == nullptr || after == nullptr)
    change.presence =
        before == nullptr ? PathChange::Presence::added : PathChange::Presence::removed;
  for (const MetricModel& model : (after != nullptr ? after : before)->metrics) {
    const MetricModel* old_model = before != nullptr ? before->find(model.metric) : nullptr;
    if (metric::is_counter(model.metric) || (before != nullptr && old_model == nullptr))
      continue;
    change.metrics.push_back(comparer(old_model, after != nullptr ? &model : nullptr));
    if (model.metric == cost_metric)
      change.cost_change = change.metrics.back().after.value - change.metrics.back().before.value;
  }
  return change;
}

} // namespace

bool MetricChange::changes_cost() const {
  const double slack = 1e-9 * std::abs(before.value);
  return after.low > before.high + slack || after.high < before.low - slack;
}

Comparison compare(const ExperimentModels& before, const ExperimentModels& after, const Point& at) {
  const Comparer comparer(before, after, at);
  Comparison result{after.experiment.parameters, after.cost_metric, at};
  result.trusts = {trust_at(before, comparer.at_before()), trust_at(after, at)};
  for (const MetricModel& sum : after.all_inclusive(std::nullopt))
    if (const auto old_sum = before.inclusive(sum.metric))
      result.whole_program.push_back(comparer(&*old_sum, &sum));
  if (result.whole_program.empty())
    throw InputError("the experiments have no metric in common");

  std::map<std::string, std::array<const CallPathModels*, 2>> by_name;
  for (std::size_t i = 0; i < before.call_paths.size(); ++i)
    by_name[before.experiment.call_paths[i].name][0] = &before.call_paths[i];
  for (std::size_t i = 0; i < after.call_paths.size(); ++i)
    by_name[after.experiment.call_paths[i].name][1] = &after.call_paths[i];
  const GrowthCheck check(after);
  const auto old_blocks = before.inclusive(metric::blocks);
  for (const auto& [name, sides] : by_name) {
    PathChange change = compare_path(comparer, sides[0], sides[1], after.cost_metric);
    change.name = name;
    if (sides[1] != nullptr && old_blocks)
      change.steeper_loops =
          steeper_loops(after, sides[1] - after.call_paths.data(), check,
                        comparer.reordered(sides[0] != nullptr ? growth_of_loops(*sides[0])
                                                               : old_blocks->growth));
    if (change.presence != PathChange::Presence::both || !change.steeper_loops.empty() ||
        std::any_of(change.metrics.begin(), change.metrics.end(), is_news))
      result.changes.push_back(std::move(change));
    else
      ++result.unchanged;
  }
  std::stable_sort(result.changes.begin(), result.changes.end(), [](const auto& a, const auto& b) {
    return std::pair(changes_growth(a), std::abs(a.cost_change)) >
           std::pair(changes_growth(b), std::abs(b.cost_change));
  });
  return result;
}

} // namespace pm
