#pragma once

#include "core/experiment.hpp"
#include "io/join/join.hpp"

#include <filesystem>
#include <functional>

namespace pm {

/// docs/input-formats.md describes each.
enum class InputFormat : std::uint8_t {
  detect,
  dumps,
  text,
  json,
  json_lines, ///< TaLPas too.
  table,
  cube,
  experiment,
  caliper,
  extra_p_3,
};

/// How the threads of a Score-P profile become one value.
enum class ThreadReduction : std::uint8_t {
  per_rank,       ///< One value a rank, which then goes through the rank reduction.
  all_threads,    ///< Every thread counts as a rank.
  active_threads, ///< Every thread whose value is not 0 counts as a rank.
};

/// The statistics that an .extra-p file keeps in place of the repetitions.
enum class StoredStatistic : std::uint8_t { mean, median, minimum, maximum };

enum class DecimalMark : std::uint8_t { detect, point, comma };

struct ReadOptions {
  InputFormat format = InputFormat::detect;
  RankReduction ranks = RankReduction::mean;
  ThreadReduction threads = ThreadReduction::per_rank;
  StoredStatistic statistic = StoredStatistic::mean;
  bool include_partial = false;              ///< Use the dumps of runs that ended early.
  std::vector<std::string> count_metrics;    ///< Metrics that the user declares noise-free.
  std::vector<std::string> parameters;       ///< Columns of a table, or Caliper's metadata.
  DecimalMark decimal = DecimalMark::detect; ///< That of a table's numbers.
  std::string metric; ///< The cost to rank and predict; empty leaves it to the input.
  /// Keeps the rows, or the Caliper runs, that have these texts.
  std::map<std::string, std::string> where;
  /// The most ranks that a node of the timed runs had, for inputs that do not tell.
  std::optional<double> node_ranks;
  JoinOptions join;
  /// Those of the runs that this input is to be compared or joined with. Caliper's metadata gives
  /// them even where they do not vary.
  std::vector<std::string> expected_parameters;
  bool needs_cost = true; ///< Whether a table must say which of its columns is the cost.
  /// Called as the files of a folder are read, never from two threads at once.
  std::function<void(std::size_t done, std::size_t total)> progress;
};

/// Reads a file, a folder of dumps or profiles, or standard input for `-`.
/// Throws InputError; what it leaves out or doubts is in Experiment::warnings.
Experiment read_experiment(const std::filesystem::path& path, const ReadOptions& options = {});

/// The same for one path, or for several that hold dumps or profiles. Dumps together with any other
/// input are joined.
Experiment read_experiments(const std::vector<std::filesystem::path>& paths,
                            const ReadOptions& options = {});

/// The counts of the paths that hold dumps, joined with the times of the others.
Joined read_joined(const std::vector<std::filesystem::path>& paths, const ReadOptions& options);

/// Reads the contents of one file; `name` appears in messages.
Experiment parse_experiment(const std::string& name, std::string contents,
                            const ReadOptions& options = {});

/// The counts of dumps, joined with the times in the contents of one file.
Joined parse_joined(const std::string& name, std::string contents,
                    const std::vector<std::filesystem::path>& dumps, const ReadOptions& options);

} // namespace pm
