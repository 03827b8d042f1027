// A .cali file has one record a line, of `key=value=value` fields between commas. `node` records
// build a tree of (attribute, value) pairs, in which the attributes are nodes too. A `ctx` record
// is a snapshot: the branches of the tree that were current, and values of its own.

#include "io/caliper/records.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <unordered_map>

namespace pm::io {
namespace {

using Id = std::uint64_t;

// Every file takes these nodes for granted: the types, and the attributes that describe others.
constexpr Id name_attribute = 8;
constexpr Id type_attribute = 9;
constexpr Id properties_attribute = 10;
/// The type of pointers, but an ordinary node in the files of early releases.
constexpr Id last_builtin = 11;
/// The property of attributes whose values are regions.
constexpr Id nested_property = 256;

class Record {
public:
  Record(std::string_view line, const InputFile& file) {
    std::vector<std::string> field(1);
    const auto end_field = [&] {
      fields_[std::string(trim(field.front()))].assign(field.begin() + 1, field.end());
      field.assign(1, {});
    };
    for (std::size_t at = 0; at < line.size(); ++at) {
      if (line[at] == '=') {
        field.emplace_back();
      } else if (line[at] == ',') {
        end_field();
      } else if (line[at] == '\\' && at + 1 < line.size()) {
        field.back() += line[++at] == 'n' ? '\n' : line[at];
      } else {
        field.back() += line[at];
      }
    }
    end_field();
    if ((*this)["__rec"].size() != 1)
      file.fail("a line of a Caliper file must start with '__rec=', not " + quote(line));
  }

  const std::vector<std::string>& operator[](const std::string& key) const {
    static const std::vector<std::string> none;
    const auto found = fields_.find(key);
    return found == fields_.end() ? none : found->second;
  }

private:
  std::map<std::string, std::vector<std::string>> fields_;
};

class CaliParser {
public:
  explicit CaliParser(InputFile& file) : file_(file), records_(file.name()) {
    for (Id id = 0; id < last_builtin; ++id)
      nodes_[id].attribute = type_attribute;
    for (const Id id : {name_attribute, type_attribute, properties_attribute})
      attributes_.try_emplace(id);
  }

  CaliperRecords parse() && {
    while (const auto line = file_.next_line()) {
      const std::string_view text = trim(*line);
      if (text.empty() || text.front() == '#')
        continue;
      const Record record(text, file_);
      const std::string& kind = record["__rec"].front();
      if (kind == "node")
        read_node(record);
      else if (kind == "ctx")
        read_snapshot(record);
      else if (kind == "globals")
        read_globals(record);
    }
    return std::move(records_);
  }

private:
  struct Attribute {
    std::string name;
    bool is_nested = false;
    std::string unit;
  };
  struct Node {
    Id attribute = 0;
    std::string value;
    const Node* parent = nullptr;
    std::size_t depth = 0;
  };
  using Entries = std::vector<std::pair<const Attribute*, std::string_view>>;

  [[nodiscard]] Id id_of(std::string_view text) const {
    Id id = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
    if (error != std::errc() || end != text.data() + text.size())
      file_.fail(quote(text) + " is not a whole number");
    return id;
  }

  [[nodiscard]] Id only_id(const Record& record, const std::string& key) const {
    if (record[key].size() != 1)
      file_.fail(fmt::format("a node needs one '{}'; is the file truncated?", key));
    return id_of(record[key].front());
  }

  [[nodiscard]] const Node& node(Id id) const {
    const auto found = nodes_.find(id);
    if (found == nodes_.end() && id == last_builtin)
      return nodes_.at(0);
    if (found == nodes_.end())
      file_.fail(fmt::format("node {} is used before it is defined", id));
    return found->second;
  }

  [[nodiscard]] const Attribute& attribute(Id id) const {
    const auto found = attributes_.find(id);
    if (found == attributes_.end())
      file_.fail(fmt::format("attribute {} is used before it is defined", id));
    return found->second;
  }

  void read_node(const Record& record) {
    const Id id = only_id(record, "id");
    Node added{only_id(record, "attr"), record["data"].empty() ? "" : record["data"].front()};
    // Early releases wrote the built-in nodes too.
    if (id < last_builtin)
      return;
    if (nodes_.count(id) > 0)
      file_.fail(fmt::format("node {} is defined twice; keep each run in a file of its own", id));
    if (!record["parent"].empty()) {
      added.parent = &node(only_id(record, "parent"));
      added.depth = added.parent->depth + 1;
    }
    if (added.depth > 2 * limit::call_depth)
      file_.fail(fmt::format("a call path is deeper than the limit of {}", limit::call_depth));
    if (added.attribute == name_attribute)
      attributes_[id] = describe(added);
    nodes_[id] = std::move(added);
  }

  /// An attribute's ancestors are its properties.
  [[nodiscard]] Attribute describe(const Node& definition) const {
    Attribute result{definition.value};
    for (const Node* at = definition.parent; at != nullptr; at = at->parent)
      if (at->attribute == properties_attribute)
        result.is_nested = (id_of(at->value) & nested_property) != 0;
      else if (const std::string& name = attribute(at->attribute).name;
               name == "attribute.unit" || name == "time.unit")
        result.unit = at->value;
    return result;
  }

  /// Each branch from its root down, and then the record's own values.
  [[nodiscard]] Entries entries_of(const Record& record) const {
    Entries entries;
    for (const std::string& reference : record["ref"]) {
      Entries branch;
      for (const Node* at = &node(id_of(reference)); at != nullptr; at = at->parent)
        branch.emplace_back(&attribute(at->attribute), at->value);
      entries.insert(entries.end(), branch.rbegin(), branch.rend());
      if (entries.size() > limit::values)
        file_.fail(fmt::format("a record has more than the limit of {} values", limit::values));
    }
    const std::vector<std::string>& ids = record["attr"];
    const std::vector<std::string>& values = record["data"];
    if (ids.size() != values.size())
      file_.fail(fmt::format("a record has {} for {}; is the file truncated?",
                             count_of(values.size(), "value"), count_of(ids.size(), "attribute")));
    for (std::size_t i = 0; i < ids.size(); ++i)
      entries.emplace_back(&attribute(id_of(ids[i])), values[i]);
    return entries;
  }

  void read_snapshot(const Record& record) {
    const Entries entries = entries_of(record);
    CaliperRecords::Place place;
    for (const auto& [key, value] : entries) {
      if (marks_time_series(key->name, value))
        return;
      records_.locate(place, key->name, value);
      if (key->is_nested)
        place.region = records_.region(place.region, value);
    }
    for (const auto& [key, value] : entries)
      if (key->name == sampled_call_path)
        place.region = records_.region(place.region, value);
    for (const auto& [key, value] : entries)
      if (const auto column = records_.column(key->name, key->unit)) {
        const std::optional<double> number = parse_number(value);
        if (!number)
          file_.fail(fmt::format("{} must be a number, not {}", quote(key->name), quote(value)));
        records_.add(place, *column, *number);
      }
  }

  void read_globals(const Record& record) {
    for (const auto& [key, value] : entries_of(record))
      records_.metadata[key->name] = value;
  }

  InputFile& file_;
  CaliperRecords records_;
  std::unordered_map<Id, Node> nodes_;
  std::unordered_map<Id, Attribute> attributes_;
};

} // namespace

CaliperRecords parse_cali(InputFile& file) {
  return CaliParser(file).parse();
}

} // namespace pm::io
