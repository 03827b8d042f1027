#include "report/html/report_data.hpp"

#include "core/expression_writer.hpp"
#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "core/names.hpp"
#include "queries/grouping.hpp"
#include "queries/labels.hpp"
#include "queries/notes.hpp"
#include "report/forecast_notes.hpp"
#include "report/listing.hpp"
#include "report/short_formula.hpp"
#include "report/text_layout.hpp"
#include "report/trust_text.hpp"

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

/// Each metric with the kind of unit that the page writes it in.
Json units_of(const ExperimentModels& models) {
  std::set<std::string> names;
  for (const CallPathModels& path : models.call_paths)
    for (const MetricModel& model : path.metrics)
      if (!metric::is_counter(model.metric))
        names.insert(model.metric);
  Json list = Json::array();
  for (const std::string& name : names) {
    const Metric meaning = models.experiment.metric(name);
    const bool is_bytes =
        meaning.has(Metric::memory) || ('_' + name + '_').find("_bytes_") != std::string::npos;
    list.push_back(Json::array({name, meaning.is_time() ? "seconds" : is_bytes ? "bytes" : ""}));
  }
  return list;
}

/// Describes what the page ranks and selects, as page/items.js reads it.
class ItemWriter {
public:
  ItemWriter(const ExperimentModels& models, const HtmlReport& report, Point target,
             ModelProgram& program)
      : models_(models), experiment_(models.experiment), target_(std::move(target)),
        program_(program), write_(experiment_.parameters, Notation::readable) {
    if (report.classic)
      for (std::size_t i = 0; i < report.classic->call_paths.size(); ++i)
        classic_[report.classic->experiment.call_paths[i].name] = &report.classic->call_paths[i];
  }

  Json call_paths() {
    Json list = Json::array();
    for (const Group& group : groups_of(models_, {GroupBy::call_path, true})) {
      list.push_back(describe_call_path(group));
      if (group.parts.size() > 1)
        list.back()["inclusive"] = sums_of(group, true);
    }
    return list;
  }

  /// A function with one call path has that one's formulas.
  Json functions() {
    const std::vector<Group> own = groups_of(models_, {GroupBy::function, false});
    const std::vector<Group> inclusive = groups_of(models_, {GroupBy::function, true});
    Json list = Json::array();
    for (std::size_t i = 0; i < own.size(); ++i) {
      Json& function = list.emplace_back(names_of(own[i]));
      if (own[i].call_paths.size() == 1)
        continue;
      function["own"] = sums_of(own[i], false);
      if (inclusive[i].parts.size() > own[i].parts.size())
        function["inclusive"] = sums_of(inclusive[i], true);
    }
    return list;
  }

  Json loops() {
    std::vector<Group> groups;
    try {
      groups = groups_of(models_, {GroupBy::loop, false});
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): the page then offers no loops.
    }
    Json list = Json::array();
    for (const Group& group : groups)
      if (const auto cost = model_of(models_, group, models_.cost_metric)) {
        Json formula = describe_formula(*cost);
        formula["fits"] = program_.record(*cost);
        list.emplace_back(names_of(group))["own"] = Json::array({std::move(formula)});
      }
    return list;
  }

  Json whole_program() {
    Json list = Json::array();
    for (const MetricModel& model : models_.all_inclusive(std::nullopt)) {
      list.push_back(describe_formula(model));
      // The heap's peak has a model of its own, which is no sum.
      if (model.metric == metric::heap_bytes && models_.heap)
        list.back()["fits"] = program_.record(model);
    }
    return list;
  }

  /// The strings that the descriptions give by their index, since many recur.
  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }

