// Formulas and predictions, of the whole program and of its parts.

#include "api/public/query.hpp"
#include "api/public/support.hpp"
#include "core/names.hpp"
#include "queries/grouping.hpp"
#include "queries/notes.hpp"
#include "queries/selection.hpp"
#include "report/forecast_notes.hpp"
#include "report/listing.hpp"
#include "report/short_formula.hpp"
#include "report/trust_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace priormodel {

struct Model::Data {
  Models all;
  pm::Group group; ///< For the whole program, it has every call path and no name.
  pm::MetricModel model;

  [[nodiscard]] const pm::ExperimentModels& models() const { return models_in(all); }
};

namespace {

void require_metric(const pm::ExperimentModels& models, const std::string& metric) {
  std::set<std::string> modelled;
  for (const pm::CallPathModels& path : models.call_paths)
    for (const pm::MetricModel& model : path.metrics)
      if (!pm::metric::is_counter(model.metric))
        modelled.insert(model.metric);
  if (modelled.count(metric) == 0)
    throw pm::InputError(fmt::format("there are no models of {}; there are of {}",
                                     pm::io::quote(metric), fmt::join(modelled, ", ")));
}

/// The group of that very name, or else the only one whose call paths end so.
pm::Group group_named(const pm::ExperimentModels& models, const std::string& name,
                      pm::Grouping grouping) {
  std::vector<pm::Group> groups = pm::groups_of(models, grouping);
  for (pm::Group& group : groups)
    if (group.name == name)
      return std::move(group);
  const std::vector<bool> matches = pm::match_name(models.experiment, name);
  std::vector<std::string> names;
  const pm::Group* found = nullptr;
  for (const pm::Group& group : groups)
    if (std::any_of(group.call_paths.begin(), group.call_paths.end(),
                    [&](std::size_t path) { return matches[path]; })) {
      names.push_back(group.name);
      found = &group;
    }
  if (names.size() != 1)
    throw pm::InputError(fmt::format("{} does not name one {}; it fits {}", pm::io::quote(name),
                                     pm::name_of(grouping.by), pm::io::list_some(names, 5)));
  return *found;
}

pm::Group whole_program(const pm::ExperimentModels& models) {
  pm::Group group;
  for (std::size_t i = 0; i < models.call_paths.size(); ++i)
    if (models.call_paths[i].persists)
      group.parts.push_back({i});
  return group;
}

/// What is doubtful about the cost of a group's own call paths: the first note of each kind.
std::vector<pm::Diagnostic> diagnostics_of(const pm::ExperimentModels& models,
                                           const pm::Group& group, const std::string& metric) {
  std::vector<pm::Diagnostic> notes;
  std::set<std::string> kinds;
  for (const std::size_t path : group.call_paths)
    for (const pm::Diagnostic& note : models.call_paths[path].diagnostics)
      if (metric == models.cost_metric && kinds.insert(note.kind).second)
        notes.push_back(note);
  return notes;
}

/// As in the text of pm-model.
std::string readable(const pm::ExperimentModels& models, const pm::MetricModel& model) {
  const pm::ExpressionWriter write(models.experiment.parameters, pm::Notation::readable);
  if (model.exactness == pm::Exactness::no_formula)
    return pm::formula_text(write, models.experiment, model);
  const pm::ShortFormula formula(models, model, models.largest_point);
  return write(formula.terms) + formula.ending;
}

Prediction prediction_of(const pm::Interval& interval) {
  return {interval.value, interval.low, interval.high, pm::is_too_wide(interval)};
}

/// Unlike the whole program's notes, these are cheap enough for each point of a curve.
std::vector<std::string> far_notes(const pm::Experiment& experiment, const pm::Point& at) {
  const pm::Range range = pm::Range::of(experiment.points);
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < at.size(); ++i)
    if ((at[i] > range.high[i] && at[i] >= pm::far_outside * range.high[i]) ||
        (range.low[i] > 0 && at[i] * pm::far_outside <= range.low[i]))
      notes.push_back(fmt::format("The target lies far outside the runs, which have {} from {} to "
                                  "{}. No interval allows for what first shows at that scale.",
                                  experiment.parameters[i], range.low[i], range.high[i]));
  return notes;
}

