#pragma once

#include "io/table/columns.hpp"

namespace pm::io {

/// What is known of a table's columns before their values are looked at.
struct OpenColumns {
  std::vector<std::size_t> numbers; ///< Those that may be parameters or results, from the left.
  std::set<std::size_t> results;    ///< Those of them whose titles name a result.
  std::vector<std::size_t> texts;
  std::vector<std::size_t> keys;   ///< Those that name the call path and the metric.
  std::vector<std::size_t> given;  ///< The parameters that the user names.
  bool is_all_given = false;       ///< There is no other parameter.
  std::optional<std::size_t> cost; ///< A result for certain; it may be among `numbers`.
};

/// What was varied from run to run.
struct TableDesign {
  std::vector<std::size_t> parameters;
  std::vector<std::size_t> series;  ///< Text columns whose labels each get their own models.
  std::vector<std::size_t> unused;  ///< Columns that differ among a run's repetitions.
  std::vector<std::size_t> running; ///< Running numbers.
  std::set<std::size_t> followers;  ///< They look designed, but tell no further runs apart.
  bool is_guess = false;            ///< Another choice of parameters is conceivable.
};

TableDesign find_design(const Table& table, const OpenColumns& open);

} // namespace pm::io
