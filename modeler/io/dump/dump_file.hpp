#pragma once

#include "core/experiment.hpp"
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
  std::string no_times; ///< Why the runtime left the times out, or empty.
  std::string host;
  std::uint32_t cores = 0;
  std::uint32_t host_ranks = 0; ///< 0 where the launcher did not tell.
  std::string build;
  double overhead_per_call = 0;
  std::vector<Derived> derived;
  Host node;
  std::uint32_t team = 1; ///< The most threads that worked together on a rank.
  bool is_probe = false;  ///< It was stopped on purpose, which does not make it `partial`.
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
  struct Counter {
    /// Dumps without the program's structure leave it unknown.
    enum class Kind : std::uint8_t { body, loop, branch, copy, unknown };

    std::string location;
    Kind kind = Kind::unknown;
    std::string function;
    std::string parent; ///< The metric of the enclosing loop, or empty.
    double weight = 1;
    Trips trips = Trips::unknown;
    std::string bound;
    std::vector<std::string> calls;
    std::vector<Region> mpi_sites; ///< Each call of an MPI function, and its place.
    Accesses accesses;
  };
  /// A function's body has no entries, and its leaves are the numbers that it rounded.
  struct LoopValues {
    std::uint32_t metric = 0; ///< Index into `metrics` and `counters`.
    RankTotals entries;
    std::vector<double> leaves;
  };
  struct Value {
    std::uint32_t metric = 0;   ///< Index into `metrics`.
    bool has_structure = false; ///< A counter whose kind the dump gives.
    RankTotals totals;
  };
  struct Slice {
    double seconds = 0;
    std::vector<std::pair<std::uint32_t, double>> blocks; ///< By index into `metrics`.
  };
  struct Path {
    std::optional<std::uint32_t> parent;
    std::uint32_t region = 0;
    std::uint32_t ranks = 0;
    double unclocked_visits = 0;
    std::vector<Value> values;
    std::vector<LoopValues> loops;
    std::vector<Slice> slices;
  };

  RunHeader run;
  std::uint32_t first_rank = 0;
  std::uint32_t rank_count = 0;
  std::vector<Region> regions;
  std::vector<std::string> metrics; ///< Counters first, as `blocks:<id>`.
  std::vector<Counter> counters;
  std::vector<Path> paths;
};

inline constexpr std::string_view dump_suffix = ".pm.json";
inline constexpr std::string_view dump_format_name = "priormodel-dump";

DumpFile parse_dump(InputFile& file);

} // namespace pm::io
