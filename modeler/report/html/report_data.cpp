#include "report/html/report_data.hpp"

#include "core/expression_writer.hpp"
#include "core/metrics.hpp"
#include "core/names.hpp"
#include "report/listing.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <unordered_map>

namespace pm {
namespace {

using Json = nlohmann::json;

/// Seven digits are more than a plot shows, and halve the file.
double shortened(double value) {
  return std::strtod(fmt::format("{:.7g}", value).c_str(), nullptr);
}

Json shortened(const Column& values) {
  Json list = Json::array();
  for (const double value : values)
    list.push_back(shortened(value));
  return list;
}

/// A list in which equal entries stand once.
class Table {
public:
  std::size_t index_of(Json entry) {
    const auto [found, is_new] = indices_.try_emplace(entry.dump(), entries_.size());
    if (is_new)
      entries_.push_back(std::move(entry));
    return found->second;
  }
  Json take() && { return std::move(entries_); }

private:
  Json entries_ = Json::array();
  std::unordered_map<std::string, std::size_t> indices_;
};

/// Writes what page/models.js needs to evaluate models and their intervals at any point.
class ModelTables {
public:
  std::size_t add(const Expression& expression) {
    Json terms = Json::array();
    for (const Expression::Product& term : expression.terms()) {
      Json powers = Json::array();
      for (const auto& [atom, exponent] : term.powers)
        powers.push_back({add(*atom), exponent});
      terms.push_back({term.coefficient, std::move(powers)});
    }
    return models_.index_of(std::move(terms));
  }

  std::size_t add(const FittedModel& fitted) {
    Json estimates = Json::array();
    for (const Estimate& estimate : fitted.estimates)
      estimates.push_back(describe(estimate));
    Json summands = Json::array();
    for (const auto& summand : fitted.summands)
      summands.push_back(add(*summand));
    Json leeways = Json::array();
    for (const Leeway& leeway : fitted.leeways)
      leeways.push_back({add(leeway.extent), leeway.down, leeway.up});
    return fits_.index_of(
        {{"model", add(fitted.model)},
         {"misfit", shortened(fitted.misfit)},
         {"unseen", Json::array({shortened(fitted.unseen.share), fitted.unseen.corner})},
         {"estimates", estimates},
         {"ceiling", fitted.ceiling ? Json(add(*fitted.ceiling)) : Json()},
         {"leeways", leeways},
         {"summands", summands}});
  }

  void move_into(Json& data) && {
    data["atoms"] = std::move(atoms_).take();
    data["models"] = std::move(models_).take();
    data["fits"] = std::move(fits_).take();
  }

private:
  std::size_t add(const Expression::Atom& atom) {
    if (const auto known = shared_atoms_.find(atom.hash); known != shared_atoms_.end())
      return known->second;
    constexpr std::array functions{"same",  "same", "parameter", "same", "log2", "exp2",
                                   "floor", "ceil", "min",       "max",  "grid"};
    Json entry = Json::array({functions.at(static_cast<std::size_t>(atom.kind))});
    if (atom.kind == Expression::Kind::parameter)
      entry.push_back(atom.parameter);
    for (const Expression& argument : atom.arguments)
      entry.push_back(add(argument));
    return shared_atoms_[atom.hash] = atoms_.index_of(std::move(entry));
  }

  Json describe(const Estimate& estimate) {
    Json columns = Json::array();
    for (std::size_t j = 0; j < estimate.regressors.size(); ++j) {
      const Regressor& regressor = estimate.regressors[j];
      columns.push_back({estimate.coefficients[j], add(regressor.model)});
      for (const auto& doubt : regressor.doubts)
        columns.back().push_back(add_shared(*doubt));
    }
    // The covariance stays in full precision: its terms can all but cancel.
    return Json::array({columns, estimate.covariance,
                        shortened(student_95(estimate.degrees_of_freedom)),
                        shortened(estimate.weight)});
  }

  std::size_t add_shared(const FittedModel& fitted) {
    if (shared_fits_.count(&fitted) == 0)
      shared_fits_.emplace(&fitted, add(fitted));
    return shared_fits_.at(&fitted);
  }

  Table atoms_;
  Table models_;
  Table fits_;
  std::map<const FittedModel*, std::size_t> shared_fits_;
  std::unordered_map<std::uint64_t, std::size_t> shared_atoms_;
};

/// For each point its distinct values, or all its repetitions unless the metric is a count.
Json samples_by_point(const Series& series, std::size_t points, bool is_count,
                      bool oversubscribed) {
  std::vector<Column> values(points);
  bool is_empty = true;
  for (const Sample& sample : series) {
    Column& at = values[sample.point];
    if (sample.oversubscribed == oversubscribed &&
        (!is_count || at.empty() || at.back() != sample.value)) {
      at.push_back(sample.value);
      is_empty = false;
    }
  }
  Json list = Json::array();
  if (!is_empty)
    for (const Column& repetitions : values)
      list.push_back(repetitions.size() == 1 ? Json(shortened(repetitions[0]))
                                             : shortened(repetitions));
  return list;
}

Json describe(const Plot& plot) {
  constexpr std::array<const char*, 4> styles = {"points", "line", "dashed", "band"};
  Json all_series = Json::array();
  for (const PlotSeries& series : plot.series) {
    Json points = Json::array();
    for (const PlotPoint& point : series.points)
      points.push_back({{"x", point.x}, {"y", point.y}, {"label", point.label}});
    all_series.push_back({{"label", series.label},
                          {"style", styles.at(static_cast<std::size_t>(series.style))},
                          {"points", points}});
  }
  const auto axis = [](const Plot::Axis& of) {
    return Json{{"label", of.label}, {"logarithmic", of.logarithmic}};
  };
  return {{"title", plot.title}, {"x", axis(plot.x)}, {"y", axis(plot.y)}, {"series", all_series}};
}

Json describe(const ReportSection& section) {
  Json plots = Json::array();
  for (const Plot& plot : section.plots)
    plots.push_back(describe(plot));
  return {{"title", section.title},
          {"paragraphs", section.paragraphs},
          {"plots", plots},
          {"table", section.table}};
}

class PathWriter {
public:
  PathWriter(const ExperimentModels& models, const HtmlReport& report, ModelTables& tables)
      : models_(models), tables_(tables), write_(models.experiment.parameters, Notation::readable) {
    if (report.classic)
      for (std::size_t i = 0; i < report.classic->call_paths.size(); ++i)
        classic_[report.classic->experiment.call_paths[i].name] = &report.classic->call_paths[i];
  }

