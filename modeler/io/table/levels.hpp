#pragma once

#include "io/table/columns.hpp"

namespace pm::io {

/// A division of a table's rows into groups.
struct Partition {
  std::vector<std::uint32_t> groups; ///< That of each row, from 0.
  std::size_t count = 1;

  /// One group.
  explicit Partition(std::size_t rows) : groups(rows) {}
  /// Rows with the same number or text. Groups of numbers come in the numbers' order.
  explicit Partition(const TableColumn& column);

  /// Rows that are together in both.
  [[nodiscard]] Partition crossed(const Partition& other) const;
  [[nodiscard]] bool is_split_by(const Partition& other) const {
    return crossed(other).count > count;
  }
};

/// The distinct numbers of a column, and the signs that somebody chose them.
struct Levels {
  explicit Levels(const TableColumn& column);

  std::vector<double> values; ///< Rising.
  bool is_complete = true;    ///< Every row has one.
  bool is_whole = true;
  bool is_regular = false;  ///< The steps are equal or grow by one factor: 65, 129, 257, 513.
  bool is_round = false;    ///< Most have small prime factors or two digits: 96, 343, 17000, 0.25.
  bool is_repeated = false; ///< Each stands in several rows.
  bool is_balanced = false; ///< Each stands in the same number of rows, two or more.

  [[nodiscard]] bool look_designed() const {
    return is_regular || is_balanced || (is_whole && (is_round || is_repeated));
  }
  /// As counters do.
  [[nodiscard]] bool are_consecutive() const;
  /// As job numbers and timestamps are: too close together for a study of scaling.
  [[nodiscard]] bool are_serial() const;
};

} // namespace pm::io