private:
  std::size_t text(const std::string& string) {
    const auto [found, is_new] = indices_.try_emplace(string, texts_.size());
    if (is_new)
      texts_.push_back(string);
    return found->second;
  }

  static Json names_of(const Group& group) {
    return {{"name", group.name},
            {"label", group.label},
            {"location", group.location},
            {"place", group.place},
            {"paths", group.call_paths}};
  }

  Json describe_call_path(const Group& group) {
    const CallPath& path = experiment_.call_paths[group.call_paths.front()];
    const CallPathModels& models = models_.call_paths[group.call_paths.front()];
    Json metrics = Json::array();
    Json counters = Json::array();
    for (const MetricModel& model : models.metrics) {
      if (metric::is_counter(model.metric))
        counters.push_back({text(metric_label(path, model.metric)),
                            text(formula_text(write_, experiment_, model)),
                            text(remark_on(model))});
      else if (path.find(model.metric) != nullptr)
        metrics.push_back(describe_metric(path, model));
    }
    Json diagnostics = Json::array();
    for (const Diagnostic& diagnostic : models.diagnostics)
      diagnostics.push_back(text(diagnostic.message));
    for (const Probing& probing : models.probings)
      diagnostics.push_back(
          text(fmt::format("The probe at {} gives a cost factor of {:.2f} there.",
                           point_text(experiment_.parameters, probing.at), probing.factor)));
    const std::size_t shared = path.parent ? experiment_.call_paths[*path.parent].name.size() : 0;
    const std::string label(split_call_path(group.label).back());
    return {{"suffix", path.name.substr(shared)},
            {"label", label},
            {"callers", group.label.substr(0, group.label.rfind(label))},
            {"parent", path.parent ? Json(*path.parent) : Json()},
            {"location", path.location},
            {"place", group.place},
            {"persists", models.persists},
            {"metrics", std::move(metrics)},
            {"counters", std::move(counters)},
            {"diagnostics", std::move(diagnostics)}};
  }

  [[nodiscard]] std::string remark_on(const MetricModel& model) const {
    if (model.exactness)
      return exactness_text(experiment_.parameters, model);
    if (model.basis == Basis::prior)
      return model.exceeds_prior ? "beyond the prior" : "terms from the counts";
    return model.basis == Basis::classic ? "terms from these values alone" : "sum";
  }

  /// A sum keeps its main terms. Factors that change with size are taken at the first target.
  Json describe_formula(const MetricModel& model) {
    const Expression there = with_factors_at(model.fitted.model, target_);
    std::string formula;
    if (model.basis == Basis::sum) {
      const ShortFormula main(models_, model, target_);
      formula = write_(main.terms) + main.ending;
    } else {
      formula = model.exactness ? formula_text(write_, experiment_, model) : write_(there);
    }
    std::string remark = remark_on(model);
    if (there.hash() != model.fitted.model.hash())
      remark += ", with its factors at " + point_text(experiment_.parameters, target_);
    Json entry = {{"name", model.metric},
                  {"text", text(formula)},
                  {"growth", text(write_(model.growth))},
                  {"remark", text(remark)}};
    if (const double error = std::round(model.quality.mean_error * 1e4) / 1e4; error > 0)
      entry["error"] = error;
    return entry;
  }

  /// With callees, only the metrics that add up over them.
  Json sums_of(const Group& group, bool inclusive) {
    Json list = Json::array();
    for (const MetricModel& model : models_of(models_, group))
      if (!inclusive || Metric::of(model.metric).adds_up())
        list.push_back(describe_formula(model));
    return list;
  }

  Json describe_metric(const CallPath& path, const MetricModel& model) {
    Json metric = describe_formula(model);
    metric["fit"] = program_.record(model).at(0);
    const bool is_count = model.basis == Basis::counts;
    if (!is_count)
      metric["basis"] = basis_name(model.basis);
    // The ranking shows what a prediction does, which for an extended prior is not what counts do.
    if (model.basis == Basis::prior && model.exceeds_prior)
      if (const NormalForm own = model.fitted.model.normal_form().leading();
          !model.growth.bounds(own)) {
        metric["growth"] = text(write_(own));
        metric["countGrowth"] = write_(model.growth);
      }
    for (const bool oversubscribed : {false, true})
      if (Json samples = samples_by_point(*path.find(model.metric), experiment_.points.size(),
                                          is_count, oversubscribed);
          !samples.empty())
        metric[oversubscribed ? "oversubscribed" : "samples"] = std::move(samples);
    if (model.noise)
      metric["noise"] = shortened(*model.noise);
    if (!model.prior.empty())
      metric["prior"] = text(write_.prior(model.prior));
    if (const auto found = classic_.find(path.name); found != classic_.end())
      if (const MetricModel* classic = found->second->find(model.metric))
        metric["classic"] = {{"step", program_.record(classic->fitted.model)},
                             {"text", text(write_(classic->fitted.model))}};
    return metric;
  }

  const ExperimentModels& models_;
  const Experiment& experiment_;
  Point target_;
  ModelProgram& program_;
  ExpressionWriter write_;
  std::unordered_map<std::string_view, const CallPathModels*> classic_;
  std::vector<std::string> texts_;
  std::unordered_map<std::string, std::size_t> indices_;
};

/// What the modeler has to say of the target, after the total that the page gives itself.
void add_remarks(const ExperimentModels& models, const Point& target, const std::string& input,
                 Json& data) {
  const Forecast at_target = forecast(models, target);
  std::vector<std::string> remarks = trust_text(models, at_target, input);
  remarks.erase(remarks.begin());
  for (const Diagnostic& note : notes_of(models, at_target, input))
    remarks.push_back(note.message);
  data["remarks"] = remarks;
  data["caveats"] = caveats_text(models, at_target);
  data["farOutside"] = far_outside;
  data["notes"] = Json::array();
  for (const Note& note : notable_notes(models, {target}))
    data["notes"].push_back({{"message", note.message}, {"paths", note.call_paths}});
}

} // namespace

std::string report_data(const ExperimentModels& models, const HtmlReport& report,
                        ModelProgram& program) {
  const Experiment& experiment = models.experiment;
  const Point target = report.target.empty() ? default_target(models) : report.target;
  constexpr std::array<const char*, 3> reductions = {"mean", "max", "sum"};
  Json data = {{"title", report.title},
               {"parameters", experiment.parameters.names()},
               {"fixed", experiment.parameters.fixed()},
               {"points", experiment.points},
               {"ranks", reductions.at(static_cast<std::size_t>(experiment.ranks))},
               {"costMetric", models.cost_metric},
               {"units", units_of(models)},
               {"now", models.largest_point},
               {"target", target},
               {"warnings", experiment.warnings},
               {"sections", Json::array()}};
  add_remarks(models, target, report.input, data);
  ItemWriter items(models, report, target, program);
  data["paths"] = items.call_paths();
  data["functions"] = items.functions();
  data["loops"] = items.loops();
  data["program"] = items.whole_program();
  data["texts"] = items.texts();
  data["steps"] = program.steps();
  for (const ReportSection& section : report.sections)
    data["sections"].push_back(describe(section));
  return data.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace pm
