// Which run to ask for, and which runs to measure next.

#include "api/public/support.hpp"
#include "api/settings.hpp"
#include "queries/advice.hpp"
#include "report/forecast_notes.hpp"
#include "report/laws/sections.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace priormodel {
namespace {

constexpr double most_runs = 1000;

constexpr std::pair<const char*, std::optional<pm::Interval> pm::PlanRow::*> amounts[] = {
    {"time", &pm::PlanRow::time},
    {"core_hours", &pm::PlanRow::core_hours},
    {"work", &pm::PlanRow::work},
    {"efficiency", &pm::PlanRow::efficiency},
    {"rank_memory", &pm::PlanRow::rank_memory},
    {"node_memory", &pm::PlanRow::node_memory}};

void set_goal(const Query& query, pm::PlanOptions& wanted) {
  for (const std::string& text : query.all("at"))
    if (!wanted.formulas.insert(pm::split_at_equals(text, "--at", "n=1000*p")).second)
      throw pm::InputError(fmt::format("--at {}: that parameter is given twice", text));
  if (const auto scaling = query.choice("scaling", {"strong", "weak"}))
    wanted.scaling = *scaling == 0 ? pm::Scaling::strong : pm::Scaling::weak;
  wanted.goal = {query.number("deadline"), query.number("budget"), query.number("efficiency")};
  wanted.node = {query.number("node-cores").value_or(0), query.number("node-memory").value_or(0),
                 query.number("node-ranks").value_or(0)};
}

Table table_of(const pm::Parameters& parameters, const pm::Plan& plan) {
  std::vector<std::string> columns{"cores", "nodes"};
  for (const auto& [name, amount] : amounts)
    for (const char* suffix : {"", "_low", "_high"})
      columns.push_back(std::string(name) + suffix);
  columns.insert(columns.end(), {"fits", "cannot_tell", "obstacle", "best"});
  Table table = table_with(parameters, columns);

  constexpr std::array fits{"", "yes", "perhaps", "no"};
  constexpr std::array obstacles{"", "no_model", "memory", "deadline", "budget", "efficiency"};
  for (std::size_t i = 0; i < plan.rows.size(); ++i) {
    const pm::PlanRow& row = plan.rows[i];
    std::vector<Table::Cell> cells{row.size.cores(),
                                   row.size.nodes > 0 ? row.size.nodes : Table::Cell()};
    for (const auto& [name, amount] : amounts)
      if (const std::optional<pm::Interval>& own = row.*amount)
        cells.insert(cells.end(), {own->value, own->low, own->high});
      else
        cells.resize(cells.size() + 3);
    cells.insert(cells.end(),
                 {cell(fits.at(static_cast<std::size_t>(row.fit))),
                  !row.cost() || pm::is_too_wide(*row.cost()),
                  cell(obstacles.at(static_cast<std::size_t>(row.obstacle))), plan.best == i});
    add_row(table, row.at, std::move(cells));
  }
  return table;
}

} // namespace

Table Models::plan(const std::string& parameter, const std::vector<double>& values, const Point& at,
                   const Options& options) const {
  return guarded([&] {
    const pm::ExperimentModels& models = data_->models;
    const Query query(options, {"at", "scaling", "deadline", "budget", "efficiency", "node-cores",
                                "node-memory", "node-ranks", "times-from"});
    for (const double value : values)
      require_finite({{parameter, value}});
    require_finite(at);
    pm::PlanOptions wanted{parameter, values, at};
    set_goal(query, wanted);
    std::optional<Models> timed;
    if (const auto input = query.text("times-from"))
      wanted.times_from = &timed.emplace(fit(*input)).data_->models;

    const pm::Plan plan = pm::plan(models, wanted);
    Table table = table_of(models.experiment.parameters, plan);
    std::vector<std::string> notes = pm::doubt_text(models, plan, data_->origin.input);
    for (const pm::ReportSection& section : pm::sections_of(models, plan))
      notes.insert(notes.end(), section.paragraphs.begin(), section.paragraphs.end());
    notes.insert(notes.end(), plan.warnings.begin(), plan.warnings.end());
    table.notes = as_utf8(std::move(notes));
    return table;
  });
}

Table Models::advise(const Point& at, double core_hours,
                     const std::map<std::string, std::vector<double>>& allowed,
                     const Options& options) const {
  return guarded([&] {
    const pm::ExperimentModels& models = data_->models;
    const pm::Parameters& parameters = models.experiment.parameters;
    pm::AdviceOptions wanted{point_of(models, at), core_hours};
    if (!std::isfinite(core_hours) || core_hours <= 0)
      throw pm::InputError("--budget must be a number of core hours above 0");
    const Query query(options, {"runs", "node-cores"});
    wanted.node.cores = query.number("node-cores").value_or(0);
    const double runs = query.number("runs").value_or(wanted.most_runs);
    if (runs > most_runs || runs != std::round(runs))
      throw pm::InputError(fmt::format("--runs must be a whole number up to {}", most_runs));
    wanted.most_runs = static_cast<std::size_t>(runs);
    wanted.more_values.resize(parameters.size());
    for (const auto& [name, values] : allowed) {
      const std::size_t index = parameters.require(name);
      for (const double value : values) {
        if (index == parameters.ranks() && value != std::round(value))
          throw pm::InputError(fmt::format("{} is no number of ranks", value));
        wanted.more_values[index].push_back(point_of(models, {{name, value}})[index]);
      }
    }

    const pm::Advice advice = pm::advise(models, wanted);
    Table table =
        table_with(parameters, {"new_runs", "repetitions", "core_hours", "settles_counts"});
    for (const pm::AdvisedPoint& point : advice.points)
      add_row(table, point.at,
              {1.0 * point.new_runs, 1.0 * (point.new_runs + point.earlier_runs), point.core_hours,
               point.settles_counts});
    if (!advice.points.empty())
      table.notes.push_back(fmt::format(
          "These runs should leave {:.0f}% of the doubt, for {:.3g} core hours (at most {:.3g}).",
          100 * advice.remaining_doubt, advice.core_hours, advice.most_core_hours));
    else if (advice.cheapest_run > core_hours)
      table.notes.push_back(
          fmt::format("The cheapest run takes {:.3g} core hours.", advice.cheapest_run));
    else
      table.notes.emplace_back("No run within the budget would narrow the prediction.");
    if (advice.probe)
      table.notes.push_back(pm::io::to_utf8(
          fmt::format("{} A probe prices that: {}", pm::footprint_text(*advice.probe),
                      pm::probe_command(models, *advice.probe, data_->origin.input))));
    return table;
  });
}

} // namespace priormodel
