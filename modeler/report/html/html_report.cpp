#include "report/html/html_report.hpp"

#include "core/input_error.hpp"
#include "queries/trust.hpp"
#include "report/html/assets.hpp"
#include "report/html/report_data.hpp"

#include <cmath>
#include <ostream>

namespace pm {
namespace {

/// Without `<`, no name can end the script element or open a comment in it.
void write_script_safe(std::ostream& out, std::string_view json) {
  for (std::size_t at = 0; (at = json.find('<')) != std::string_view::npos;) {
    out << json.substr(0, at) << "\\u003c";
    json.remove_prefix(at + 1);
  }
  out << json;
}

} // namespace

Point default_target(const ExperimentModels& models) {
  Point target = Range::of(models.experiment.points).high;
  for (double& value : target)
    value *= value > 0 ? 4 : 1;
  return std::isfinite(total_at(models, target).value) ? target : models.largest_point;
}

std::optional<ExperimentModels> classic_counterparts(const ExperimentModels& models,
                                                     ModelOptions options) {
  Experiment experiment = models.experiment;
  bool has_prior = false;
  for (std::size_t i = 0; i < experiment.call_paths.size(); ++i) {
    std::map<std::string, Series>& metrics = experiment.call_paths[i].metrics;
    std::map<std::string, Series> with_prior;
    for (const MetricModel& model : models.call_paths[i].metrics)
      if (model.basis == Basis::prior)
        with_prior.insert(metrics.extract(model.metric));
    has_prior = has_prior || !with_prior.empty();
    metrics = std::move(with_prior);
  }
  if (!has_prior)
    return std::nullopt;
  options.method = Method::classic;
  options.for_predictions = false;
  options.ranks_parameter.clear();
  try {
    ExperimentModels classic = model_experiment(std::move(experiment), options);
    if (classic.experiment.parameters.names() == models.experiment.parameters.names())
      return classic;
  } catch (const InputError&) { // NOLINT(bugprone-empty-catch): priors need fewer timed points.
  }
  return std::nullopt;
}

void write_html_report(std::ostream& out, const ExperimentModels& models,
                       const HtmlReport& report) {
  out << assets::page << "<style>\n" << assets::style << "</style>\n";
  out << R"(<script id="data" type="application/json">)";
  ModelProgram program(models);
  write_script_safe(out, report_data(models, report, program));
  out << "</script>\n<script>\n'use strict';\n" << program.script() << assets::script;
  out << "</script>\n</html>\n";
}

} // namespace pm
