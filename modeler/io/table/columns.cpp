#include "io/table/columns.hpp"

#include "core/input_error.hpp"
#include "io/limits.hpp"
#include "io/table/numbers.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace pm::io {
namespace {

using Kind = TableColumn::Kind;

class ColumnBuilder {
public:
  explicit ColumnBuilder(std::string_view title) {
    column_.title = to_utf8(title);
    column_.meaning = Title(column_.title);
  }

  void add(const std::string& text, std::size_t line) {
    const auto [entry, is_new] = indices_.try_emplace(text, column_.cells.size());
    if (is_new)
      column_.cells.push_back({to_utf8(text), line, std::nullopt});
    column_.rows.push_back(entry->second);
  }

  TableColumn finish() && {
    std::vector<int> votes; // For numbers, or against.
    for (const TableColumn::Cell& cell : column_.cells)
      votes.push_back(looks_like_number(cell.text)                                     ? 1
                      : cell.text.empty() || parse_cell(cell.text, DecimalMark::point) ? 0
                                                                                       : -1);
    std::ptrdiff_t balance = 0;
    for (const std::uint32_t cell : column_.rows)
      balance += votes[cell];
    if (std::any_of(votes.begin(), votes.end(), [](int vote) { return vote != 0; }))
      column_.kind = balance >= 0 ? Kind::number : Kind::text;
    return std::move(column_);
  }

private:
  TableColumn column_;
  std::unordered_map<std::string, std::uint32_t> indices_;
};

void read_numbers(TableColumn& column, DecimalMark mark) {
  if (column.kind == Kind::text)
    return;
  for (TableColumn::Cell& cell : column.cells) {
    cell.number = parse_cell(cell.text, mark);
    if (!cell.number) {
      cell.number = parse_duration_cell(cell.text, mark);
      cell.is_duration = cell.number.has_value();
      if (cell.is_duration && column.has_hours_and_minutes() &&
          std::count(cell.text.begin(), cell.text.end(), ':') == 1)
        *cell.number *= 60;
    }
    column.has_durations = column.has_durations || cell.is_duration;
  }
}

DecimalMark detect_decimal_mark(const Table& table, char delimiter) {
  DecimalEvidence evidence;
  for (const TableColumn& column : table.columns)
    if (column.is_numeric() && !column.numbers_runs())
      for (const TableColumn::Cell& cell : column.cells)
        evidence.add(cell.text, cell.line);
  return evidence.decide(table.file(), delimiter);
}

/// A lone note, or a spreadsheet's line of totals: the last, and no call path of that name.
bool is_footer(const RowReader& row, int& totals) {
  const std::vector<std::string>& cells = row.cells();
  const auto first = std::find_if(cells.begin(), cells.end(),
                                  [](const std::string& text) { return !text.empty(); });
  if (first + 1 == cells.end())
    return !looks_like_number(*first);
  const std::string label = lower_case(*first);
  return (label == "total" || label == "sum") && ++totals == 1 && !RowReader(row).next();
}

/// The pieces of a name such as `Sum/64/threads:2/real_time`.
struct Arguments {
  std::string stem;
  std::vector<std::string> titles;
  std::vector<std::string> values;

  explicit Arguments(std::string_view name) : stem(name.substr(0, name.find('/'))) {
    std::size_t untitled = 0;
    for (name.remove_prefix(stem.size()); !name.empty();) {
      const std::string_view piece = name.substr(1, name.find('/', 1) - 1);
      name.remove_prefix(piece.size() + 1);
      const std::size_t colon = piece.find(':');
      const std::string_view value = piece.substr(colon + 1);
      if (!parse_number(value)) {
        stem.append("/").append(piece);
        continue;
      }
      values.emplace_back(value);
      titles.push_back(colon != std::string_view::npos ? std::string(piece.substr(0, colon))
                       : ++untitled == 1               ? "n"
                                                       : fmt::format("n{}", untitled));
    }
  }
};

} // namespace

bool TableColumn::varies() const {
  return std::adjacent_find(rows.begin(), rows.end(), [&](std::uint32_t a, std::uint32_t b) {
           return a != b && (!cells[a].number || cells[a].number != cells[b].number);
         }) != rows.end();
}

bool TableColumn::has_hours_and_minutes() const {
  return lower_case(title).find("h:mm") != std::string::npos && !meaning.has("ss");
}

std::string TableColumn::plain_title() const {
  std::string letters = lower_case(title);
  const auto is_punctuation = [](char c) { return (c & 0x80) == 0 && std::isalnum(c) == 0; };
  letters.erase(std::remove_if(letters.begin(), letters.end(), is_punctuation), letters.end());
  return letters;
}

bool TableColumn::numbers_runs() const {
  if (meaning.is_time || meaning.is_rate || meaning.has("per"))
    return false;
  if (meaning.words.empty() || meaning.has("unnamed") || plain_title() == "timestamp")
    return true;
  const auto names_run = [](const std::string& word) {
    return word == "rep" || word == "repetition" || word == "repeat" || word == "run" ||
           word == "trial" || word == "seed";
  };
  // A `matrix_id` is not a run's.
  const std::vector<std::string>& words = meaning.words;
  const bool is_of_run = words.size() == 1 || words.front() == "job" || names_run(words.front());
  return names_run(words.back()) ||
         (is_of_run && (words.back() == "id" || words.back() == "index"));
}

