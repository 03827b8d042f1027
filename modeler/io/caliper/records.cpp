#include "io/caliper/records.hpp"

#include "core/input_error.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm::io {
namespace {

using Column = CaliperRecords::Column;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::optional<double> seconds_of(std::string_view unit) {
  constexpr std::pair<std::string_view, double> units[] = {
      {"sec", 1},     {"s", 1},     {"msec", 1e-3}, {"ms", 1e-3},
      {"usec", 1e-6}, {"us", 1e-6}, {"nsec", 1e-9}, {"ns", 1e-9}};
  for (const auto& [name, seconds] : units)
    if (unit == name)
      return seconds;
  return std::nullopt;
}

/// Each aggregation puts its name before the attribute's. A process first sums its own snapshots,
/// so a lone `max#` is over visits, and only one that follows another is over ranks.
std::optional<Column::Over> over_of(const std::vector<std::string_view>& operations) {
  const auto keeps_sum = [](std::string_view operation) {
    return is_among(operation, {"sum", "scale", "inclusive", "iscale"});
  };
  if (operations.empty())
    return Column::Over::one_rank;
  if (!std::all_of(operations.begin() + 1, operations.end(), keeps_sum))
    return std::nullopt;
  constexpr std::pair<std::string_view, Column::Over> across_ranks[] = {
      {"sum", Column::Over::sum},
      {"avg", Column::Over::mean},
      {"max", Column::Over::max},
      {"avg.count", Column::Over::rank_count}};
  for (const auto& [name, over] : across_ranks)
    if (operations.size() > 1 && operations.front() == name)
      return over;
  return keeps_sum(operations.front()) ? std::optional(Column::Over::one_rank) : std::nullopt;
}

std::optional<Column> column_of(std::string_view attribute, std::string_view unit) {
  std::vector<std::string_view> operations;
  for (std::size_t end = 0; (end = attribute.find('#')) != std::string_view::npos;
       attribute.remove_prefix(end + 1))
    operations.push_back(attribute.substr(0, end));
  const auto has = [&](std::string_view operation) {
    return std::find(operations.begin(), operations.end(), operation) != operations.end();
  };
  const bool is_visits = is_among(attribute, {"region.count", "rc.count"});
  const bool is_exclusive =
      is_among(attribute, {"time.duration", "time.duration.ns", "time", "Time (E)"});
  const bool is_inclusive =
      is_among(attribute,
               {"time.inclusive.duration", "time.inclusive.duration.ns", "time (inc)", "Time (I)"});
  const std::optional<Column::Over> over = over_of(operations);
  if (!over || (!is_visits && !is_exclusive && !is_inclusive))
    return std::nullopt;
  Column column{!is_visits, is_inclusive || has("inclusive") || has("iscale"), *over,
                seconds_of(unit)};
  if (is_visits || (!column.seconds && (has("scale") || has("iscale"))))
    column.seconds = 1;
  else if (!column.seconds && ends_with(attribute, ".ns"))
    column.seconds = seconds_of("ns");
  return column;
}

} // namespace

void CaliperRecords::locate(Place& place, std::string_view attribute,
                            std::string_view value) const {
  if (attribute == "omp.thread.id" || attribute == "pthread.id")
    place.thread += value;
  if (attribute != "mpi.rank")
    return;
  const double rank = parse_number(trim(value)).value_or(-1);
  if (!std::isfinite(rank) || rank < 0 || rank != std::floor(rank))
    throw InputError(file_, "'mpi.rank' must be a whole number, not " + quote(value));
  place.rank = fmt::format("{}", rank);
}

std::uint32_t CaliperRecords::region(std::optional<std::uint32_t> parent, std::string_view name) {
  std::string own = as_one_region(name);
  const auto [entry, is_new] =
      region_index_.try_emplace({parent, own}, static_cast<std::uint32_t>(regions_.size()));
  if (!is_new)
    return entry->second;
  Region region{parent, parent ? regions_[*parent].path + "->" + own : std::move(own),
                parent ? regions_[*parent].depth + 1 : 1};
  if (region.depth > limit::call_depth)
    throw InputError(file_,
                     fmt::format("a call path is deeper than the limit of {}", limit::call_depth));
  check_size(file_, "the sum of all names", name_bytes_ += region.path.size(),
             limit::document_bytes);
  regions_.push_back(std::move(region));
  return entry->second;
}

std::optional<std::size_t> CaliperRecords::column(std::string_view attribute,
                                                  std::string_view unit) {
  if (const auto found = column_index_.find(attribute); found != column_index_.end())
    return found->second;
  std::optional<std::size_t> index;
  if (const std::optional<Column> column = column_of(attribute, unit)) {
    index = columns_.size();
    columns_.push_back(*column);
    values_.emplace_back();
  }
  column_index_.emplace(attribute, index);
  return index;
}

void CaliperRecords::add(const Place& place, std::size_t column, double value) {
  values_[column][place] += value;
  if (value != std::floor(value))
    columns_[column].has_fractions = true;
}

} // namespace pm::io
