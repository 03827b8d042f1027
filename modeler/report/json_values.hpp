#pragma once

#include "queries/trust.hpp"

#include <nlohmann/json.hpp>

namespace pm {

using Json = nlohmann::ordered_json;

/// `{"p": 4096, "n": 1e6}`
inline Json point_json(const std::vector<std::string>& parameters, const Point& at) {
  Json values = Json::object();
  for (std::size_t i = 0; i < parameters.size(); ++i)
    values[parameters[i]] = at[i];
  return values;
}

/// `{"p": {"power": "1/2", "log": 1}}`, without the parameters whose factor is 1.
inline Json shape_json(const std::vector<std::string>& parameters, const Monomial& shape) {
  Json factors = Json::object();
  for (std::size_t i = 0; i < parameters.size(); ++i)
    if (const Factor factor = shape.factors[i]; !factor.is_one()) {
      Json& entry = factors[parameters[i]];
      entry["power"] = factor.power_text();
      entry["log"] = factor.log;
      if (factor.rate != 0)
        entry["base"] = std::exp2(factor.rate);
    }
  return factors;
}

/// A list of the factors of each term.
inline Json terms_json(const std::vector<std::string>& parameters, const NormalForm& growth) {
  Json terms = Json::array();
  for (auto term = growth.terms().rbegin(); term != growth.terms().rend(); ++term)
    terms.push_back(shape_json(parameters, term->shape));
  return terms;
}

/// docs/json-output.md describes the members.
inline Json trust_json(const ExperimentModels& models, const Trust& trust) {
  const std::vector<std::string>& parameters = models.experiment.parameters;
  Json json{{"cannot_tell", trust.cannot_tell()},
            {"far", trust.is_far()},
            {"outside", Json::object()},
            {"oversubscribed", trust.is_oversubscribed}};
  for (const Trust::Outside& each : trust.outside)
    json["outside"][parameters[each.parameter]] = each.factor;
  if (trust.run)
    json["run"] = point_json(parameters, *trust.run);
  for (const Point& step : trust.steps)
    json["steps"].push_back(point_json(parameters, step));
  if (trust.horizon)
    json["horizon"] = point_json(parameters, *trust.horizon);
  if (trust.widest)
    json["widest"] = models.experiment.call_paths[*trust.widest].name;
  return json;
}

/// Names need not be valid UTF-8, so bytes that are not get replaced.
inline std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace pm
