#pragma once

#include "io/dump/dump_file.hpp"
#include "io/dump/run_parts.hpp"
#include "io/read_experiment.hpp"

#include <unordered_map>

namespace pm::io {

/// The call paths and metrics of all dumps, each numbered once.
class CallTree {
public:
  struct Region {
    std::string signature;         ///< Demangled.
    std::set<std::string> symbols; ///< Several for a constructor's variants.
    std::string location;
  };
  struct Node {
    std::optional<std::uint32_t> parent; ///< An earlier node.
    std::uint32_t region = 0;
    std::uint32_t depth = 0;
  };

  std::uint32_t add_region(const DumpFile::Region& region);
  std::uint32_t add_node(std::optional<std::uint32_t> parent, std::uint32_t region);
  std::uint32_t add_metric(const std::string& name);
  /// The first dump that describes a counter counts. One that dumps nest differently loses its
  /// kind.
  void describe_counter(std::uint32_t metric, DumpFile::Counter counter);

  [[nodiscard]] const std::vector<Region>& regions() const { return regions_; }
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<std::string>& metrics() const { return metrics_; }
  /// One for each metric. Functions and calls are demangled, as the regions' signatures are.
  [[nodiscard]] const std::vector<DumpFile::Counter>& counters() const { return counters_; }

private:
  std::vector<Region> regions_;
  std::vector<Node> nodes_;
  std::vector<std::string> metrics_;
  std::vector<DumpFile::Counter> counters_;
  std::set<std::uint32_t> disputed_counters_;
  std::unordered_map<std::string, std::uint32_t> region_of_symbol_;
  std::unordered_map<std::string, std::uint32_t> region_of_signature_;
  std::unordered_map<std::uint64_t, std::uint32_t> node_index_;
  std::unordered_map<std::string, std::uint32_t> metric_index_;
};

/// One call path in one run.
struct RunPath {
  std::uint32_t node = 0;
  std::uint64_t ranks = 0; ///< Those that entered, added up over the run's files.
  double unclocked_visits = 0;
  std::vector<DumpFile::Value> values;     ///< In the order of the tree's metrics.
  std::vector<DumpFile::LoopValues> loops; ///< In the same order.
  std::vector<DumpFile::Slice> slices;

  /// The totals of a metric, 0 if it is missing.
  [[nodiscard]] RankTotals totals(std::uint32_t metric) const;
  /// Null if the loop was not entered.
  [[nodiscard]] const DumpFile::LoopValues* loop(std::uint32_t metric) const;
  /// Estimated seconds that its timers added, over all ranks.
  [[nodiscard]] double overhead(const RunHeader& run) const;
};

/// One repetition: the files of a run, merged.
struct Run {
  RunHeader header;
  std::vector<RunPath> paths; ///< In the order of the tree's nodes.
};

/// Metrics that every RunSet numbers alike.
inline constexpr std::uint32_t time_index = 0;
inline constexpr std::uint32_t visits_index = 1;
inline constexpr std::uint32_t blocks_index = 2;

struct RunSet {
  CallTree tree;
  std::vector<Run> runs;
  std::vector<std::string> warnings;
};

/// Gathers dump files into runs.
class RunMerger {
public:
  RunMerger();
  void add(DumpFile& dump);
  /// Runs that ended early are marked so, but still there.
  RunSet finish() &&;

private:
  /// The files that have one identity, each as if it were a run.
  struct Namesakes {
    std::vector<Run> files;
    std::vector<RunShare> shares;
    std::set<std::size_t> content_hashes;
  };

  std::vector<RunPath> renumber(DumpFile& dump);
  Namesakes& find_namesakes(const RunHeader& header);

  RunSet set_;
  std::vector<Namesakes> namesakes_;
  std::unordered_map<std::string, std::size_t> index_of_identity_;
  std::vector<std::string> copies_;
};

RunSet read_runs(const std::vector<std::filesystem::path>& files, const ReadOptions& options);

} // namespace pm::io
