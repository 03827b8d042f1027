#include "io/table/cost.hpp"

#include "core/metrics.hpp"
#include "io/collector.hpp"
#include "io/table/levels.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm::io {
namespace {

using Values = TableLayout::Values;
using Scope = Title::Scope;

/// 0 is none.
int claim(const Table& table, const Values& values) {
  const TableColumn& column = table.columns[values.column];
  if (values.metric == metric::time)
    return 5;
  if (values.metric == default_metric && !holds_times(table, values))
    return 1;
  const Scope scope = column.meaning.scope;
  if (holds_times(table, values))
    return scope == Scope::whole ? 4 : scope == Scope::part ? 3 : 2;
  if (!column.meaning.is_statistic || scope != Scope::whole)
    return 0;
  // A `total` may be the whole of which `io_time` is a part, or a number of cores.
  const Levels levels(column);
  return levels.is_whole && levels.look_designed() ? 0 : 3;
}

/// Keeps those that pass, if any does.
template <typename Test>
void prefer(std::vector<Values>& all, Test test) {
  if (std::any_of(all.begin(), all.end(), test))
    all.erase(std::stable_partition(all.begin(), all.end(), test), all.end());
}

} // namespace

bool holds_times(const Table& table, const Values& values) {
  const TableColumn& column = table.columns[values.column];
  if (column.meaning.is_time || column.has_durations || !values.units)
    return column.meaning.is_time || column.has_durations;
  const TableColumn& units = table.columns[*values.units];
  return std::any_of(units.rows.begin(), units.rows.end(), [&](std::uint32_t cell) {
    return time_unit(units.cells[cell].text).has_value();
  });
}

std::vector<Values> likeliest_costs(const Table& table, const std::vector<Values>& all) {
  std::vector<Values> best;
  int best_claim = 1;
  for (const Values& values : all) {
    const int own = claim(table, values);
    if (own > best_claim)
      best.clear();
    if (own >= best_claim)
      best.push_back(values);
    best_claim = std::max(best_claim, own);
  }
  return best;
}

void choose_cost(const Table& table, const std::vector<Values>& rivals, TableLayout& layout) {
  std::vector<Values> best = likeliest_costs(table, rivals);
  const bool has_claim = !best.empty();
  if (!has_claim)
    best = rivals;
  prefer(best, [&](const Values& values) { return table.columns[values.column].varies(); });
  if (best.empty())
    return;
  const Values& first = best.front();
  layout.cost = first.metric;
  std::vector<std::size_t> columns;
  for (const Values& values : best)
    if (columns.empty() || values.metric != first.metric)
      columns.push_back(values.column);
  // `mean_ms` and `median_ms` measure the same, but `setup_time` and `solve_time` do not.
  const bool are_alike = std::all_of(best.begin(), best.end(), [&](const Values& values) {
    return table.columns[values.column].meaning.scope == Scope::whole;
  });
  if (columns.size() > 1 && (!has_claim || !are_alike))
    table.fail(fmt::format("{}; name the one to model as the cost with --metric",
                           has_claim
                               ? "the run's time may be any of " + table.titles(columns)
                               : "none of " + table.titles(columns) + " is titled as a time"));
  const std::string title = quote(table.columns[first.column].title);
  // No title says that this part is the one that matters.
  if (table.columns[first.column].meaning.scope == Scope::part)
    for (const Values& values : rivals)
      if (values.metric != first.metric && holds_times(table, values))
        columns.push_back(values.column);
  if (columns.size() > 1)
    layout.doubts.push_back(fmt::format(
        "of {}, took the first for the run's time; --metric names another", table.titles(columns)));
  else if (!holds_times(table, first) && first.metric != default_metric)
    layout.doubts.push_back(fmt::format("{} is not titled as a time, but stands for the cost{}",
                                        title,
                                        rivals.size() > 1 ? "; --metric names another" : ""));
}

} // namespace pm::io
