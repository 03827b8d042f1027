#include "api/public/query.hpp"

#include "api/public/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace priormodel {

Query::Query(Options options, const Names& known) : options_(std::move(options)) {
  for (const auto& [name, value] : options_)
    if (!contains(known, name))
      throw pm::InputError(fmt::format("there is no option {} here; there are {}",
                                       pm::io::quote(name), fmt::join(known, ", ")));
}

Query Query::with_input(const Options& options, const Names& own) {
  Names known = own;
  for (const std::string& name : Source::option_names())
    if (!contains(own, name))
      known.push_back(name);
  Query query(options, known);
  for (const auto& option : options)
    if (!contains(own, option.first))
      query.of_input_.push_back(option);
  return query;
}

std::vector<std::string> Query::all(const std::string& name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : options_)
    if (key == name)
      values.push_back(value);
  return values;
}

std::optional<std::string> Query::text(const std::string& name) const {
  const std::vector<std::string> values = all(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::string Query::required(const std::string& name) const {
  const std::optional<std::string> given = text(name);
  if (!given)
    throw pm::InputError(fmt::format("--{} is required", name));
  return *given;
}

std::optional<double> Query::number(const std::string& name) const {
  const std::optional<std::string> given = text(name);
  if (!given)
    return std::nullopt;
  const double value = pm::io::parse_number(*given).value_or(0);
  if (!std::isfinite(value) || value <= 0)
    throw pm::InputError(
        fmt::format("--{} must be a number above 0, not {}", name, pm::io::quote(*given)));
  return value;
}

std::optional<std::size_t> Query::whole(const std::string& name, std::size_t least,
                                        std::size_t most) const {
  const std::optional<std::string> given = text(name);
  return given ? std::optional(pm::whole_number(name, *given, least, most)) : std::nullopt;
}

std::optional<double> Query::places(const std::string& name) const {
  return whole(name, 1, pm::Settings::most_places);
}

std::optional<std::size_t> Query::top() const {
  return whole("top", 0, std::numeric_limits<int>::max());
}

bool Query::is_on(const std::string& name) const {
  return choice<bool>(name, {{"false", false}, {"true", true}});
}

bool Query::wants_json(const std::string& usual) const {
  return choice<bool>("format", {{usual, false}, {"json", true}});
}

pm::Grouping grouping_of(const Query& query, pm::GroupBy usual) {
  const auto by = query.choice<pm::GroupBy>("by", {{"callpath", pm::GroupBy::call_path},
                                                   {"function", pm::GroupBy::function},
                                                   {"loop", pm::GroupBy::loop}});
  return {query.text("by") ? by : usual, query.is_on("inclusive")};
}

} // namespace priormodel
