#include "core/expression_writer.hpp"
#include "report/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace pm {
namespace {

void write_measurements(std::ostream& out, const Experiment& experiment, const Series& series) {
  const Observations observations = Observations::of(series);
  const Column means = observations.means();
  const Column medians = observations.medians();
  for (std::size_t i = 0; i < observations.size(); ++i)
    out << fmt::format("\t\tMeasurement point: ({:.2E}) Mean: {:.2E} Median: {:.2E}\n",
                       fmt::join(experiment.points[observations.points[i]], ","), means[i],
                       medians[i]);
}

void write_residuals(std::ostream& out, const Experiment& experiment, const Series& series,
                     const Expression& model) {
  const Observations observations = Observations::of(series);
  const Column means = observations.means();
  const double overall = mean(means);
  double residual = 0;
  double total = 0;
  for (std::size_t i = 0; i < means.size(); ++i) {
    residual += std::pow(means[i] - model(experiment.points[observations.points[i]]), 2);
    total += std::pow(means[i] - overall, 2);
  }
  const auto points = static_cast<double>(means.size());
  const double spare =
      std::max(points - static_cast<double>(model.normal_form().terms().size()), 1.0);
  out << fmt::format("\t\tRSS: {:.2E}\n\t\tAdjusted R^2: {:.2E}\n", residual,
                     total > 0 ? 1 - residual / total * (points - 1) / spare : 1);
}

void write_models(std::ostream& out, const Listing& listing, const std::vector<std::size_t>& paths,
                  const std::string& name) {
  const Experiment& experiment = listing.models.experiment;
  const auto mentions = [&](const char* word) { return name.find(word) != std::string::npos; };
  const ExpressionWriter write(experiment.parameters, mentions("python")  ? Notation::python
                                                      : mentions("latex") ? Notation::latex
                                                                          : Notation::readable);
  for (const std::size_t index : paths) {
    const Group& group = listing.groups[index];
    if (mentions("all"))
      out << "Callpath: " << group.name << '\n';
    for (const MetricModel& model : listing.metrics_of(group)) {
      const std::string text = write(model.fitted.model);
      const std::string function = mentions("latex") ? "$" + text + "$" : text;
      if (!mentions("all")) {
        out << function << '\n';
        continue;
      }
      const Series* series = model.basis == Basis::sum
                                 ? nullptr
                                 : listing.bearer_of(group, model.metric).find(model.metric);
      out << "\tMetric: " << model.metric << '\n';
      if (series != nullptr)
        write_measurements(out, experiment, *series);
      out << "\t\tModel: " << function << '\n';
      if (series != nullptr)
        write_residuals(out, experiment, *series, model.fitted.model);
    }
  }
}

} // namespace

const std::vector<std::string>& plain_listing_names() {
  static const std::vector<std::string> names{"all",       "all-python",       "all-latex",
                                              "functions", "functions-python", "functions-latex",
                                              "callpaths", "metrics",          "parameters"};
  return names;
}

void write_plain(std::ostream& out, const Listing& listing, const std::string& name) {
  const Experiment& experiment = listing.models.experiment;
  // Tree order, so that the lines of `callpaths` and `functions` do not move with the noise.
  std::vector<std::size_t> paths = listing.rows;
  std::sort(paths.begin(), paths.end());
  if (name == "parameters") {
    for (const std::string& parameter : experiment.parameters)
      out << parameter << '\n';
  } else if (name == "callpaths") {
    for (const std::size_t index : paths)
      out << listing.groups[index].name << '\n';
  } else if (name == "metrics") {
    std::set<std::string> metrics;
    for (const std::size_t index : paths)
      for (const MetricModel& model : listing.metrics_of(listing.groups[index]))
        metrics.insert(model.metric);
    for (const std::string& metric : metrics)
      out << metric << '\n';
  } else {
    write_models(out, listing, paths, name);
  }
}

} // namespace pm
