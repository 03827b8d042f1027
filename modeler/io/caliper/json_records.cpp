#include "io/caliper/records.hpp"
#include "io/json.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

namespace pm::io {
namespace {

using Place = CaliperRecords::Place;

bool is_scalar(JsonValue value) {
  return value.type() == JsonType::string || value.type() == JsonType::number;
}

std::string text_of(JsonValue scalar) {
  return scalar.type() == JsonType::number ? fmt::format("{}", scalar.number())
                                           : std::string(scalar.string());
}

std::string_view unit_of(std::optional<JsonValue> description) {
  const auto unit = description ? description->find("attribute.unit") : std::nullopt;
  return unit ? unit->string() : "";
}

void read_metadata(JsonValue object, CaliperRecords& records) {
  for (const JsonValue member : object.members())
    if (is_scalar(member))
      records.metadata[std::string(member.key())] = text_of(member);
}

/// `json-split`: rows of cells, some of which are indices into a forest of labels.
class SplitReader {
public:
  SplitReader(JsonValue root, CaliperRecords& records) : records_(records) {
    const JsonValue::Children descriptions = root.at("column_metadata").elements();
    auto description = descriptions.begin();
    for (const JsonValue title : root.at("columns").elements()) {
      if (!(description != descriptions.end()))
        title.fail(quote(title.string()) + " has no entry in 'column_metadata'");
      columns_.push_back({title.string(), (*description).flag("is_value"),
                          records.column(title.string(), unit_of(*description))});
      ++description;
    }
    for (const JsonValue node : root.at("nodes").elements()) {
      std::optional<std::uint32_t> parent;
      if (const auto index = node.find("parent"))
        parent = label_at(*index).region;
      const std::string text = text_of(node.at("label"));
      labels_.push_back({text, records.region(parent, text)});
    }
  }

  void read_row(JsonValue row) {
    std::vector<JsonValue> cells;
    for (const JsonValue cell : row.elements())
      cells.push_back(cell);
    if (cells.size() != columns_.size())
      row.fail(fmt::format("a row has {} for {}", count_of(cells.size(), "value"),
                           count_of(columns_.size(), "column")));
    Place place;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const Column& column = columns_[i];
      if (!is_scalar(cells[i]))
        continue;
      const std::string text = column.is_value ? text_of(cells[i]) : label_at(cells[i]).text;
      if (marks_time_series(column.title, text))
        return;
      records_.locate(place, column.title, text);
      if (!column.is_value &&
          (column.title == sampled_call_path || (column.title == "path" && !place.region)))
        place.region = label_at(cells[i]).region;
    }
    for (std::size_t i = 0; i < cells.size(); ++i)
      if (const auto index = columns_[i].index;
          index && columns_[i].is_value && cells[i].type() != JsonType::null)
        records_.add(place, *index, cells[i].number());
  }

private:
  struct Column {
    std::string_view title;
    bool is_value;
    std::optional<std::size_t> index;
  };
  struct Label {
    std::string text;
    std::uint32_t region;
  };

  [[nodiscard]] const Label& label_at(JsonValue index) const {
    if (index.index() >= labels_.size())
      index.fail(fmt::format("node {} is used before it is defined", index.index()));
    return labels_[index.index()];
  }

  CaliperRecords& records_;
  std::vector<Column> columns_;
  std::vector<Label> labels_;
};

/// `json`: an object a record, whose regions are joined by slashes.
void read_record(JsonValue record, std::optional<JsonValue> attributes, CaliperRecords& records) {
  Place place;
  for (const JsonValue member : record.members()) {
    if (!is_scalar(member))
      continue;
    if (marks_time_series(member.key(), text_of(member)))
      return;
    records.locate(place, member.key(), text_of(member));
  }
  for (const std::string_view key : {std::string_view("path"), sampled_call_path})
    if (const auto path = record.find(key))
      for (std::string_view rest = path->string(); !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find('/'));
        place.region = records.region(place.region, name);
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
      }
  for (const JsonValue member : record.members())
    if (const auto column = records.column(
            member.key(), unit_of(attributes ? attributes->find(member.key()) : std::nullopt));
        column && member.type() != JsonType::null)
      records.add(place, *column, member.number());
}

} // namespace

CaliperRecords parse_caliper_json(InputFile& file) {
  JsonDocument document(file.name());
  const JsonValue root = document.parse(file.read_rest());
  CaliperRecords records(file.name());
  if (root.type() == JsonType::array) {
    for (const JsonValue record : root.elements())
      read_record(record, std::nullopt, records);
  } else if (const auto list = root.find("records")) {
    for (const JsonValue record : list->elements())
      read_record(record, root.find("attributes"), records);
    if (const auto globals = root.find("globals"))
      read_metadata(*globals, records);
  } else {
    SplitReader reader(root, records);
    for (const JsonValue row : root.at("data").elements())
      reader.read_row(row);
    read_metadata(root, records);
  }
  return records;
}

} // namespace pm::io