Table::Table(std::string file, const RowReader& header, DecimalMark decimal)
    : file_(std::move(file)), header_line_(header.line()) {
  read_rows(header);
  mark = decimal == DecimalMark::detect ? detect_decimal_mark(*this, header.delimiter()) : decimal;
  for (TableColumn& column : columns)
    read_numbers(column, mark);
}

void Table::read_rows(const RowReader& header) {
  const std::size_t width = header.cells().size();
  std::vector<ColumnBuilder> builders(header.cells().begin(), header.cells().end());
  int totals = 0;
  for (RowReader row = header; row.next();) {
    const std::vector<std::string>& cells = row.cells();
    if (cells == header.cells()) // Joined files repeat it.
      continue;
    if (row.has_open_quote())
      throw InputError(file_, row.line(), "a quotation mark is never closed");
    if (cells.size() > width)
      throw InputError(file_, row.line(),
                       fmt::format("the row has {} cells, but the header on line {} has {}; put "
                                   "quotation marks around a cell that holds the delimiter",
                                   cells.size(), header_line_, width));
    (is_footer(row, totals) ? footers : lines).push_back(row.line());
    if (lines.empty() || lines.back() != row.line())
      continue;
    if (lines.size() * width > limit::document_bytes)
      throw InputError(
          file_, row.line(),
          fmt::format("the table has more cells than the limit of {}", limit::document_bytes));
    for (std::size_t i = 0; i < width; ++i)
      builders[i].add(i < cells.size() ? cells[i] : "", row.line());
  }
  if (lines.empty())
    fail("there are no measurements");
  for (ColumnBuilder& builder : builders)
    columns.push_back(std::move(builder).finish());
}

std::optional<std::size_t> Table::find(std::string_view title) const {
  std::optional<std::size_t> alike;
  for (std::size_t i = columns.size(); i-- > 0;)
    if (lower_case(columns[i].title) == lower_case(title) &&
        (!alike || columns[*alike].title != title))
      alike = i;
  return alike;
}

std::size_t Table::require(std::string_view title) const {
  if (const auto column = find(title))
    return *column;
  std::vector<std::size_t> all(columns.size());
  std::iota(all.begin(), all.end(), 0);
  fail(fmt::format("there is no column {}; the table has {}", quote(title), titles(all)));
}

std::string Table::titles(const std::vector<std::size_t>& some) const {
  std::vector<std::string> quoted;
  for (const std::size_t column : some)
    quoted.push_back(quote(columns[column].title));
  return list_some(quoted, 12);
}

double Table::number(std::size_t row, std::size_t column) const {
  const TableColumn::Cell& cell = columns[column][row];
  // A column of mostly text has no numbers read, and fails on a cell that is none.
  if (const auto value = cell.number ? cell.number : parse_cell(cell.text, mark))
    return *value;
  const std::string title = quote(columns[column].title);
  throw InputError(file_, lines[row],
                   cell.text.empty()
                       ? fmt::format("column {} is empty", title)
                       : fmt::format("{} in column {} is not a number", quote(cell.text), title));
}

void Table::keep_rows(std::size_t column, const std::string& wanted) {
  std::vector<std::size_t> kept;
  std::vector<std::string> others;
  std::vector<bool> is_listed(columns[column].cells.size());
  for (std::size_t row = 0; row < lines.size(); ++row) {
    const TableColumn::Cell& cell = columns[column][row];
    if (cell.text == wanted)
      kept.push_back(row);
    else if (!is_listed[columns[column].rows[row]])
      others.push_back(quote(cell.text));
    is_listed[columns[column].rows[row]] = true;
  }
  if (kept.empty())
    throw InputError(file_, fmt::format("no measurement has {}={}; its values are {}",
                                        columns[column].title, wanted, list_some(others, 12)));
  const auto keep = [&](auto& entries) {
    for (std::size_t i = 0; i < kept.size(); ++i)
      entries[i] = entries[kept[i]];
    entries.resize(kept.size());
  };
  keep(lines);
  for (TableColumn& each : columns)
    keep(each.rows);
}

bool Table::split_arguments(std::size_t column) {
  const std::vector<std::string> titles = Arguments(columns[column][0].text).titles;
  const auto is_taken = [&](const std::string& title) { return find(title).has_value(); };
  if (titles.empty() || titles.size() > limit::parameters ||
      std::any_of(titles.begin(), titles.end(), is_taken))
    return false;
  ColumnBuilder stems(columns[column].title);
  std::vector<ColumnBuilder> builders(titles.begin(), titles.end());
  for (std::size_t row = 0; row < lines.size(); ++row) {
    const Arguments arguments(columns[column][row].text);
    if (arguments.titles != titles)
      return false;
    stems.add(arguments.stem, lines[row]);
    for (std::size_t i = 0; i < titles.size(); ++i)
      builders[i].add(arguments.values[i], lines[row]);
  }
  auto place = columns.begin() + static_cast<std::ptrdiff_t>(column);
  *place = std::move(stems).finish();
  for (ColumnBuilder& builder : builders) {
    place = columns.insert(place + 1, std::move(builder).finish());
    read_numbers(*place, DecimalMark::point);
  }
  return true;
}

void Table::fail(const std::string& cause) const {
  throw InputError(file_, header_line_, cause);
}

} // namespace pm::io
