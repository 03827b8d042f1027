#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pm::io {

/// What a look through a table shows of one column.
struct ColumnSurvey {
  std::string title;
  std::size_t numbers = 0; ///< Cells that hold a number.
  std::size_t words = 0;   ///< Those that hold something else.
  bool varies = false;

  [[nodiscard]] bool is_numeric() const { return numbers > 0 && numbers >= words; }
};

/// What the columns of a table stand for.
struct TableLayout {
  struct Values {
    std::size_t column = 0;
    std::string metric; ///< Unless the table has a column that names the metric.
    double scale = 1;   ///< Brings times to seconds.
  };

  std::vector<std::size_t> parameters;
  std::vector<Values> values;
  std::optional<std::size_t> call_path;
  std::optional<std::size_t> metric;
  std::vector<std::string> doubts; ///< Guesses that the user should see.
};

/// `parameters` are the titles that the user names, if any. Throws InputError for `file:line`.
TableLayout assign_columns(const std::vector<ColumnSurvey>& columns,
                           const std::vector<std::string>& parameters, const std::string& file,
                           std::size_t line);

} // namespace pm::io