/// What the text of pm-model leads with, and its notes.
std::vector<std::string> notes_on(const Models::Data& data, const pm::Forecast& forecast) {
  const pm::ExperimentModels& models = data.models;
  std::vector<std::string> notes = pm::trust_text(models, forecast, data.origin.input);
  for (const pm::Diagnostic& note : pm::notes_of(models, forecast, data.origin.input))
    if (std::find(notes.begin(), notes.end(), note.message) == notes.end())
      notes.push_back(note.message);
  for (const pm::Note& note : pm::notable_notes(models, {forecast.at}))
    notes.push_back(fmt::format(
        "{}{}: {}", pm::short_region_name(models.experiment.call_paths[note.call_paths[0]].region),
        note.call_paths.size() > 1 ? fmt::format(" and {} more", note.call_paths.size() - 1) : "",
        note.message));
  return as_utf8(std::move(notes));
}

std::vector<Table::Cell> formula_row(const pm::ExperimentModels& models, const pm::Group& group,
                                     const pm::MetricModel& model) {
  const pm::Parameters& parameters = models.experiment.parameters;
  const pm::ExpressionWriter for_people(parameters, pm::Notation::readable);
  std::vector<std::string> kinds;
  for (const pm::Diagnostic& note : diagnostics_of(models, group, model.metric))
    kinds.push_back(note.kind);
  std::vector<Table::Cell> row{
      cell(group.name),
      cell(group.label),
      cell(group.location),
      cell(model.metric),
      cell(pm::basis_name(model.basis)),
      cell(model.exactness ? pm::exactness_text(parameters, model) : ""),
      cell(readable(models, model)),
      cell(pm::ExpressionWriter(parameters, pm::Notation::python)(model.fitted.model)),
      cell(model.prior.empty() ? "" : for_people.prior(model.prior)),
      cell(for_people(model.growth)),
      model.quality.mean_error,
      cell(fmt::format("{}", fmt::join(kinds, " ")))};
  const pm::Monomial growth = model.growth.growth();
  for (std::size_t i = 0; i < parameters.size(); ++i)
    row.insert(row.end(), {growth.factors[i].power(), 1.0 * growth.factors[i].log});
  return row;
}

} // namespace

