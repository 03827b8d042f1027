#include "io/dump/dump_file.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "io/json.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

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

double finite_number(JsonValue value, std::string_view what) {
  const double number = value.number();
  if (!std::isfinite(number))
    value.fail(fmt::format("{} is not a finite number", what));
  return number;
}

/// `words` are in the order of the enumeration.
template <typename Enum>
Enum one_of(JsonValue member, std::initializer_list<std::string_view> words) {
  const auto* const found = std::find(words.begin(), words.end(), member.string());
  if (found == words.end())
    member.fail(fmt::format("'{}' is {}, not one of {}", member.key(), quote(member.string()),
                            fmt::join(words, ", ")));
  return static_cast<Enum>(found - words.begin());
}

Host parse_node(JsonValue root) {
  Host node;
  if (const auto caches = root.find("caches"))
    for (const JsonValue cache : caches->elements())
      if (amount(cache.at("bytes")) > 0)
        node.caches.push_back({cache.at("level").index(), amount(cache.at("bytes")),
                               std::max(cache.at("cpus").index(), 1U)});
  std::stable_sort(node.caches.begin(), node.caches.end(),
                   [](const Cache& a, const Cache& b) { return a.level < b.level; });
  if (const auto memory = root.find("host_memory"))
    node.memory = amount(*memory);
  if (const auto line = root.find("line_bytes"))
    node.line_bytes = amount(*line);
  return node;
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
  run.is_probe = root.find("probe").has_value();
  if (!run.is_probe)
    run.partial = optional_string(root, "partial");
  run.times = one_of<TimeQuality>(root.at("times"),
                                  {"real", "oversubscribed", "simulated", "requirements"});
  run.no_times = optional_string(root, "no_times");
  run.host = optional_string(root, "host");
  run.build = optional_string(root, "build");
  if (const auto ranks = root.find("host_ranks"))
    run.host_ranks = ranks->index();
  if (const auto cores = root.find("cores"))
    run.cores = cores->index();
  run.node = parse_node(root);
  run.node.cores = run.cores;
  if (const auto team = root.find("team"))
    run.team = std::max(team->index(), 1U);
  if (const auto overhead = root.find("overhead_per_call"))
    run.overhead_per_call = amount(*overhead);
  if (const auto derived = root.find("derived"))
    for (const JsonValue entry : derived->members()) {
      finite_number(entry.at("value"), "the derived value " + quote(entry.key()));
      run.derived.push_back({to_utf8(entry.key()), to_utf8(entry.at("definition").string())});
    }
  return run;
}

std::string parse_location(JsonValue object) {
  std::string location = optional_string(object, "file");
  if (const auto line = object.find("line"); line && !location.empty())
    location.append(":").append(std::to_string(line->index()));
  return location;
}

std::string counter_metric(JsonValue id) {
  return std::string(metric::counter_prefix).append(id.string());
}

/// Leaves any other member of a counter alone.
void parse_access(JsonValue member, Accesses& accesses) {
  const std::string_view key = member.key();
  if (key == "strided") {
    accesses.strided = amount(member);
  } else if (key == "columns") {
    accesses.columns = amount(member);
  } else if (key == "triangular") {
    accesses.is_triangular = member.boolean();
  } else if (key == "regular") {
    accesses.is_whole = member.boolean();
  } else if (key == "streams") {
    std::size_t depth = 0;
    for (const JsonValue bytes : member.elements())
      accesses.streams[std::min(depth++, accesses.streams.size() - 1)] += amount(bytes);
  }
}

DumpFile::Counter parse_counter(JsonValue object) {
  DumpFile::Counter counter;
  counter.location = parse_location(object);
  for (const JsonValue member : object.members()) {
    const std::string_view key = member.key();
    if (key == "kind") {
      counter.kind = one_of<DumpFile::Counter::Kind>(member, {"body", "loop", "branch", "copy"});
    } else if (key == "function") {
      counter.function = to_utf8(member.string());
    } else if (key == "parent") {
      counter.parent = counter_metric(member);
    } else if (key == "weight") {
      counter.weight = finite_number(member, "a loop's weight");
      if (counter.weight <= 0)
        member.fail(fmt::format("a loop's weight must be positive, but is {}", counter.weight));
    } else if (key == "trips") {
      counter.trips = one_of<Trips>(member, {"unknown", "fixed", "data"});
    } else if (key == "bound") {
      counter.bound = to_utf8(member.string());

    } else if (key == "calls") {
      for (const JsonValue callee : member.elements())
        counter.calls.push_back(to_utf8(callee.string()));
    } else if (key == "mpi_sites") {
      for (const JsonValue site : member.elements())
        counter.mpi_sites.push_back({to_utf8(site.at("name").string()), parse_location(site)});
    } else {
      parse_access(member, counter.accesses);
    }
  }
  return counter;
}

/// A dump need not list a parent that never ran, but loops must not enclose themselves.
void check_nesting(const DumpFile& dump, JsonValue counters) {
  std::unordered_map<std::string_view, std::string_view> parents;
  for (std::size_t i = 0; i < dump.counters.size(); ++i)
    if (!dump.counters[i].parent.empty())
      parents.emplace(dump.metrics[i], dump.counters[i].parent);
  std::size_t index = 0;
  for (const JsonValue counter : counters.elements()) {
    std::size_t depth = 0;
    for (auto link = parents.find(dump.metrics[index++]); link != parents.end();
         link = parents.find(link->second))
      if (++depth > parents.size())
        counter.fail(fmt::format("the parents of counter {} form a circle",
                                 quote(counter.at("id").string())));
  }
}

