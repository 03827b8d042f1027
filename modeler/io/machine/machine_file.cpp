#include "io/machine/machine_file.hpp"

#include "io/input_file.hpp"
#include "io/json.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <rapidjson/writer.h>

#include <cmath>
#include <ostream>
#include <set>

namespace pm {
namespace {

using io::JsonType;
using io::JsonValue;

constexpr std::string_view format_name = "priormodel-machine";
constexpr std::uint32_t newest_version = 1;
/// Measurements of one roof on one core and on all may disagree by this factor.
constexpr double slack = 1.25;

/// The bounds are far from any real machine; they catch values in the wrong unit.
struct Quantity {
  const char* meaning;
  double least;
  double most;
};
constexpr Quantity flop_rate{"a rate in Flop/s (not GFlop/s)", 1e6, 1e21};
constexpr Quantity byte_rate{"a bandwidth in bytes a second (not GB/s)", 1e6, 1e21};
constexpr Quantity size{"a size in bytes", 0, 1e18};
constexpr Quantity core_count{"the number of cores of one node", 1, 1e6};
constexpr Quantity duration{"a time in seconds (not microseconds)", 0, 0.05};
constexpr Quantity byte_time{"the seconds a byte takes (1 / bandwidth)", 0, 1e-4};
constexpr Quantity share{"a share", 0, 1};

/// The members of one object, which remembers those that were asked for.
class Members {
public:
  Members(const JsonValue& object, std::string advice)
      : object_(object), advice_(std::move(advice)) {
    for (const JsonValue member : object_.members())
      if (!unread_.insert(member.key()).second)
        member.fail(io::quote(member.key()) + " is given twice");
  }

  std::optional<JsonValue> find(std::string_view key) {
    unread_.erase(key);
    const std::optional<JsonValue> value = object_.find(key);
    return value && value->type() != JsonType::null ? value : std::nullopt;
  }

  double number(const char* key, const Quantity& quantity, std::optional<double> fallback = {}) {
    const std::optional<JsonValue> value = find(key);
    if (!value && !fallback)
      fail(fmt::format("'{}' is missing, {}", key, quantity.meaning));
    if (!value)
      return *fallback;
    const double number = value->number();
    if (std::isnan(number) || number < quantity.least || number > quantity.most)
      value->fail(fmt::format("'{}' is {:g}, but must be {}, from {:g} to {:g}; {}", key, number,
                              quantity.meaning, quantity.least, quantity.most, advice_));
    return number;
  }

  std::string text(const char* key, const std::string& fallback) {
    const std::optional<JsonValue> value = find(key);
    return value ? std::string(value->string()) : fallback;
  }

  [[noreturn]] void fail(const std::string& cause) const { object_.fail(cause + "; " + advice_); }

