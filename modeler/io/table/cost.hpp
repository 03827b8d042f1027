#pragma once

#include "io/table/layout.hpp"

namespace pm::io {

/// Whether the title, the cells or the column of units say so.
bool holds_times(const Table& table, const TableLayout::Values& values);

/// Those with the best claim to be the cost: the times that cover most of a run.
/// If there is no time, those titled `mean`, `total` or the like.
std::vector<TableLayout::Values> likeliest_costs(const Table& table,
                                                 const std::vector<TableLayout::Values>& all);

/// Sets `layout.cost` to the metric of one of `rivals`, and throws where several could be it.
void choose_cost(const Table& table, const std::vector<TableLayout::Values>& rivals,
                 TableLayout& layout);

} // namespace pm::io
