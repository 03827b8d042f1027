#pragma once

#include "pipeline/model_experiment.hpp"
#include "report/html/section.hpp"

#include <iosfwd>

namespace pm {

struct HtmlReport {
  std::string title;
  Point target; ///< Where the controls start. Empty: the default.
  /// Models of the same call paths from their values alone, to draw beside those under a prior.
  std::optional<ExperimentModels> classic;
  std::vector<ReportSection> sections;
  std::string input; ///< As the user named it, for the commands that it suggests.
};

/// Four times each parameter's largest value, or the largest run if the models overflow there.
Point default_target(const ExperimentModels& models);

/// The classic models of the metrics that have a prior in `models`, if there are any.
std::optional<ExperimentModels> classic_counterparts(const ExperimentModels& models,
                                                     ModelOptions options);

/// Writes one HTML file that needs nothing else. `models` must be made for predictions.
void write_html_report(std::ostream& out, const ExperimentModels& models, const HtmlReport& report);

} // namespace pm
