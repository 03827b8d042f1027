#include "core/expression_writer.hpp"
#include "report/json_values.hpp"
#include "report/listing.hpp"

#include <fmt/format.h>

#include <ostream>

namespace pm {

void write_python(std::ostream& out, const Listing& listing) {
  const Experiment& experiment = listing.models.experiment;
  const ExpressionWriter python(experiment.parameters, Notation::python);
  const auto function = [&](const MetricModel& model) {
    return fmt::format("lambda {}: {}", fmt::join(python.variables(), ", "),
                       python(model.fitted.model));
  };
  // JSON's strings and lists of them are Python's too.
  out << "from math import log2\n\nPARAMETERS = " << json_text(experiment.parameters)
      << "\n\nMODELS = {\n";
  for (const std::size_t row : listing.rows)
    for (const MetricModel& model : listing.metrics_of(listing.groups[row]))
      out << fmt::format("    ({}, {}): {},\n", json_text(listing.groups[row].name),
                         json_text(model.metric), function(model));
  out << "}\n\nWHOLE_PROGRAM = {\n";
  for (const MetricModel& sum : listing.models.all_inclusive(std::nullopt))
    out << fmt::format("    {}: {},\n", json_text(sum.metric), function(sum));
  out << "}\n";
}

void write_latex(std::ostream& out, const Listing& listing) {
  const Experiment& experiment = listing.models.experiment;
  const ExpressionWriter latex(experiment.parameters, Notation::latex);
  out << "\\begin{tabular}{lll}\n\\hline\nCall path & Metric & Model \\\\\n\\hline\n";
  for (const std::size_t row : listing.rows)
    for (const MetricModel& model : listing.metrics_of(listing.groups[row]))
      out << fmt::format("\\texttt{{{}}} & {} & ${}$ \\\\\n",
                         latex_escaped(listing.groups[row].label), latex_escaped(model.metric),
                         latex(model.fitted.model));
  out << "\\hline\n\\end{tabular}\n";
}

} // namespace pm
