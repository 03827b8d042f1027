#include "core/expression_writer.hpp"
#include "report/json_values.hpp"
#include "report/listing.hpp"
#include "report/validation.hpp"

#include <array>
#include <ostream>

namespace pm {
namespace {

Json outcomes_json(const Validation& validation, const std::vector<Outcome>& outcomes) {
  Json all = Json::array();
  for (const Outcome& outcome : outcomes)
    all.push_back({{"at", point_json(validation.parameters, validation.points[outcome.point])},
                   {"measured", outcome.measured},
                   {"value", outcome.predicted.value},
                   {"low", outcome.predicted.low},
                   {"high", outcome.predicted.high},
                   {"error", outcome.error()},
                   {"held", outcome.held()}});
  return all;
}

Json summary_json(const Validation& validation, const MetricValidation& metric) {
  return {{"metric", metric.metric},
          {"noisy", metric.is_noisy},
          {"total_error", metric.worst_total().error()},
          {"weighted_error", metric.weighted_error},
          {"exact", metric.exact},
          {"exact_missed", metric.exact_missed},
          {"approximate", metric.approximate},
          {"approximate_held", metric.approximate_held},
          {"unmodelled", metric.unmodelled},
          {"polling", metric.polling},
          {"totals", outcomes_json(validation, metric.totals)}};
}

Json path_json(const Validation& validation, const ExpressionWriter& python,
               const PathValidation& path) {
  constexpr std::array claims{"exact", "approximate", "polling", "none"};
  Json json{{"callpath", path.call_path}, {"metric", path.metric}};
  if (!path.location.empty())
    json["location"] = path.location;
  json["claim"] = claims.at(static_cast<std::size_t>(path.claim));
  if (path.model != nullptr) {
    json["expression"] = python(path.model->fitted.model);
    if (path.model->exactness)
      json["exactness"] = exactness_name(*path.model->exactness);
  }
  json["exact_missed"] = path.is_exact_miss();
  json["weighted_error"] = path.weighted_error;
  json["predictions"] = outcomes_json(validation, path.outcomes);
  return json;
}

} // namespace

void write_validation_json(std::ostream& out, const ValidationReport& report) {
  const Validation& validation = report.validation;
  const ExpressionWriter python(validation.parameters, Notation::python);
  Json json{{"parameters", validation.parameters},
            {"variables", python.variables()},
            {"training_points", validation.training_points},
            {"largest", Json::object()},
            {"points", Json::array()},
            {"summary", Json::array()},
            {"models", Json::array()}};
  for (const auto& [name, value] : report.largest)
    json["largest"][name] = value;
  for (const Point& point : validation.points)
    json["points"].push_back(point_json(validation.parameters, point));
  for (const MetricValidation& metric : validation.metrics)
    json["summary"].push_back(summary_json(validation, metric));
  for (const PathValidation& path : validation.paths)
    if (report.top == 0 || json["models"].size() < report.top)
      json["models"].push_back(path_json(validation, python, path));
  out << json_text(json, 1) << '\n';
}

} // namespace pm
