#include "queries/plan_choice.hpp"

#include <cmath>

namespace pm {
namespace {

using Fit = MemoryForecast::Fit;
using Obstacle = PlanRow::Obstacle;

/// Values that differ by rounding alone are equal.
bool exceeds(double value, double bound) {
  return value > bound * (1 + 1e-9);
}

void judge(const PlanGoal& goal, PlanRow& row) {
  const auto misses = [](const std::optional<Interval>& amount, std::optional<double> bound,
                         double Interval::*end) {
    return amount && bound && exceeds(*amount.*end, *bound);
  };
  if (!row.cost())
    row.obstacle = Obstacle::no_model;
  else if (row.fit == Fit::no)
    row.obstacle = Obstacle::memory;
  else if (misses(row.time, goal.deadline, &Interval::value))
    row.obstacle = Obstacle::deadline;
  else if (misses(row.core_hours, goal.budget, &Interval::value))
    row.obstacle = Obstacle::budget;
  else if (exceeds(goal.efficiency.value_or(0), row.efficiency->value))
    row.obstacle = Obstacle::efficiency;
  else
    row.is_sure = row.fit != Fit::perhaps && !misses(row.time, goal.deadline, &Interval::high) &&
                  !misses(row.core_hours, goal.budget, &Interval::high) &&
                  !exceeds(goal.efficiency.value_or(0), row.efficiency->low) &&
                  (row.time || (!goal.deadline && !goal.budget));
}

/// The admitted row of the lowest price; of equals, that with the fewest cores.
template <typename Admits, typename Price>
std::optional<std::size_t> cheapest(const std::vector<PlanRow>& rows, const Admits& admits,
                                    const Price& price) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < rows.size(); ++i)
    if (admits(rows[i]) && (!best || exceeds(price(rows[*best]), price(rows[i]))))
      best = i;
  return best;
}

void mark_slower_rows(Plan& plan) {
  std::size_t fastest = plan.baseline;
  for (std::size_t i = fastest + 1; i < plan.rows.size(); ++i)
    if (const std::optional<Interval>& cost = plan.rows[i].cost()) {
      if (exceeds(cost->value, plan.rows[fastest].cost()->value))
        plan.rows[i].slower_than = fastest;
      else
        fastest = i;
    }
}

} // namespace

void choose_row(Plan& plan) {
  for (PlanRow& row : plan.rows)
    judge(plan.goal, row);
  const bool is_strong = plan.scaling == Scaling::strong;
  if (is_strong)
    mark_slower_rows(plan);

  const auto reach = [&](const PlanRow& row) {
    return is_strong ? row.cost()->value : 1 / row.size.cores();
  };
  const auto price = [&](const PlanRow& row) {
    return is_strong && plan.goal.deadline ? row.core_hours->value : reach(row);
  };
  const auto has_model = [](const PlanRow& row) { return row.cost().has_value(); };
  const auto is_wide = [](const PlanRow& row) { return row.cost() && is_too_wide(*row.cost()); };
  const auto is_likely = [](const PlanRow& row) { return row.obstacle == Obstacle::none; };
  // A job that overruns is lost, while one that is a little less efficient is not. Besides, the
  // baseline is efficient for sure, by definition.
  const auto is_safe = [&](const PlanRow& row) {
    return plan.goal.deadline || plan.goal.budget ? row.is_sure : is_likely(row) && !is_wide(row);
  };
  if (!plan.lacks_times()) {
    const auto likely = cheapest(plan.rows, is_likely, price);
    const auto safe = cheapest(plan.rows, is_safe, price);
    plan.best = safe ? safe : likely;
    plan.hopeful = likely != plan.best ? likely : std::nullopt;
  }
  plan.focus = plan.best ? *plan.best : *cheapest(plan.rows, has_model, reach);
  plan.limited_row = plan.focus;
  for (std::size_t i = plan.focus + 1; i < plan.rows.size() && plan.limited_row == plan.baseline;
       ++i)
    if (has_model(plan.rows[i]))
      plan.limited_row = i;
  plan.undecided =
      is_wide(plan.rows[plan.focus])
          ? plan.focus
          : cheapest(plan.rows, is_wide, [](const PlanRow& row) { return row.size.cores(); });
}

} // namespace pm
