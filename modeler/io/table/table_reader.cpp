#include "core/input_error.hpp"
#include "io/collector.hpp"
#include "io/readers.hpp"
#include "io/table/cost.hpp"
#include "io/table/layout.hpp"
#include "io/table/numbers.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm::io {
namespace {

std::vector<std::string> titles_of(const Table& table, const std::vector<std::size_t>& columns) {
  std::vector<std::string> titles;
  for (const std::size_t column : columns)
    titles.push_back(table.columns[column].title);
  return titles;
}

class TableReader {
public:
  TableReader(const Table& table, TableLayout layout, const ReadOptions& options)
      : table_(table), layout_(std::move(layout)), options_(options),
        collector_(table.file(), titles_of(table, layout_.parameters), table.header_line()) {}

  Experiment read() && {
    for (const std::string& doubt : layout_.doubts)
      warn(table_.header_line(), doubt);
    for (const TableLayout::Values& values : layout_.values) {
      check_durations(values);
      if (holds_times(table_, values))
        times_.insert(values.column);
    }
    for (const std::size_t line : table_.footers)
      warn_few(line, "left out a line that holds no measurement");
    for (std::size_t row = 0; row < table_.lines.size(); ++row)
      read_row(row);
    const std::string cost = layout_.cost.empty() ? "" : collector_.metric_name(layout_.cost, 0);
    Experiment experiment = std::move(collector_).finish();
    if (!cost.empty()) {
      const auto found = find_metric(experiment, cost);
      if (!found)
        table_.fail(fmt::format("the cost, {}, has no value; --metric names another", quote(cost)));
      experiment.cost_metric = *found;
    }
    return experiment;
  }

private:
  void warn(std::size_t line, std::string_view finding) {
    collector_.warn(fmt::format("{}:{}: {}", table_.file(), line, finding));
  }

  void warn_few(std::size_t line, std::string_view finding) {
    constexpr int most = 5;
    if (++warnings_ <= most)
      warn(line,
           fmt::format("{}{}", finding, warnings_ == most ? "; further ones are not named" : ""));
  }

  /// `620` under `310 us` has no known unit, and `21:23` may be hours and minutes.
  void check_durations(const TableLayout::Values& values) {
    const TableColumn& column = table_.columns[values.column];
    if (!column.has_durations || layout_.metric)
      return;
    const TableColumn::Cell* bare = nullptr;
    const TableColumn::Cell* with_unit = nullptr;
    bool are_all_pairs = true;
    for (const TableColumn::Cell& cell : column.cells) {
      const auto colons = std::count(cell.text.begin(), cell.text.end(), ':');
      if (cell.is_duration && colons == 0)
        with_unit = &cell;
      else if (!cell.is_duration && cell.number > 0.0)
        bare = &cell;
      are_all_pairs = are_all_pairs && (!cell.is_duration ||
                                        (colons == 1 && *cell.number == std::round(*cell.number)));
    }
    if (bare != nullptr && with_unit != nullptr && !column.meaning.unit && !values.units)
      throw InputError(table_.file(), bare->line,
                       fmt::format("{} in column {} has no unit, but {} on line {} has one",
                                   quote(bare->text), quote(column.title), quote(with_unit->text),
                                   with_unit->line));
    if (are_all_pairs && !column.meaning.has("ss") && !column.has_hours_and_minutes())
      warn(table_.header_line(),
           fmt::format("took column {} for minutes:seconds; else add (hh:mm) to its title",
                       quote(column.title)));
  }

  /// Parameters are mostly whole, so `2.500` is suspect even where other cells have a decimal
  /// point.
  void check_for_thousands(const TableColumn::Cell& cell, double value) {
    if (has_doubted_mark_ || options_.decimal != DecimalMark::detect || !ends_with(cell.text, "0"))
      return;
    const auto other = parse_cell(
        cell.text, table_.mark == DecimalMark::point ? DecimalMark::comma : DecimalMark::point);
    has_doubted_mark_ = other && *other > value;
    if (has_doubted_mark_)
      warn(cell.line, fmt::format("took {} for {}, not {}; --decimal settles it", quote(cell.text),
                                  value, *other));
  }