  Json describe(std::size_t index) {
    const Experiment& experiment = models_.experiment;
    const CallPath& path = experiment.call_paths[index];
    const CallPathModels& models = models_.call_paths[index];
    Json metrics = Json::array();
    Json counters = Json::array();
    for (const MetricModel& model : models.metrics) {
      if (metric::is_counter(model.metric))
        counters.push_back(formula_of(path, model));
      else if (path.find(model.metric) != nullptr)
        metrics.push_back(describe(path, model));
    }
    Json diagnostics = Json::array();
    for (const Diagnostic& diagnostic : models.diagnostics)
      diagnostics.push_back(diagnostic.message);
    for (const Probing& probing : models.probings)
      diagnostics.push_back(fmt::format("The probe at {} gives a cost factor of {:.2f} there.",
                                        point_text(experiment.parameters, probing.at),
                                        probing.factor));
    const std::size_t shared = path.parent ? experiment.call_paths[*path.parent].name.size() : 0;
    return {{"suffix", path.name.substr(shared)},
            {"label", short_region_name(path.region)},
            {"parent", path.parent ? Json(*path.parent) : Json()},
            {"location", path.location},
            {"persists", models.persists},
            {"metrics", std::move(metrics)},
            {"counters", std::move(counters)},
            {"diagnostics", std::move(diagnostics)}};
  }

private:
  [[nodiscard]] Json formula_of(const CallPath& path, const MetricModel& model) const {
    return {{"name", metric_label(path, model.metric)},
            {"text", formula_text(write_, models_.experiment, model)},
            {"basis",
             model.exactness
                 ? exactness_name(is_exact(*model.exactness) ? Exactness::exact : *model.exactness)
                 : basis_name(model.basis)}};
  }

  Json describe(const CallPath& path, const MetricModel& model) {
    const Series& series = *path.find(model.metric);
    const std::size_t points = models_.experiment.points.size();
    const bool is_count = model.basis == Basis::counts;
    Json metric = formula_of(path, model);
    metric["fit"] = tables_.add(model.fitted);
    // The ranking shows what a prediction does, which for an extended prior is not what counts do.
    const NormalForm own_growth = model.fitted.model.normal_form().leading();
    const bool outgrows_counts =
        model.basis == Basis::prior && model.exceeds_prior && !model.growth.bounds(own_growth);
    metric["growth"] = write_(outgrows_counts ? own_growth : model.growth);
    if (outgrows_counts)
      metric["countGrowth"] = write_(model.growth);
    metric["error"] = shortened(model.quality.mean_error);
    metric["samples"] = samples_by_point(series, points, is_count, false);
    metric["oversubscribed"] = samples_by_point(series, points, is_count, true);
    if (model.noise)
      metric["noise"] = shortened(*model.noise);
    if (!model.prior.empty())
      metric["prior"] = write_.prior(model.prior);
    if (const auto found = classic_.find(path.name); found != classic_.end())
      if (const MetricModel* classic = found->second->find(model.metric))
        metric["classic"] = {{"model", tables_.add(classic->fitted.model)},
                             {"text", write_(classic->fitted.model)}};
    return metric;
  }

  const ExperimentModels& models_;
  ModelTables& tables_;
  ExpressionWriter write_;
  std::unordered_map<std::string_view, const CallPathModels*> classic_;
};

} // namespace

std::string report_data(const ExperimentModels& models, const HtmlReport& report) {
  const Experiment& experiment = models.experiment;
  constexpr std::array<const char*, 3> reductions = {"mean", "max", "sum"};
  Json data = {{"title", report.title},
               {"parameters", experiment.parameters},
               {"fixed", Json::array()},
               {"points", experiment.points},
               {"ranks", reductions.at(static_cast<std::size_t>(experiment.ranks))},
               {"costMetric", models.cost_metric},
               {"now", models.largest_point},
               {"target", report.target},
               {"warnings", experiment.warnings},
               {"paths", Json::array()},
               {"sections", Json::array()}};
  for (const auto& [name, value] : models.experiment.parameters.fixed())
    data["fixed"].push_back(fmt::format("{} = {}", name, value));
  ModelTables tables;
  PathWriter paths(models, report, tables);
  for (std::size_t i = 0; i < experiment.call_paths.size(); ++i)
    data["paths"].push_back(paths.describe(i));
  std::move(tables).move_into(data);
  for (const ReportSection& section : report.sections)
    data["sections"].push_back(describe(section));
  return data.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace pm
