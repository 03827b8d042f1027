#include "io/table/rows.hpp"

#include "io/table/numbers.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cctype>

namespace pm::io {
namespace {

bool is_decoration(const std::string& cell) {
  return cell.find_first_not_of("-=:+ ") == std::string::npos;
}

/// A header may start with a name such as `#ranks`.
bool starts_with_name(std::string_view line, char delimiter) {
  const std::size_t end = line.find(delimiter);
  const std::string_view name = line.substr(1, end - 1);
  return end != std::string_view::npos && !name.empty() &&
         std::all_of(name.begin(), name.end(), [](char c) { return std::isalpha(c & 0xFF) != 0; });
}

/// `#DIV/0!`, `#NAME?` and `#N/A` are cells, not comments.
bool starts_with_spreadsheet_error(std::string_view line) {
  const std::size_t end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1);
  return starts_with(line, "#N/A") ||
         (end != std::string_view::npos && end > 3 && (line[end] == '!' || line[end] == '?'));
}

std::size_t count_numbers(const std::vector<std::string>& cells) {
  return std::count_if(cells.begin(), cells.end(), looks_like_number);
}

std::size_t count_filled(const std::vector<std::string>& cells) {
  return cells.size() - std::count(cells.begin(), cells.end(), "");
}

std::optional<RowReader> find_header_with(std::string_view text, char delimiter) {
  constexpr int most_title_rows = 100;
  std::optional<RowReader> header;
  RowReader rows(text, delimiter);
  for (int row = 0; row < most_title_rows && rows.next(); ++row) {
    // Measurements need a parameter and a value; a title's rows seldom hold two numbers.
    const std::size_t numbers = count_numbers(rows.cells());
    if (header && numbers >= 2)
      return header;
    if (numbers == 0 && count_filled(rows.cells()) >= 2 && !rows.has_open_quote()) {
      header = rows;
      header->leave_title();
    }
  }
  return std::nullopt;
}

/// Columns of the header, but none if the row below does not fit under it.
std::size_t fitting_columns(RowReader rows) {
  const std::size_t columns = rows.cells().size();
  return rows.next() && rows.cells().size() <= columns ? columns : 0;
}

} // namespace

bool RowReader::next() {
  do {
    if (rest_.empty())
      return false;
    read_row();
  } while (std::all_of(cells_.begin(), cells_.end(), is_decoration));
  return true;
}

bool RowReader::at_line_end() const {
  return rest_.empty() || rest_.front() == '\n' || rest_.front() == '\r';
}

bool RowReader::is_delimiter(char c) const {
  return c == delimiter_ || (delimiter_ == ' ' && c == '\t');
}

void RowReader::skip_blanks() {
  while (!rest_.empty() && (rest_.front() == ' ' || (rest_.front() == '\t' && delimiter_ != '\t')))
    rest_.remove_prefix(1);
}

void RowReader::read_row() {
  cells_.clear();
  row_line_ = line_;
  has_open_quote_ = false;
  const std::string_view line = trim(rest_.substr(0, rest_.find_first_of("\r\n")));
  const bool is_comment = starts_with(line, "#") && !starts_with_spreadsheet_error(line) &&
                          !(may_be_header_ && starts_with_name(line, delimiter_));
  while (!is_comment && !at_line_end()) {
    cells_.push_back(read_cell());
    if (rest_.empty() || !is_delimiter(rest_.front()))
      break;
    rest_.remove_prefix(1);
  }
  while (!at_line_end())
    rest_.remove_prefix(1);
  rest_.remove_prefix(starts_with(rest_, "\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
  ++line_;
  while (!cells_.empty() && cells_.back().empty())
    cells_.pop_back();
}

std::string RowReader::read_cell() {
  skip_blanks();
  std::string cell = starts_with(rest_, "\"") ? read_quoted() : "";
  while (!at_line_end() && !is_delimiter(rest_.front())) {
    const bool is_word_start = cell.empty() || is_space(cell.back());
    if (rest_.front() == '#' && is_word_start &&
        (rest_.size() == 1 || is_space(rest_[1]) || looks_like_number(std::string(trim(cell)))))
      break;
    cell += rest_.front();
    rest_.remove_prefix(1);
  }
  return std::string(trim(cell));
}

std::string RowReader::read_quoted() {
  std::string cell;
  while (starts_with(rest_, "\"")) {
    const std::size_t end = rest_.find('"', 1);
    if (end == std::string_view::npos) {
      has_open_quote_ = true;
      break;
    }
    const std::string_view piece = rest_.substr(1, end - 1);
    line_ += std::count(piece.begin(), piece.end(), '\n');
    rest_.remove_prefix(end + 1);
    cell.append(piece).append(starts_with(rest_, "\"") ? "\"" : "");
  }
  return cell;
}

std::optional<RowReader> find_header(std::string_view text) {
  std::optional<RowReader> best;
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    const auto header = find_header_with(text, delimiter);
    if (header && (!best || fitting_columns(*header) > fitting_columns(*best)))
      best = header;
  }
  if (best)
    return best;
  const auto aligned = find_header_with(text, ' ');
  return aligned && fitting_columns(*aligned) > 0 ? aligned : std::nullopt;
}

} // namespace pm::io
