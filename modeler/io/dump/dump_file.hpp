#pragma once

#include "io/input_file.hpp"

#include <cstdint>
#include <map>
#include <vector>

namespace pm::io {

/// What a run's times are worth, from most to least.
enum class TimeQuality : std::uint8_t { real, oversubscribed, simulated, requirements };

/// What a dump says of its run as a whole.
struct RunHeader {
  std::string file;
  std::string id;
  std::uint32_t ranks = 1;
  std::map<std::string, double> parameters;
  std::string parameter_error;
  std::string partial; ///< Why the run did not finish, or empty.
  TimeQuality times = TimeQuality::real;
  std::string host;
  std::uint32_t cores = 0;
  std::string build;
  double overhead_per_call = 0;
};

/// A metric over some ranks.
struct RankTotals {
  double sum = 0;
  double max = 0;
};

/// One file, as docs/dump-format.md describes it. All indices are valid.
struct DumpFile {
  struct Region {
    std::string symbol;
    std::string location;
  };
  struct Value {
    std::uint32_t metric = 0; ///< Index into `metrics`.
    RankTotals totals;
  };
  struct Path {
    std::optional<std::uint32_t> parent;
    std::uint32_t region = 0;
    std::uint32_t ranks = 0;
    double unclocked_visits = 0;
    std::vector<Value> values;
  };

  RunHeader run;
  std::uint32_t first_rank = 0;
  std::uint32_t rank_count = 0;
  std::vector<Region> regions;
  std::vector<std::string> metrics; ///< Counters first, as `blocks:<id>`.
  std::vector<Path> paths;
};

inline constexpr std::string_view dump_suffix = ".pm.json";
inline constexpr std::string_view dump_format_name = "priormodel-dump";

DumpFile parse_dump(InputFile& file);

} // namespace pm::io
