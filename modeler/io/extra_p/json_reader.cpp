#include "io/extra_p/json_reader.hpp"

#include "io/duration.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

namespace pm::io {
namespace {

/// The entries of one list of the older layout, by identifier.
template <typename Entry>
class Identified {
public:
  template <typename Read>
  Identified(JsonValue list, Read read) : list_name_(list.key()) {
    for (const JsonValue entry : list.elements())
      if (!entries_.emplace(entry.at("id").index(), read(entry)).second)
        entry.fail(fmt::format("id {} stands twice in '{}'", entry.at("id").index(), list_name_));
  }

  const Entry& operator[](JsonValue id) const {
    const auto found = entries_.find(id.index());
    if (found == entries_.end())
      id.fail(fmt::format("'{}' has no id {}", list_name_, id.index()));
    return found->second;
  }

private:
  std::string_view list_name_;
  std::map<std::uint32_t, Entry> entries_;
};

Point read_coordinate(JsonValue coordinate, const Identified<std::size_t>& positions,
                      std::size_t parameter_count) {
  std::map<std::size_t, double> values;
  std::size_t pairs = 0;
  for (const JsonValue pair : coordinate.at("parameter_value_pairs").elements()) {
    values[positions[pair.at("parameter_id")]] = pair.at("parameter_value").number();
    ++pairs;
  }
  if (pairs != parameter_count || values.size() != parameter_count)
    coordinate.fail("a coordinate needs one value for each parameter");
  Point point;
  for (const auto& [position, value] : values)
    point.push_back(value);
  return point;
}

std::vector<double> values_of(std::string_view metric, JsonValue value) {
  if (value.type() != JsonType::array)
    return {value_of(metric, value)};
  std::vector<double> values;
  for (const JsonValue element : value.elements())
    values.push_back(value_of(metric, element));
  return values;
}

/// `read` gives the repetitions of a metric's entry.
template <typename Read>
Collector collect(const std::string& file, JsonValue root, std::string_view point_key, Read read) {
  std::vector<std::string> parameters;
  for (const JsonValue name : root.at("parameters").elements())
    parameters.emplace_back(name.string());
  Collector collector(file, parameters, root.at("parameters").line());
  for (const JsonValue path : root.at("measurements").members()) {
    for (const JsonValue metric : path.members()) {
      Series& series = collector.series(path.key(), metric.key(), metric.line());
      for (const JsonValue entry : metric.elements()) {
        const std::size_t line = entry.line();
        const std::uint32_t point = collector.point(numbers_of(entry.at(point_key)), line);
        for (const double value : read(metric.key(), entry))
          collector.add(series, {point, false, value}, line);
      }
    }
  }
  return collector;
}

Experiment read_older_layout(const std::string& file, JsonValue root) {
  const auto name_of = [](JsonValue entry) { return entry.at("name").string(); };
  std::vector<std::string> parameters;
  const Identified<std::size_t> positions(root.at("parameters"), [&](JsonValue entry) {
    parameters.emplace_back(name_of(entry));
    return parameters.size() - 1;
  });
  Collector collector(file, parameters, root.at("parameters").line());
  const Identified<std::string_view> call_paths(root.at("callpaths"), name_of);
  const Identified<std::string_view> metrics(root.at("metrics"), name_of);
  const Identified<std::uint32_t> points(root.at("coordinates"), [&](JsonValue entry) {
    return collector.point(read_coordinate(entry, positions, parameters.size()), entry.line());
  });

  for (const JsonValue row : root.at("measurements").elements()) {
    const std::string_view metric = metrics[row.at("metric_id")];
    Series& series = collector.series(call_paths[row.at("callpath_id")], metric, row.line());
    const std::uint32_t point = points[row.at("coordinate_id")];
    for (const double value : values_of(metric, row.at("value")))
      collector.add(series, {point, false, value}, row.at("value").line());
  }
  return std::move(collector).finish();
}

} // namespace

double value_of(std::string_view metric, JsonValue value) {
  const auto duration =
      value.type() == JsonType::string ? parse_duration_of(metric, value.string()) : std::nullopt;
  return duration ? *duration : value.number();
}

std::vector<double> numbers_of(JsonValue value) {
  if (value.type() != JsonType::array)
    return {value.number()};
  std::vector<double> numbers;
  for (const JsonValue element : value.elements())
    numbers.push_back(element.number());
  return numbers;
}

Collector
collect_nested_measurements(const std::string& file, JsonValue root, std::string_view point_key,
                            const std::function<std::vector<double>(JsonValue)>& values_of) {
  return collect(file, root, point_key,
                 [&](std::string_view, JsonValue entry) { return values_of(entry); });
}

Experiment read_extra_p_json(InputFile& file) {
  JsonDocument document(file.name());
  const JsonValue root = document.parse(file.read_rest());
  if (root.find("callpaths"))
    return read_older_layout(file.name(), root);
  const auto read = [](std::string_view metric, JsonValue entry) {
    return values_of(metric, entry.at("values"));
  };
  return collect(file.name(), root, "point", read).finish();
}

} // namespace pm::io
