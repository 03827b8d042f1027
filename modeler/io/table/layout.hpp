#pragma once

#include "io/table/columns.hpp"

namespace pm::io {

/// What the columns of a table stand for.
struct TableLayout {
  struct Values {
    std::size_t column = 0;
    std::string metric;               ///< Unless the table has a column that names the metric.
    std::optional<std::size_t> units; ///< The column that gives each row's unit.
  };

  std::vector<std::size_t> parameters;
  std::vector<std::size_t> series;
  std::vector<Values> values;
  std::optional<std::size_t> call_path;
  std::optional<std::size_t> metric;
  std::optional<std::size_t> oversubscribed; ///< It marks times of runs with too few cores.
  std::string cost;                          ///< One of the values' metrics, or empty.
  std::vector<std::string> doubts;           ///< Guesses that the user should see.
};

/// Also drops the rows that `options.where` excludes. Throws InputError.
TableLayout lay_out(Table& table, const ReadOptions& options);

} // namespace pm::io