Model::Model(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

std::string Model::name() const {
  return pm::io::to_utf8(data_->group.name);
}

std::string Model::metric() const {
  return data_->model.metric;
}

std::string Model::formula() const {
  return pm::io::to_utf8(readable(data_->models(), data_->model));
}

Prediction Model::predict(const Point& at) const {
  return guarded([&] {
    const pm::ExperimentModels& models = data_->models();
    const pm::Point target = point_of(models, at);
    Prediction result = prediction_of(pm::predict(models, data_->model, target));
    result.notes = far_notes(models.experiment, target);
    for (const pm::Diagnostic& note : diagnostics_of(models, data_->group, metric()))
      result.notes.push_back(pm::io::to_utf8(note.message));
    return result;
  });
}

Table Model::measurements() const {
  const pm::Experiment& experiment = data_->models().experiment;
  Table table = table_with(experiment.parameters, {"value", "oversubscribed"});
  std::map<std::uint32_t, pm::Sample> sums;
  for (const pm::GroupPart& part : data_->group.parts) {
    if (!part.counters.empty() || data_->group.is_loop)
      return table;
    const pm::Series* series = experiment.call_paths[part.call_path].find(metric());
    if (series == nullptr)
      continue;
    const pm::Observations medians = pm::Observations::of(*series, pm::Measure::median);
    for (std::size_t i = 0; i < medians.size(); ++i)
      sums[medians.points[i]].value += medians.repetitions[i].front();
    for (const pm::Sample& sample : *series)
      sums[sample.point].oversubscribed |= sample.oversubscribed;
  }
  for (const auto& [point, sum] : sums)
    add_row(table, experiment.points[point], {sum.value, sum.oversubscribed});
  return table;
}

Models::Models(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

std::vector<std::string> Models::parameters() const {
  return data_->models.experiment.parameters;
}

std::vector<Point> Models::points() const {
  const pm::Experiment& experiment = data_->models.experiment;
  std::vector<Point> points(experiment.points.size());
  for (std::size_t k = 0; k < points.size(); ++k)
    for (std::size_t i = 0; i < experiment.parameters.size(); ++i)
      points[k][experiment.parameters[i]] = experiment.points[k][i];
  return points;
}

std::string Models::cost_metric() const {
  return data_->models.cost_metric;
}

std::vector<std::string> Models::warnings() const {
  return as_utf8(data_->models.experiment.warnings);
}

Prediction Models::predict(const Point& at) const {
  return guarded([&] {
    const pm::Forecast forecast = pm::forecast(data_->models, point_of(data_->models, at));
    Prediction result = prediction_of(forecast.total);
    result.notes = notes_on(*data_, forecast);
    if (!result.cannot_tell)
      result.notes.erase(result.notes.begin()); // It only repeats the numbers.
    return result;
  });
}

Model Models::model(const std::string& name, const Options& options) const {
  return guarded([&] {
    const pm::ExperimentModels& models = data_->models;
    const Query query(options, {"metric", "by", "inclusive"});
    const std::string metric = query.text("metric").value_or(models.cost_metric);
    require_metric(models, metric);
    const pm::Grouping grouping =
        grouping_of(query, pm::split_call_path(name).size() > 1 ? pm::GroupBy::call_path
                                                                : pm::GroupBy::function);
    pm::Group group = name.empty() ? whole_program(models) : group_named(models, name, grouping);
    std::optional<pm::MetricModel> model;
    if (!name.empty())
      model = pm::model_of(models, group, metric);
    else if (pm::Metric::of(metric).adds_up() || metric == models.cost_metric)
      model = models.inclusive(metric);
    if (!model)
      throw pm::InputError(fmt::format("{} has no model of {}",
                                       name.empty() ? "the whole program" : group.name, metric));
    return Access::make<Model>({*this, std::move(group), *std::move(model)});
  });
}

Table Models::formulas(const Options& options) const {
  return guarded([&] {
    const pm::ExperimentModels& models = data_->models;
    const Query query(options, {"metric", "by", "inclusive"});
    const std::optional<std::string> metric = query.text("metric");
    if (metric)
      require_metric(models, *metric);
    Table table{{"name", "label", "location", "metric", "method", "exactness", "formula",
                 "expression", "prior", "growth", "mean_error", "notes"}};
    for (const std::string& parameter : models.experiment.parameters)
      table.columns.insert(table.columns.end(), {"power_" + parameter, "log_" + parameter});

    std::vector<std::pair<double, std::vector<Table::Cell>>> rows;
    for (const pm::Group& group : pm::groups_of(models, grouping_of(query))) {
      const std::vector<pm::MetricModel> all = pm::models_of(models, group);
      double cost = 0;
      for (const pm::MetricModel& model : all)
        if (model.metric == models.cost_metric && pm::persists(models, group))
          cost = model.fitted.model(models.largest_point);
      for (const pm::MetricModel& model : all)
        if (!metric || model.metric == *metric)
          rows.emplace_back(cost, formula_row(models, group, model));
    }
    std::stable_sort(rows.begin(), rows.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });
    for (auto& [cost, row] : rows)
      table.rows.push_back(std::move(row));
    return table;
  });
}

Table Models::bottlenecks(const Point& at, const Options& options) const {
  return guarded([&] {
    const pm::ExperimentModels& models = data_->models;
    const std::vector<pm::Group> groups =
        pm::groups_of(models, grouping_of(Query(options, {"by", "inclusive"})));
    const pm::Forecast forecast = pm::forecast(models, point_of(models, at), groups);
    Table table{{"name", "label", "location", "value", "low", "high", "share", "share_now"}};
    for (const pm::Bottleneck& entry : forecast.ranking) {
      const pm::Group& group = groups[entry.group];
      table.rows.push_back({cell(group.name), cell(group.label), cell(group.location),
                            entry.cost.value, entry.cost.low, entry.cost.high, entry.share_then,
                            entry.share_now});
    }
    table.notes = notes_on(*data_, forecast);
    return table;
  });
}

} // namespace priormodel
