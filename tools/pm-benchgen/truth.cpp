#include "truth.hpp"

#include <nlohmann/json.hpp>

#include <ostream>

namespace pm::benchgen {
namespace {

using Json = nlohmann::ordered_json;

Json point_json(const Point& point, const Grid& grid) {
  Json result;
  for (std::size_t index = 0; index < point.size(); ++index)
    result[grid.parameters[index].name] = static_cast<std::int64_t>(point[index]);
  return result;
}

Json growth_json(const Growth& growth, const Grid& grid) {
  Json result = Json::object();
  for (const auto& [index, factor] : growth)
    result[grid.parameters[index].name] = {{"power", factor.power_text()}, {"log", factor.log}};
  return result;
}

void add_call_paths(Json& paths, const Function& function, const Grid& grid, bool simulated) {
  const auto add = [&](const std::string& name, const char* kind, const Growth& growth,
                       const std::string& time) {
    paths.push_back({{"callpath", "main->" + name},
                     {"kind", kind},
                     {"growth", growth_json(growth, grid)},
                     {"visits", function.calls.trips_text(grid)}});
    if (simulated)
      paths.back()["time"] = time;
  };
  if (!function.nests.empty())
    add(function.name, "computation", computation_growth(function),
        computation_seconds_text(function, grid));
  if (!function.message)
    return;
  const Message& message = *function.message;
  for (const std::string& region : regions_of(message.operation)) {
    add(function.name + "->" + region, "communication", message_growth(message, function.calls),
        message_seconds_text(message, function.calls, grid));
    paths.back()["bytes"] = message_bytes_text(message, function.calls, grid);
    paths.back()["bytes_growth"] = growth_json(message_bytes_growth(message, function.calls), grid);
  }
}

} // namespace

void write_truth(std::ostream& out, const Workload& workload, const std::vector<Point>& points,
                 bool simulated) {
  const Grid& grid = workload.grid;
  Json truth = {{"version", 1}, {"seed", workload.seed}, {"simulated", simulated}};
  for (const Parameter& parameter : grid.parameters)
    truth["parameters"].push_back(parameter.name);
  truth["next_point"] = point_json(grid.next_point(), grid);
  truth["far_point"] = point_json(grid.corner(4), grid);
  for (const Function& function : workload.functions)
    add_call_paths(truth["callpaths"], function, grid, simulated);
  for (const Point& point : points)
    truth["points"].push_back(point_json(point, grid));
  out << truth.dump(1) << '\n';
}

} // namespace pm::benchgen
