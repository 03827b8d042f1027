#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pm::io {

/// Splits delimited text into rows of trimmed, unquoted cells. Blank rows, comments and rules of
/// dashes are passed over. The delimiter ' ' stands for any run of white space.
class RowReader {
public:
  RowReader(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

  /// Moves to the next row; false at the end.
  bool next();

  /// From here on, every line that starts with `#` is a comment.
  void leave_title() { may_be_header_ = false; }

  /// Without the empty cells at the end.
  [[nodiscard]] const std::vector<std::string>& cells() const { return cells_; }
  [[nodiscard]] std::size_t line() const { return row_line_; }
  [[nodiscard]] char delimiter() const { return delimiter_; }
  /// Whether a quotation mark of this row is never closed.
  [[nodiscard]] bool has_open_quote() const { return has_open_quote_; }

private:
  void read_row();
  std::string read_cell();
  std::string read_quoted();
  void skip_blanks();
  [[nodiscard]] bool at_line_end() const;
  [[nodiscard]] bool is_delimiter(char c) const;

  std::string_view rest_;
  char delimiter_;
  std::vector<std::string> cells_;
  std::size_t line_ = 1;
  std::size_t row_line_ = 0;
  bool has_open_quote_ = false;
  bool may_be_header_ = true;
};

/// A reader that stands on the table's header: the row of names before the first row with numbers,
/// under the delimiter that gives most columns.
std::optional<RowReader> find_header(std::string_view text);

} // namespace pm::io