  void warn_about_unread(const std::string& file, std::vector<std::string>& warnings) const {
    for (const std::string_view key : unread_)
      warnings.push_back(fmt::format("{}:{}: ignored the unknown member {}", file,
                                     object_.at(key).line(), io::quote(key)));
  }

private:
  JsonValue object_;
  std::string advice_;
  std::set<std::string_view> unread_;
};

/// `cores` is 0 if the file does not say.
Roof read_roof(Members& entry, const Quantity& rate, const std::string& default_name, double cores,
               const std::vector<Roof>& earlier) {
  Roof roof{entry.text("name", default_name), entry.number("one_core", rate)};
  const double ideal = roof.one_core * std::max(cores, 1.0);
  roof.all_cores = entry.number("all_cores", rate, ideal);
  if (cores == 0 && entry.find("all_cores"))
    entry.fail("'all_cores' needs the machine's 'cores'");
  if (roof.all_cores > slack * ideal || slack * roof.all_cores < roof.one_core)
    entry.fail(fmt::format("'all_cores' of {} is {:g}, but must lie between one core's {:g} and "
                           "'cores' times that",
                           io::quote(roof.name), roof.all_cores, roof.one_core));
  for (const Roof& other : earlier)
    if (other.name == roof.name)
      entry.fail(fmt::format("two entries have the name {}", io::quote(roof.name)));
  return roof;
}

Roof read_level(Members& entry, double cores, const std::vector<Roof>& nearer) {
  Roof level = read_roof(entry, byte_rate, "memory", cores, nearer);
  level.capacity = entry.number("capacity", size, 0);
  level.working_set = entry.number("working_set", size, 0);
  if (!nearer.empty() && level.one_core > slack * nearer.back().one_core)
    entry.fail(fmt::format("{} is faster than {}, but levels go from the core outwards",
                           io::quote(level.name), io::quote(nearer.back().name)));
  return level;
}

ProtocolRange read_range(Members& entry, const std::vector<ProtocolRange>& earlier) {
  const ProtocolRange range{
      entry.number("from_bytes", size, earlier.empty() ? std::optional(0.0) : std::nullopt),
      entry.number("L", duration),
      entry.number("o", duration),
      entry.number("g", duration),
      entry.number("G", byte_time),
      entry.number("overlap", share, 1)};
  if (earlier.empty() ? range.from_bytes != 0 : range.from_bytes <= earlier.back().from_bytes)
    entry.fail("'from_bytes' must start at 0 and rise from range to range");
  if (range.one_way(range.from_bytes) == 0)
    entry.fail("these messages would take no time at all");
  return range;
}

void check_header(Members& top, const JsonValue& root) {
  if (const std::string format = top.text("format", std::string(format_name));
      format != format_name)
    top.fail(fmt::format("this is no machine file: its format is {}", io::quote(format)));
  if (const auto version = top.find("version"); version && version->index() != newest_version)
    root.fail(fmt::format("machine file version {} is unknown; this release reads version {}",
                          version->index(), newest_version));
}

std::string json_string(std::string_view text) {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer>(buffer).String(
      text.data(), static_cast<rapidjson::SizeType>(text.size()));
  return buffer.GetString();
}

std::string entry_text(const Roof& roof) {
  std::string text = fmt::format(R"("name": {}, "one_core": {:.4g}, "all_cores": {:.4g})",
                                 json_string(roof.name), roof.one_core, roof.all_cores);
  if (roof.capacity > 0)
    text += fmt::format(R"(, "capacity": {:.0f})", roof.capacity);
  if (roof.working_set > 0)
    text += fmt::format(R"(, "working_set": {:.0f})", roof.working_set);
  return text;
}

std::string entry_text(const ProtocolRange& range) {
  return fmt::format(R"("from_bytes": {:.0f}, "L": {:.4g}, "o": {:.4g}, "g": {:.4g}, "G": {:.4g}, )"
                     R"("overlap": {:.2g})",
                     range.from_bytes, range.latency, range.overhead, range.gap, range.gap_per_byte,
                     range.overlap);
}

template <typename Entry>
void write_list(std::ostream& out, const char* key, const std::vector<Entry>& entries) {
  if (entries.empty())
    return;
  out << ",\n  " << json_string(key) << ": [";
  for (const Entry& entry : entries)
    out << (&entry == entries.data() ? "\n    {" : ",\n    {") << entry_text(entry) << '}';
  out << "\n  ]";
}

} // namespace

Machine read_machine(const std::filesystem::path& path, std::vector<std::string>& warnings) {
  io::InputFile file(path);
  io::JsonDocument document(file.name());
  const JsonValue root = document.parse(file.read_rest());
  Members top(root, "'pm-machine -o FILE' measures a machine");
  check_header(top, root);

  Machine machine{file.name(), top.text("name", "")};
  machine.cores = top.number("cores", core_count, 1);
  if (machine.cores != std::floor(machine.cores))
    top.fail("'cores' must be a whole number");
  const double cores = top.find("cores") ? machine.cores : 0;
  const auto read_list = [&](const char* key, auto& list, const auto& read_entry) {
    if (const auto entries = top.find(key))
      for (const JsonValue value : entries->elements()) {
        Members entry(value, fmt::format("'pm-machine --only {}' measures it", key));
        list.push_back(read_entry(entry));
        entry.warn_about_unread(machine.file, warnings);
      }
  };
  read_list("compute", machine.compute, [&](Members& entry) {
    return read_roof(entry, flop_rate, "peak", cores, machine.compute);
  });
  read_list("memory", machine.memory,
            [&](Members& entry) { return read_level(entry, cores, machine.memory); });
  read_list("network", machine.network,
            [&](Members& entry) { return read_range(entry, machine.network); });
  if (machine.compute.empty() && machine.memory.empty() && machine.network.empty())
    top.fail("a machine file needs at least one of 'compute', 'memory' and 'network'");
  top.warn_about_unread(machine.file, warnings);
  return machine;
}

void write_machine(std::ostream& out, const Machine& machine) {
  out << fmt::format("{{\n  \"format\": {},\n  \"version\": {},\n  \"name\": {},\n  \"cores\": {}",
                     json_string(format_name), newest_version, json_string(machine.name),
                     machine.cores);
  write_list(out, "compute", machine.compute);
  write_list(out, "memory", machine.memory);
  write_list(out, "network", machine.network);
  out << "\n}\n";
}

} // namespace pm