  /// A series is a root of its own.
  [[nodiscard]] std::string call_path(std::size_t row) const {
    std::string path;
    for (const std::size_t column : layout_.series) {
      const std::string& label = table_.columns[column][row].text;
      path += (path.empty() ? "" : ", ") +
              (label.empty() ? "no " + table_.columns[column].title : as_one_region(label));
    }
    if (layout_.call_path)
      path += (path.empty() ? "" : "->") + table_.columns[*layout_.call_path][row].text;
    return path;
  }

  /// From the column of units. Only what is no time may have a unit that is not known.
  [[nodiscard]] std::optional<double> unit_of(std::size_t row, const TableLayout::Values& values,
                                              const std::string& metric) const {
    const std::string& text = table_.columns[*values.units][row].text;
    if (const auto unit = time_unit(text))
      return unit;
    if (layout_.metric ? !text.empty() && Metric::of(metric).is_time()
                       : times_.count(values.column) > 0)
      throw InputError(table_.file(), table_.lines[row],
                       fmt::format("{} in column {} is no unit of time", quote(text),
                                   table_.titles({*values.units})));
    return table_.columns[values.column].meaning.unit;
  }

  /// In the unit that the metric's name gives, which the collector brings to seconds.
  double value(std::size_t row, const TableLayout::Values& values, const std::string& metric) {
    const TableColumn& column = table_.columns[values.column];
    std::optional<double> unit = column.meaning.unit;
    if (column[row].is_duration)
      unit = 1;
    else if (values.units)
      unit = unit_of(row, values, metric);
    const double number = table_.number(row, values.column);
    if (!unit)
      return number;
    auto named = metric_units_.find(metric);
    if (named == metric_units_.end())
      named = metric_units_.emplace(metric, Title(metric).unit.value_or(1)).first;
    return unit == named->second ? number : to_seconds(number, *unit) / named->second;
  }

  [[nodiscard]] bool is_oversubscribed(std::size_t row) const {
    if (!layout_.oversubscribed)
      return false;
    const std::string& text = table_.columns[*layout_.oversubscribed][row].text;
    const std::string word = lower_case(text);
    if (word == "true" || word == "yes" || word == "1")
      return true;
    if (word.empty() || word == "false" || word == "no" || word == "0")
      return false;
    throw InputError(
        table_.file(), table_.lines[row],
        fmt::format("{} in column 'oversubscribed' is not true or false", quote(text)));
  }

  void read_row(std::size_t row) {
    const std::size_t line = table_.lines[row];
    Point at;
    for (const std::size_t column : layout_.parameters) {
      at.push_back(table_.number(row, column));
      check_for_thousands(table_.columns[column][row], at.back());
    }
    const std::uint32_t point = collector_.point(at, line);
    const std::string path = call_path(row);
    bool has_value = false;
    for (const TableLayout::Values& values : layout_.values) {
      if (table_.columns[values.column][row].text.empty())
        continue;
      has_value = true;
      const std::string& metric =
          layout_.metric ? table_.columns[*layout_.metric][row].text : values.metric;
      collector_.add(collector_.series(path, metric, line),
                     {point,
                      is_oversubscribed(row) && (layout_.metric || times_.count(values.column) > 0),
                      value(row, values, metric)},
                     line);
    }
    if (!has_value)
      warn_few(line, "left out a row that has no value");
  }

  const Table& table_;
  TableLayout layout_;
  const ReadOptions& options_;
  Collector collector_;
  std::map<std::string, double> metric_units_;
  std::set<std::size_t> times_; ///< The columns that hold them.
  int warnings_ = 0;
  bool has_doubted_mark_ = false;
};

} // namespace

Experiment read_table(InputFile& file, const ReadOptions& options) {
  const std::string text = file.read_rest();
  const auto header = find_header(text);
  if (!header)
    throw InputError(file.name(),
                     "found no table: it needs a row of names, not numbers, and below it a row for "
                     "each run, with a column for each parameter and one for the time");
  Table table(file.name(), *header, options.decimal);
  TableLayout layout = lay_out(table, options);
  return TableReader(table, std::move(layout), options).read();
}

} // namespace pm::io
