#include "io/table/levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <unordered_map>

namespace pm::io {
namespace {

bool is_finite(const TableColumn::Cell& cell) {
  return cell.number && std::isfinite(*cell.number);
}

/// For each of the column's cells, the rows that have it.
std::vector<std::size_t> uses_of(const TableColumn& column) {
  std::vector<std::size_t> uses(column.cells.size());
  for (const std::uint32_t cell : column.rows)
    ++uses[cell];
  return uses;
}

bool has_one_ratio(const std::vector<double>& values) {
  for (std::size_t i = 2; i < values.size(); ++i)
    if (std::abs(values[i] * values[0] - values[i - 1] * values[1]) >
        1e-9 * std::abs(values[i] * values[0]))
      return false;
  return values.size() >= 3;
}

bool has_regular_steps(const std::vector<double>& values) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < values.size(); ++i)
    steps.push_back(values[i] - values[i - 1]);
  const bool are_two_equal = steps.size() == 2 && std::abs(steps[1] - steps[0]) < 1e-9 * steps[0];
  return has_one_ratio(values) || has_one_ratio(steps) || are_two_equal;
}

bool is_round_number(double value) {
  value = std::abs(value);
  // Every whole number below 100 has two digits, so there they say nothing.
  if ((value >= 100 || value != std::round(value)) &&
      std::strtod(fmt::format("{:.2g}", value).c_str(), nullptr) == value)
    return true;
  for (const double prime : {2, 3, 5, 7, 11, 13})
    while (value > 1 && std::fmod(value, prime) == 0)
      value /= prime;
  return value == 1 || value == 0;
}

} // namespace

Partition::Partition(const TableColumn& column) {
  const auto key = [&](std::uint32_t cell) {
    return is_finite(column.cells[cell]) ? std::pair(*column.cells[cell].number, 0U)
                                         : std::pair(HUGE_VAL, cell);
  };
  const std::vector<std::size_t> uses = uses_of(column);
  std::vector<std::uint32_t> cells;
  for (std::uint32_t cell = 0; cell < uses.size(); ++cell)
    if (uses[cell] > 0)
      cells.push_back(cell);
  std::sort(cells.begin(), cells.end(),
            [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); });
  std::vector<std::uint32_t> group_of(uses.size());
  for (std::size_t i = 1; i < cells.size(); ++i) {
    count += key(cells[i]) == key(cells[i - 1]) ? 0 : 1;
    group_of[cells[i]] = static_cast<std::uint32_t>(count - 1);
  }
  for (const std::uint32_t cell : column.rows)
    groups.push_back(group_of[cell]);
}

Partition Partition::crossed(const Partition& other) const {
  Partition both(groups.size());
  std::unordered_map<std::uint64_t, std::uint32_t> indices;
  for (std::size_t row = 0; row < groups.size(); ++row)
    both.groups[row] =
        indices.try_emplace(groups[row] * other.count + other.groups[row], indices.size())
            .first->second;
  both.count = indices.size();
  return both;
}

Levels::Levels(const TableColumn& column) {
  std::map<double, std::size_t> counts;
  const std::vector<std::size_t> uses = uses_of(column);
  for (std::size_t cell = 0; cell < uses.size(); ++cell) {
    if (uses[cell] > 0 && is_finite(column.cells[cell]))
      counts[*column.cells[cell].number] += uses[cell];
    else if (uses[cell] > 0)
      is_complete = false;
  }
  std::size_t fewest = column.rows.size();
  std::size_t most = 0;
  std::size_t round = 0;
  for (const auto& [value, count] : counts) {
    values.push_back(value);
    is_whole = is_whole && value == std::round(value);
    round += is_round_number(value) ? 1 : 0;
    fewest = std::min(fewest, count);
    most = std::max(most, count);
  }
  is_regular = has_regular_steps(values);
  is_round = 4 * round >= 3 * values.size();
  is_repeated = fewest >= 2;
  is_balanced = is_repeated && fewest == most;
}

bool Levels::are_consecutive() const {
  return is_whole && values.size() > 1 &&
         values.back() - values.front() == static_cast<double>(values.size() - 1);
}

bool Levels::are_serial() const {
  return is_whole && values.size() > 1 && values.back() < 1.25 * values.front();
}

} // namespace pm::io
