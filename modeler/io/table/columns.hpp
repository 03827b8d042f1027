#pragma once

#include "core/title.hpp"
#include "io/read_experiment.hpp"
#include "io/table/rows.hpp"

namespace pm::io {

struct TableColumn {
  enum class Kind : std::uint8_t { empty, number, text };

  /// A text that stands in the column once or more.
  struct Cell {
    std::string text;
    std::size_t line = 0;         ///< The first that has it.
    std::optional<double> number; ///< NaN for `N/A` and the like; seconds for a duration.
    bool is_duration = false;
  };

  std::string title;
  Title meaning;
  Kind kind = Kind::empty; ///< What most of its cells are.
  bool has_durations = false;
  std::vector<Cell> cells;
  std::vector<std::uint32_t> rows; ///< For each row, its index in `cells`.

  [[nodiscard]] const Cell& operator[](std::size_t row) const { return cells[rows[row]]; }
  [[nodiscard]] bool is_numeric() const { return kind == Kind::number; }
  [[nodiscard]] bool varies() const;
  /// Whether the title says that `02:30` is not minutes and seconds.
  [[nodiscard]] bool has_hours_and_minutes() const;
  /// The title in lower case without punctuation, so that `Call path` is `callpath`.
  [[nodiscard]] std::string plain_title() const;
  /// Whether the title is one of `rep`, `JobID` and the like, or is missing.
  [[nodiscard]] bool numbers_runs() const;
};

/// A table's cells by column, with their numbers read, and nothing yet said of what they mean.
class Table {
public:
  /// Reads the rows below `header`. Throws InputError.
  Table(std::string file, const RowReader& header, DecimalMark decimal);

  std::vector<TableColumn> columns;
  std::vector<std::size_t> lines;   ///< Of each row.
  std::vector<std::size_t> footers; ///< Lines that hold a note or a sum.
  DecimalMark mark = DecimalMark::point;

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] std::size_t header_line() const { return header_line_; }

  /// The column of that title; letter case matters only if two differ in nothing else.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view title) const;
  /// The same, but throws if there is none.
  [[nodiscard]] std::size_t require(std::string_view title) const;
  /// `'a', 'b'`, for a message.
  [[nodiscard]] std::string titles(const std::vector<std::size_t>& some) const;
  /// Throws unless the cell is a number or a duration.
  [[nodiscard]] double number(std::size_t row, std::size_t column) const;

  /// Keeps the rows that have this text in the column, and throws if none has.
  void keep_rows(std::size_t column, const std::string& wanted);

  /// If each of its cells is like Google Benchmark's `Sum/64/threads:2`, the column keeps `Sum`,
  /// and columns `n` and `threads` follow it.
  bool split_arguments(std::size_t column);

  /// Throws an InputError for the header's line.
  [[noreturn]] void fail(const std::string& cause) const;

private:
  void read_rows(const RowReader& header);

  std::string file_;
  std::size_t header_line_;
};

} // namespace pm::io
