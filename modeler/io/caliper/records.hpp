#pragma once

#include "io/input_file.hpp"

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace pm::io {

/// What Caliper calls a run's globals: the values that Adiak and the program recorded.
using Metadata = std::map<std::string, std::string>;

/// The times and visits of one Caliper file, whichever way it is written.
class CaliperRecords {
public:
  /// What an attribute's name, such as `avg#inclusive#sum#time.duration`, says about its values.
  struct Column {
    enum class Over : std::uint8_t {
      one_rank,
      sum, ///< Over the ranks, unless the records tell ranks apart.
      mean,
      max,
      rank_count ///< How many ranks the mean is of.
    };
    bool is_time = true; ///< Else visits.
    bool is_inclusive = false;
    Over over = Over::one_rank;
    std::optional<double> seconds; ///< A unit of its values, where the file tells.
    bool has_fractions = false;
  };

  struct Region {
    std::optional<std::uint32_t> parent; ///< It comes earlier.
    std::string path;
    std::size_t depth = 1;
  };

  /// Whose values a record holds. Records that differ in anything else add up.
  struct Place {
    std::optional<std::uint32_t> region; ///< Nothing outside all regions.
    std::string rank;
    std::string thread;

    bool operator<(const Place& other) const {
      return std::tie(region, rank, thread) < std::tie(other.region, other.rank, other.thread);
    }
  };
  using Values = std::map<Place, double>;

  explicit CaliperRecords(std::string file) : file_(std::move(file)) {}

  std::uint32_t region(std::optional<std::uint32_t> parent, std::string_view name);

  /// Takes note of an attribute that names the rank or the thread.
  void locate(Place& place, std::string_view attribute, std::string_view value) const;

  /// Nothing for an attribute that is neither a time nor visits.
  std::optional<std::size_t> column(std::string_view attribute, std::string_view unit);

  void add(const Place& place, std::size_t column, double value);

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const std::vector<Region>& regions() const { return regions_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const Values& values(std::size_t column) const { return values_[column]; }

  Metadata metadata;

private:
  std::string file_;
  std::vector<Region> regions_;
  std::map<std::pair<std::optional<std::uint32_t>, std::string>, std::uint32_t> region_index_;
  std::size_t name_bytes_ = 0;
  std::vector<Column> columns_;
  std::vector<Values> values_;
  std::map<std::string, std::optional<std::size_t>, std::less<>> column_index_;
};

/// Where a sampling profile has its call paths, for want of regions.
inline constexpr std::string_view sampled_call_path = "source.function#callpath.address";

/// Whether a record belongs to the time series that the `spot` configuration adds to its profile.
inline bool marks_time_series(std::string_view attribute, std::string_view value) {
  return attribute == "spot.channel" && value == "timeseries";
}

/// The `.cali` stream.
CaliperRecords parse_cali(InputFile& file);

/// The formats `json-split`, `json(object)` and `json`.
CaliperRecords parse_caliper_json(InputFile& file);

} // namespace pm::io
