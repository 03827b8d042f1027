// Which runs to measure next, as a table and as a plan for pm-run.

#include "api/public/source.hpp"
#include "api/value_list.hpp"
#include "report/findings.hpp"
#include "report/forecast_notes.hpp"

#include <fmt/format.h>

#include <cmath>

namespace priormodel {
namespace {

constexpr std::size_t most_runs = 1000;

pm::AdviceOptions advice_options(double core_hours, const Query& query) {
  if (!std::isfinite(core_hours) || core_hours <= 0)
    throw pm::InputError("--budget must be a number of core hours above 0");
  pm::AdviceOptions wanted{{}, core_hours};
  wanted.most_runs = query.whole("runs", 1, most_runs).value_or(wanted.most_runs);
  wanted.node.cores = query.places("node-cores").value_or(0);
  return wanted;
}

void allow(const pm::ExperimentModels& models, const std::string& name,
           const std::vector<double>& values, pm::AdviceOptions& wanted) {
  const pm::Parameters& parameters = models.experiment.parameters;
  if (!contains(parameters, name))
    throw pm::InputError(fmt::format(
        "write a parameter that varies and its values, such as {}=64,128", parameters[0]));
  const std::size_t index = parameters.require(name);
  wanted.more_values.resize(parameters.size());
  for (const double value : values) {
    if (index == parameters.ranks() && value != std::round(value))
      throw pm::InputError(fmt::format("{} is no number of ranks", value));
    wanted.more_values[index].push_back(point_of(models, {{name, value}})[index]);
  }
}

Table advice_table(const Models::Data& data, const pm::Advice& advice, double core_hours) {
  const pm::ExperimentModels& models = data.models;
  const pm::Parameters& parameters = models.experiment.parameters;
  Table table = table_with(parameters, {"new_runs", "repetitions", "core_hours", "settles_counts"});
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
    table.notes.push_back(
        pm::io::to_utf8(fmt::format("{} A probe prices that: {}", pm::footprint_text(*advice.probe),
                                    pm::probe_command(models, *advice.probe, data.origin.input))));
  return table;
}

documents::Document advise_runs(const Source& source, const Query& query) {
  const auto write = query.wants_json("toml") ? pm::write_advice_json : pm::write_advice_plan;
  const std::string target = query.required("at");
  pm::AdviceOptions wanted =
      advice_options(pm::io::parse_number(query.required("budget")).value_or(0), query);
  const Models fitted = source.models();
  const pm::ExperimentModels& models = models_in(fitted);
  wanted.target = pm::parse_target(models, target);
  wanted.names_fixed_parameters = !source.settings().where.empty();
  for (const std::string& text : query.all("allow"))
    parse_option("--allow", text, [&] {
      const auto [name, values] = pm::parse_assignment(text);
      allow(models, name, pm::parse_list(values), wanted);
    });
  const pm::Advice advice = pm::advise(models, wanted);
  return written([&](std::ostream& out) { write(out, models, wanted, advice, source.origin()); });
}

} // namespace

Table Models::advise(const Point& at, double core_hours,
                     const std::map<std::string, std::vector<double>>& allowed,
                     const Options& options) const {
  return guarded([&] {
    const pm::ExperimentModels& models = data_->models;
    pm::AdviceOptions wanted = advice_options(core_hours, Query(options, {"runs", "node-cores"}));
    wanted.target = point_of(models, at);
    for (const auto& [name, values] : allowed)
      allow(models, name, values, wanted);
    return advice_table(*data_, pm::advise(models, wanted), core_hours);
  });
}

documents::Document documents::advise(const Input& input, const Options& options,
                                      const Listener& listener) {
  return answer(input, options, listener, {"at", "budget", "runs", "allow", "node-cores", "format"},
                advise_runs);
}

} // namespace priormodel
