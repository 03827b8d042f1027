#pragma once

#include "core/metrics.hpp"
#include "core/mpi_operation.hpp"
#include "core/parameters.hpp"
#include "core/probe.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace pm {

/// One repetition of one metric at one point.
struct Sample {
  std::uint32_t point = 0; ///< Index into Experiment::points.
  /// A time from a run with more ranks than cores, which says little about a real machine.
  bool oversubscribed = false;
  double value = 0;
};

/// Samples in the order of their points. Points may be missing and repetitions uneven.
using Series = std::vector<Sample>;

/// How a call path's work is spread over the ranks of one run.
struct RankSpread {
  std::uint32_t point = 0;
  std::uint32_t ranks = 1;        ///< Ranks of the run.
  std::uint32_t active_ranks = 1; ///< Those that entered the call path.
  double mean_blocks = 0;         ///< Over all ranks of the run.
  double max_blocks = 0;
};

/// Whether a loop's trips are fixed when it is entered, or follow the data.
enum class Trips : std::uint8_t { unknown, fixed, data };

/// How a trip of a loop moves through memory.
struct Accesses {
  double strided = 0; ///< Addresses that jump by a cache line or more, or follow the data.
  double columns = 0; ///< Arrays that it walks in steps that may be a page or more.
  /// Bytes read in order, by how many loops around it move on in the array too: 0, 1 or more.
  std::array<double, 3> streams{};
  bool is_whole = false;      ///< Whether the columns and streams are all of its accesses.
  bool is_triangular = false; ///< Its trips change with a loop around it.
};

/// What the compiler knows of a loop, and how the runs entered it.
struct Loop {
  double weight = 1; ///< Blocks a trip.
  Trips trips = Trips::unknown;
  std::string bound; ///< Trips an entry, as text over the leaves x0, x1, ...; may be empty.
  /// Reduced over ranks as blocks are; 0 in runs where the call path ran and the loop did not.
  Series entries;
  /// The largest value of each leaf in a run; no sample where the loop did not run.
  std::vector<Series> leaves;
  Accesses accesses;
};

/// One share of a call path's blocks.
struct Counter {
  std::string location; ///< `file:line`, where known.
  /// Where it is started from, one entry a call site: the metric of a loop of its call path, or ""
  /// for the body of the call path's own function outside its loops. Empty when unknown.
  /// Recursion through untimed functions can make sites circular.
  std::vector<std::string> sites;
  std::optional<Loop> loop;
  /// The real numbers that a function rounded to integers; negative where it rounded up.
  std::vector<Series> conversions;

  /// Whether it is a loop at `file:line`, where the file may lack folders.
  [[nodiscard]] bool is_loop_at(const std::string& place) const;
};

/// For each old point its new index, or nothing if it is dropped.
using PointMap = std::vector<std::optional<std::uint32_t>>;

struct CallPath {
  std::string name;                  ///< Region names joined by `->`.
  std::string region;                ///< The last of them.
  std::optional<std::size_t> parent; ///< The nearest measured ancestor; it comes earlier.
  std::string location;              ///< `file:line`, where known.
  std::map<std::string, Series> metrics;
  std::vector<RankSpread> spreads; ///< One a run, where the input tells ranks apart.
  std::optional<MpiOperation> mpi;
  std::map<std::string, Counter> counters; ///< One for each metric `blocks:<id>`, by that name.
  std::vector<std::string> sites;          ///< As a counter's, but in the parent call path.

  /// The series of a metric, or null.
  [[nodiscard]] const Series* find(const std::string& metric) const {
    const auto found = metrics.find(metric);
    return found == metrics.end() ? nullptr : &found->second;
  }

  /// Null unless it is an MPI call that moves data.
  [[nodiscard]] const CostRow* cost_row() const { return mpi && mpi->cost ? &*mpi->cost : nullptr; }

  /// Visits the metrics, the conversions, and the entries and leaves of the loops.
  template <typename Visit>
  void for_each_series(const Visit& visit) {
    for (auto& [metric, series] : metrics)
      visit(series);
    for (auto& [metric, counter] : counters) {
      for (Series& conversion : counter.conversions)
        visit(conversion);
      if (counter.loop) {
        visit(counter.loop->entries);
        for (Series& leaf : counter.loop->leaves)
          visit(leaf);
      }
    }
  }

  /// Also drops the metrics and counters that have no samples left.
  void renumber_points(const PointMap& new_index);
};

/// A value that follows from the parameters, such as an axis of the process grid.
struct Derived {
  std::string name;
  std::string definition;
};

/// A data cache, as one core sees it.
struct Cache {
  std::uint32_t level = 1;
  double bytes = 0;
  std::uint32_t cpus = 1; ///< That share it.
};

/// The node that the timed runs had, as far as the input tells.
struct Host {
  std::vector<Cache> caches; ///< The nearest first.
  double memory = 0;         ///< Bytes.
  std::uint32_t cores = 0;
  double line_bytes = 64; ///< Of the simulated caches.
};

/// What the values of a parallel run stand for.
enum class RankReduction : std::uint8_t { mean, max, sum };

/// All measurements of one program. Every value is finite.
struct Experiment {
  Parameters parameters;
  std::vector<Point> points;        ///< Distinct, in lexicographic order.
  std::vector<CallPath> call_paths; ///< Depth first, siblings by name.
  /// Metrics that the user or the file declares noise-free, besides those of metrics.hpp.
  std::set<std::string> count_metrics;
  RankReduction ranks = RankReduction::mean;
  std::vector<std::string> warnings; ///< What the reader left out or doubts, for the user.
  std::vector<Derived> derived;
  /// The metric to rank and predict, where the user or the reader chose it.
  std::string cost_metric;
  Host host;
  /// The ranks on the fullest node of the timed runs, where the input tells.
  Series node_ranks;
  std::vector<Probe> probes;

  [[nodiscard]] Metric metric(const std::string& name) const;

  /// The number of ranks at any point: the parameter's value, or else that of the last run.
  [[nodiscard]] std::optional<double> ranks_at(const Point& at) const;

  [[nodiscard]] double threads_at(const Point& at) const;

  /// Drops the other points, with their samples. Call paths stay, even without any.
  void keep_points(const std::vector<bool>& is_kept);
};

} // namespace pm