std::uint32_t index_below(JsonValue index, std::size_t size, std::string_view what) {
  if (index.index() >= size)
    index.fail(fmt::format("there is no {} {}", what, index.index()));
  return index.index();
}

/// Reads the rest of a list that ends with a sum and a maximum.
RankTotals parse_totals(JsonValue list, JsonValue::Iterator& next) {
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
  explicit PathParser(DumpFile& dump) : dump_(dump) {}

  DumpFile::Path parse(JsonValue object) {
    DumpFile::Path path;
    if (const JsonValue parent = object.at("parent"); parent.number() != -1)
      path.parent = index_below(parent, dump_.paths.size(), "earlier path");
    path.region = index_below(object.at("region"), dump_.regions.size(), "region");
    path.ranks = object.at("ranks").index();
    if (const auto unclocked = object.find("unclocked_visits"))
      path.unclocked_visits = amount(*unclocked);
    for (const JsonValue list : object.at("metrics").members()) {
      JsonValue::Iterator next = list.elements().begin();
      path.values.push_back({metric_index(list.key()), false, parse_totals(list, next)});
    }
    if (const auto counters = object.find("counters"))
      for (const JsonValue list : counters->elements())
        path.values.push_back(parse_blocks(list));
    if (const auto loops = object.find("loops"))
      for (const JsonValue list : loops->elements())
        path.loops.push_back(parse_loop(list));
    if (const auto conversions = object.find("conversions"))
      for (const JsonValue list : conversions->elements())
        path.loops.push_back(parse_conversions(list));
    if (const auto slices = object.find("slices"))
      for (const JsonValue list : slices->elements())
        path.slices.push_back(parse_slice(list));
    return path;
  }

private:
  using Kind = DumpFile::Counter::Kind;

  [[nodiscard]] std::uint32_t counter_index(JsonValue list) const {
    if (list.elements().empty())
      list.fail("a counter lacks its index");
    return index_below(*list.elements().begin(), dump_.counters.size(), "counter");
  }

  [[nodiscard]] DumpFile::Value parse_blocks(JsonValue list) const {
    const std::uint32_t counter = counter_index(list);
    JsonValue::Iterator next = list.elements().begin();
    return {counter, dump_.counters[counter].kind != Kind::unknown, parse_totals(list, ++next)};
  }

  [[nodiscard]] DumpFile::LoopValues parse_loop(JsonValue list) const {
    const std::uint32_t counter = counter_index(list);
    if (dump_.counters[counter].kind != Kind::loop)
      list.fail(fmt::format("counter {} has entries, but is not a loop", counter));
    JsonValue::Iterator next = list.elements().begin();
    DumpFile::LoopValues loop{counter, parse_totals(list, ++next), {}};
    for (; next != list.elements().end(); ++next)
      loop.leaves.push_back(finite_number(*next, "a leaf of a loop's bound"));
    return loop;
  }

  [[nodiscard]] DumpFile::LoopValues parse_conversions(JsonValue list) const {
    DumpFile::LoopValues body{counter_index(list), {}, {}};
    if (dump_.counters[body.metric].kind != Kind::body)
      list.fail(
          fmt::format("counter {} has conversions, but is not a function's body", body.metric));
    for (JsonValue::Iterator next = ++list.elements().begin(); next != list.elements().end();
         ++next)
      body.leaves.push_back(finite_number(*next, "a number that was rounded"));
    return body;
  }

  [[nodiscard]] DumpFile::Slice parse_slice(JsonValue list) const {
    std::vector<JsonValue> numbers;
    for (const JsonValue number : list.elements())
      numbers.push_back(number);
    if (numbers.size() % 2 == 0)
      list.fail("a slice needs its seconds, and then pairs of a counter and its blocks");
    DumpFile::Slice slice{amount(numbers.front()), {}};
    for (std::size_t i = 1; i < numbers.size(); i += 2)
      slice.blocks.emplace_back(index_below(numbers[i], dump_.counters.size(), "counter"),
                                amount(numbers[i + 1]));
    return slice;
  }

  std::uint32_t metric_index(std::string_view name) {
    const auto [entry, is_new] =
        metric_indices_.try_emplace(name, static_cast<std::uint32_t>(dump_.metrics.size()));
    if (is_new)
      dump_.metrics.emplace_back(name);
    return entry->second;
  }

  DumpFile& dump_;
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
    dump.regions.push_back({to_utf8(region.at("name").string()), parse_location(region)});
  for (const JsonValue counter : root.at("counters").elements()) {
    dump.metrics.push_back(counter_metric(counter.at("id")));
    dump.counters.push_back(parse_counter(counter));
  }
  check_nesting(dump, root.at("counters"));
  PathParser parser(dump);
  for (const JsonValue path : root.at("paths").elements())
    dump.paths.push_back(parser.parse(path));
  return dump;
}

} // namespace pm::io
