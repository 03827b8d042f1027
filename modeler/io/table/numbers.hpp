#pragma once

#include "io/read_experiment.hpp"

namespace pm::io {

/// A cell's number, as a spreadsheet with that decimal mark writes it: `1.234,5` or `1 234.5`.
/// The usual spellings of a missing value are NaN.
std::optional<double> parse_cell(std::string_view cell, DecimalMark mark);

/// The seconds in a cell such as `1,2 ms` or `00:21:23`.
std::optional<double> parse_duration_cell(std::string_view cell, DecimalMark mark);

/// Whether the cell is a duration or a number, other than NaN, under either mark.
bool looks_like_number(const std::string& cell);

/// Works out a table's decimal mark from its cells.
class DecimalEvidence {
public:
  void add(const std::string& cell, std::size_t line);

  /// Throws if the cells contradict each other, or if the choice matters and nothing settles it.
  [[nodiscard]] DecimalMark decide(const std::string& file, char delimiter) const;

private:
  struct Example {
    std::string cell;
    std::size_t line = 0;
  };
  std::optional<Example> only_point_;
  std::optional<Example> only_comma_;
  std::optional<Example> doubtful_point_; ///< Such as 1.234.
  std::optional<Example> doubtful_comma_;
};

} // namespace pm::io
