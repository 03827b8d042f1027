#include "io/dump/dump_file.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "io/json.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace pm::io {
namespace {

constexpr double newest_version = 1;

void check_identity(JsonValue root) {
  const auto format = root.type() == JsonType::object ? root.find("format") : std::nullopt;
  if (!format || format->type() != JsonType::string || format->string() != dump_format_name)
    root.fail(fmt::format(R"(not a PriorModel dump: "format":"{}" is missing)", dump_format_name));
  const JsonValue version = root.at("version");
  if (version.number() != newest_version)
    version.fail(fmt::format("unknown dump version {}; this pm-model reads version {}",
                             version.number(), newest_version));
}

std::string optional_string(JsonValue object, std::string_view member) {
  const auto value = object.find(member);
  return value ? to_utf8(value->string()) : std::string();
}

double amount(JsonValue value) {
  const double number = value.number();
  if (!std::isfinite(number) || number < 0)
    value.fail(fmt::format("a measurement must be finite and not negative, but is {}", number));
  return number;
}

TimeQuality time_quality(JsonValue times) {
  constexpr std::array<std::string_view, 4> names = {"real", "oversubscribed", "simulated",
                                                     "requirements"};
  const auto* const found = std::find(names.begin(), names.end(), times.string());
  if (found == names.end())
    times.fail(
        fmt::format("'times' is {}, not one of {}", quote(times.string()), fmt::join(names, ", ")));
  return static_cast<TimeQuality>(found - names.begin());
}

RunHeader parse_header(const std::string& file, JsonValue root) {
  RunHeader run;
  run.file = file;
  run.id = root.at("run").string();
  run.ranks = root.at("ranks").index();
  if (run.ranks == 0)
    root.at("ranks").fail("a run has at least one rank");
  for (const JsonValue parameter : root.at("parameters").members()) {
    if (!std::isfinite(parameter.number()))
      parameter.fail(fmt::format("parameter {} is not a finite number", quote(parameter.key())));
    run.parameters[std::string(parameter.key())] = parameter.number();
  }
  run.parameter_error = optional_string(root, "parameter_error");
  run.partial = optional_string(root, "partial");
  run.times = time_quality(root.at("times"));
  run.host = optional_string(root, "host");
  run.build = optional_string(root, "build");
  if (const auto cores = root.find("cores"))
    run.cores = cores->index();
  if (const auto overhead = root.find("overhead_per_call"))
    run.overhead_per_call = amount(*overhead);
  return run;
}

DumpFile::Region parse_region(JsonValue region) {
  std::string location = optional_string(region, "file");
  if (const auto line = region.find("line"); line && !location.empty())
    location += fmt::format(":{}", line->index());
  return {to_utf8(region.at("name").string()), std::move(location)};
}

std::uint32_t index_below(JsonValue index, std::size_t size, std::string_view what) {
  if (index.index() >= size)
    index.fail(fmt::format("there is no {} {}", what, index.index()));
  return index.index();
}

/// Reads the rest of a list that ends with a sum and a maximum.
RankTotals parse_totals(JsonValue list, JsonValue::Iterator next) {
  std::array<double, 2> numbers{};
  for (double& number : numbers) {
    if (!(next != list.elements().end()))
      list.fail("a measurement lacks its sum or its maximum");
    number = amount(*next);
    ++next;
  }
  return {numbers[0], numbers[1]};
}

class PathParser {
public:
  explicit PathParser(DumpFile& dump) : dump_(dump), counter_count_(dump.metrics.size()) {}

  DumpFile::Path parse(JsonValue object) {
    DumpFile::Path path;
    if (const JsonValue parent = object.at("parent"); parent.number() != -1)
      path.parent = index_below(parent, dump_.paths.size(), "earlier path");
    path.region = index_below(object.at("region"), dump_.regions.size(), "region");
    path.ranks = object.at("ranks").index();
    if (const auto unclocked = object.find("unclocked_visits"))
      path.unclocked_visits = amount(*unclocked);
    for (const JsonValue list : object.at("metrics").members())
      path.values.push_back(
          {metric_index(list.key()), parse_totals(list, list.elements().begin())});
    if (const auto counters = object.find("counters")) {
      for (const JsonValue list : counters->elements()) {
        if (list.elements().empty())
          list.fail("a counter lacks its index");
        JsonValue::Iterator next = list.elements().begin();
        const std::uint32_t counter = index_below(*next, counter_count_, "counter");
        path.values.push_back({counter, parse_totals(list, ++next)});
      }
    }
    return path;
  }

private:
  std::uint32_t metric_index(std::string_view name) {
    const auto [entry, is_new] =
        metric_indices_.try_emplace(name, static_cast<std::uint32_t>(dump_.metrics.size()));
    if (is_new)
      dump_.metrics.emplace_back(name);
    return entry->second;
  }

  DumpFile& dump_;
  std::size_t counter_count_;
  std::map<std::string_view, std::uint32_t> metric_indices_;
};

} // namespace

DumpFile parse_dump(InputFile& file) {
  if (const std::string_view head = trim(file.head()); !head.empty() && head.front() != '{')
    throw InputError(file.name(), "not a PriorModel dump: it does not hold a JSON object");
  JsonDocument document(file.name());
  const JsonValue root = document.parse(file.read_rest());
  check_identity(root);

  DumpFile dump;
  dump.run = parse_header(file.name(), root);
  dump.first_rank = root.at("first_rank").index(dump.run.ranks - 1);
  dump.rank_count = root.at("rank_count").index(dump.run.ranks - dump.first_rank);
  for (const JsonValue region : root.at("regions").elements())
    dump.regions.push_back(parse_region(region));
  for (const JsonValue counter : root.at("counters").elements())
    dump.metrics.push_back(fmt::format("{}{}", metric::counter_prefix, counter.at("id").string()));
  PathParser parser(dump);
  for (const JsonValue path : root.at("paths").elements())
    dump.paths.push_back(parser.parse(path));
  return dump;
}

} // namespace pm::io
