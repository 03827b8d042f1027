#include "core/input_error.hpp"
#include "io/collector.hpp"
#include "io/extra_p/json_reader.hpp"
#include "io/json.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm::io {
namespace {

/// TaLPas separates members with semicolons; those inside names stay.
void replace_semicolons(std::string& text) {
  if (text.find(';') == std::string::npos)
    return;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (in_string && text[at] == '\\')
      ++at;
    else if (text[at] == '"')
      in_string = !in_string;
    else if (text[at] == '\n')
      in_string = false;
    else if (!in_string && text[at] == ';')
      text[at] = ',';
  }
}

/// Whether the records are in a list or spread over lines, as a JSON formatter leaves them.
bool is_one_document(std::string_view head) {
  const std::string_view text = trim(head);
  return starts_with(text, "[") || trim(text.substr(0, text.find('\n'))) == "{";
}

/// The members of one line.
struct Record {
  std::optional<JsonValue> parameters;
  std::optional<JsonValue> value;
  std::string_view call_path = default_call_path;
  std::string_view metric = default_metric;
  std::string_view location;
  bool oversubscribed = false;
  bool noise_free = false;
  bool padding = false;

  explicit Record(JsonValue object) {
    for (const JsonValue member : object.members())
      if (!take(member.key(), member))
        take(lower_case(trim(member.key())), member);
  }

  bool take(std::string_view key, JsonValue member) {
    if (key == "params" || key == "parameters")
      set_once(parameters, member);
    else if (key == "value" || key == "values")
      set_once(value, member);
    else if (key == "callpath")
      call_path = member.type() == JsonType::null ? default_call_path : member.string();
    else if (key == "metric")
      metric = member.type() == JsonType::null ? default_metric : member.string();
    else if (key == "location" && member.type() == JsonType::string)
      location = member.string();
    else if (key == "oversubscribed")
      oversubscribed = member.boolean();
    else if (key == "noise_free")
      noise_free = member.boolean();
    else if (key == "padding")
      padding = member.boolean();
    else
      return false;
    return true;
  }

  static void set_once(std::optional<JsonValue>& slot, JsonValue member) {
    if (slot)
      member.fail(fmt::format("{} is given twice", quote(member.key())));
    slot = member;
  }
};

std::vector<std::string> keys_of(JsonValue object) {
  std::vector<std::string> keys;
  for (const JsonValue member : object.members())
    keys.emplace_back(member.key());
  return keys;
}

class RecordReader {
public:
  explicit RecordReader(std::string file) : file_(std::move(file)) {}

  void read(JsonValue::Children values) {
    for (const JsonValue value : values) {
      if (value.type() != JsonType::array)
        read_record(value);
      else
        for (const JsonValue element : value.elements())
          read_record(element);
    }
  }

  Experiment finish() && {
    if (!collector_)
      throw InputError(file_, "there are no measurements");
    return std::move(*collector_).finish();
  }

private:
  void read_record(JsonValue object) {
    const Record record(object);
    if (!record.parameters || !record.value)
      object.fail(record.parameters ? "'value' is missing" : "'params' is missing");
    const std::size_t line = object.line();
    if (!collector_) {
      names_ = keys_of(*record.parameters);
      first_line_ = line;
      collector_.emplace(file_, names_, line);
    }
    Collector& collector = *collector_;
    const std::uint32_t point = collector.point(read_point(*record.parameters), line);
    if (record.padding)
      return;
    if (record.noise_free)
      collector.declare_count(record.metric);
    if (!record.location.empty())
      collector.call_path(record.call_path, line).location = to_utf8(record.location);

    Series& series = collector.series(record.call_path, record.metric, line);
    if (record.value->type() != JsonType::array)
      collector.add(series, {point, record.oversubscribed, value_of(record.metric, *record.value)},
                    line);
    else
      for (const JsonValue value : record.value->elements())
        collector.add(series, {point, record.oversubscribed, value_of(record.metric, value)}, line);
  }

  const Point& read_point(JsonValue parameters) {
    point_.resize(names_.size());
    std::uint64_t missing = (std::uint64_t{1} << names_.size()) - 1;
    for (const JsonValue member : parameters.members()) {
      const auto index = static_cast<std::size_t>(
          std::find(names_.begin(), names_.end(), member.key()) - names_.begin());
      const std::uint64_t bit = std::uint64_t{1} << index;
      if ((missing & bit) == 0)
        fail_on_names(parameters);
      missing &= ~bit;
      point_[index] = member.number();
    }
    if (missing != 0)
      fail_on_names(parameters);
    return point_;
  }

  [[noreturn]] void fail_on_names(JsonValue parameters) const {
    parameters.fail(fmt::format("the parameters are ({}), but on line {} they are ({})",
                                list_some(keys_of(parameters), 8), first_line_,
                                list_some(names_, 8)));
  }

  std::string file_;
  std::vector<std::string> names_;
  std::size_t first_line_ = 0;
  std::optional<Collector> collector_;
  Point point_;
};

} // namespace

Experiment read_json_lines(InputFile& file) {
  RecordReader records(file.name());
  JsonDocument document(file.name());
  const auto read = [&](std::string_view text, std::size_t line) {
    document.text().assign(text);
    replace_semicolons(document.text());
    records.read(document.parse_sequence(line));
  };
  if (is_one_document(file.head()))
    read(file.read_rest(), 1);
  while (const auto line = file.next_line())
    read(trim(*line), file.line());
  return std::move(records).finish();
}

} // namespace pm::io
