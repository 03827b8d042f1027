#include "core/input_error.hpp"
#include "io/collector.hpp"
#include "io/readers.hpp"
#include "io/table/columns.hpp"
#include "io/table/numbers.hpp"
#include "io/table/rows.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm::io {
namespace {

class TableReader {
public:
  TableReader(const std::string& file, RowReader header, const ReadOptions& options)
      : file_(file), header_(std::move(header)), options_(options) {}

  Experiment read() && {
    layout_ = assign_columns(survey(), options_.parameters, file_, header_.line());
    mark_ = options_.decimal == DecimalMark::detect ? detect_decimal_mark() : options_.decimal;
    std::vector<std::string> parameters;
    for (const std::size_t column : layout_.parameters)
      parameters.push_back(header_.cells()[column]);
    Collector collector(file_, parameters, header_.line());
    for (const std::string& doubt : layout_.doubts)
      collector.warn(fmt::format("{}:{}: {}", file_, header_.line(), doubt));
    for_each_row([&](const RowReader& row) { read_row(row, collector); });
    return std::move(collector).finish();
  }

private:
  /// Joined files repeat the header.
  void for_each_row(const std::function<void(const RowReader&)>& use) const {
    for (RowReader row = header_; row.next();)
      if (row.cells() != header_.cells())
        use(row);
  }

  static const std::string& cell(const RowReader& row, std::size_t column) {
    static const std::string empty;
    return column < row.cells().size() ? row.cells()[column] : empty;
  }

  [[nodiscard]] std::vector<ColumnSurvey> survey() const {
    std::vector<ColumnSurvey> columns;
    for (const std::string& title : header_.cells())
      columns.push_back({title});
    std::vector<std::string> first(columns.size());
    for_each_row([&](const RowReader& row) {
      check_shape(row);
      for (std::size_t i = 0; i < row.cells().size(); ++i) {
        const std::string& text = row.cells()[i];
        if (text.empty())
          continue;
        ++(looks_like_number(text) || parse_cell(text, DecimalMark::point) ? columns[i].numbers
                                                                           : columns[i].words);
        if (first[i].empty())
          first[i] = text;
        columns[i].varies = columns[i].varies || text != first[i];
      }
    });
    return columns;
  }

  void check_shape(const RowReader& row) const {
    if (row.has_open_quote())
      throw InputError(file_, row.line(), "a quotation mark is never closed");
    if (row.cells().size() > header_.cells().size())
      throw InputError(file_, row.line(),
                       fmt::format("the row has {} cells, but the header on line {} has {}; put "
                                   "quotation marks around a cell that holds the delimiter",
                                   row.cells().size(), header_.line(), header_.cells().size()));
  }

  [[nodiscard]] DecimalMark detect_decimal_mark() const {
    DecimalEvidence evidence;
    for_each_row([&](const RowReader& row) {
      for (const std::size_t column : layout_.parameters)
        evidence.add(cell(row, column), row.line());
      for (const TableLayout::Values& values : layout_.values)
        evidence.add(cell(row, values.column), row.line());
    });
    return evidence.decide(file_, header_.delimiter());
  }

  [[nodiscard]] double number(const RowReader& row, std::size_t column) const {
    const std::string& text = cell(row, column);
    if (const auto value = parse_cell(text, mark_))
      return *value;
    const std::string title = quote(header_.cells()[column]);
    throw InputError(file_, row.line(),
                     text.empty()
                         ? fmt::format("column {} is empty", title)
                         : fmt::format("{} in column {} is not a number", quote(text), title));
  }

  /// A lone note, or a spreadsheet's line of totals: the last, and no call path of that name.
  bool is_footer(const RowReader& row) {
    const std::vector<std::string>& cells = row.cells();
    const auto first = std::find_if(cells.begin(), cells.end(),
                                    [](const std::string& text) { return !text.empty(); });
    if (first + 1 == cells.end())
      return !looks_like_number(*first);
    const std::string label = lower_case(*first);
    return (label == "total" || label == "sum") && ++totals_ == 1 && !RowReader(row).next();
  }

  /// Parameters are mostly whole, so `2.500` is suspect even where other cells have a decimal
  /// point.
  void check_for_thousands(const RowReader& row, std::size_t column, Collector& collector) {
    const std::string& text = cell(row, column);
    if (has_doubted_mark_ || options_.decimal != DecimalMark::detect || !ends_with(text, "0"))
      return;
    const auto other =
        parse_cell(text, mark_ == DecimalMark::point ? DecimalMark::comma : DecimalMark::point);
    has_doubted_mark_ = other && *other > number(row, column);
    if (has_doubted_mark_)
      collector.warn(fmt::format("{}:{}: took {} for {}, not {}; --decimal settles it", file_,
                                 row.line(), quote(text), number(row, column), *other));
  }

  void read_row(const RowReader& row, Collector& collector) {
    const std::size_t line = row.line();
    if (is_footer(row)) {
      warn_few(collector, line, "left out a line that holds no measurement");
      return;
    }
    Point values;
    for (const std::size_t column : layout_.parameters) {
      values.push_back(number(row, column));
      check_for_thousands(row, column, collector);
    }
    const std::uint32_t point = collector.point(values, line);
    const std::string_view path =
        layout_.call_path ? std::string_view(cell(row, *layout_.call_path)) : default_call_path;
    bool has_value = false;
    for (const TableLayout::Values& column : layout_.values) {
      if (cell(row, column.column).empty())
        continue;
      has_value = true;
      const std::string& metric = layout_.metric ? cell(row, *layout_.metric) : column.metric;
      collector.add(collector.series(path, metric, line),
                    {point, false, number(row, column.column) * column.scale}, line);
    }
    if (!has_value)
      warn_few(collector, line, "left out a row that has no value");
  }

  void warn_few(Collector& collector, std::size_t line, std::string_view finding) {
    constexpr int most = 5;
    if (++warnings_ <= most)
      collector.warn(fmt::format("{}:{}: {}{}", file_, line, finding,
                                 warnings_ == most ? "; further ones are not named" : ""));
  }

  const std::string& file_;
  RowReader header_;
  const ReadOptions& options_;
  TableLayout layout_;
  DecimalMark mark_ = DecimalMark::point;
  int warnings_ = 0;
  int totals_ = 0;
  bool has_doubted_mark_ = false;
};

} // namespace

Experiment read_table(InputFile& file, const ReadOptions& options) {
  const std::string text = file.read_rest();
  auto header = find_header(text);
  if (!header)
    throw InputError(file.name(), "found no table: it needs a row of column names above rows with "
                                  "at least a parameter's value and a measured one");
  return TableReader(file.name(), std::move(*header), options).read();
}

} // namespace pm::io
