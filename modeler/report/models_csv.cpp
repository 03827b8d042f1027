#include "core/expression_writer.hpp"
#include "report/listing.hpp"

#include <fmt/format.h>

#include <ostream>

namespace pm {
namespace {

std::string text_cell(std::string text) {
  // A spreadsheet would run a cell that starts like a formula.
  if (text.find_first_of("=+-@\t\r") == 0)
    text.insert(0, "'");
  if (text.find_first_of(",;\"\r\n") == std::string::npos)
    return text;
  std::string quoted = "\"";
  for (const char c : text)
    quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

} // namespace

void write_csv(std::ostream& out, const Listing& listing) {
  const Experiment& experiment = listing.models.experiment;
  const ExpressionWriter python(experiment.parameters, Notation::python);
  out << "callpath,metric,method,expression,growth,exactness,mean_error,location";
  for (const Forecast& forecast : listing.forecasts)
    for (const char* column : {"value", "low", "high"})
      out << ','
          << text_cell(
                 fmt::format("{} at {}", column, point_text(experiment.parameters, forecast.at)));
  out << '\n';
  for (const std::size_t row : listing.rows)
    for (const MetricModel& model : listing.metrics_of(listing.groups[row])) {
      const Group& group = listing.groups[row];
      out << fmt::format("{},{},{},{},{},{},{},{}", text_cell(group.name), text_cell(model.metric),
                         basis_name(model.basis), text_cell(python(model.fitted.model)),
                         text_cell(python(model.growth)),
                         model.exactness ? exactness_name(*model.exactness) : "",
                         model.quality.mean_error, text_cell(group.location));
      for (const Forecast& forecast : listing.forecasts) {
        const Interval interval = predict(listing.models, model, forecast.at);
        out << fmt::format(",{},{},{}", interval.value, interval.low, interval.high);
      }
      out << '\n';
    }
}

} // namespace pm
