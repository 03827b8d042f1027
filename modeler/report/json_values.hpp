#pragma once

#include "core/normal_form.hpp"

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

/// Names need not be valid UTF-8, so bytes that are not get replaced.
inline std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace pm
