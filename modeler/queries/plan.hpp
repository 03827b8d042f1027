#pragma once

#include "queries/memory_forecast.hpp"
#include "queries/run_size.hpp"
#include "queries/trust.hpp"

#include <array>

namespace pm {

/// What a run has to keep to. Without any of them, an efficiency of 70 %.
struct PlanGoal {
  std::optional<double> deadline;   ///< Seconds.
  std::optional<double> budget;     ///< Core hours.
  std::optional<double> efficiency; ///< At least; a share.
};

struct PlanOptions {
  /// The parameter that adds cores. Empty: the ranks, or else the threads.
  std::string parameter;
  /// Its values. Empty: the measured ones, and doublings that end at its value in `at`, or else
  /// at eight times the largest.
  Column values;
  /// The other parameters; one left out keeps its largest measured value, unless it followed the
  /// parameter in every run.
  std::map<std::string, double> at;
  /// Those that follow the parameter instead, as formulas such as `1000*p`.
  std::map<std::string, std::string> formulas;
  std::optional<Scaling> scaling; ///< Unless given, told from how a rank's work changes.
  PlanGoal goal;
  Node node;
  /// For counts without times: timed runs of the same program, such as those of a serial build.
  const ExperimentModels* times_from = nullptr;
};

struct PlanRow {
  /// Why the row is not to be chosen, by its predicted values.
  enum class Obstacle : std::uint8_t { none, no_model, memory, deadline, budget, efficiency };

  Point at;
  double value = 1; ///< Of the plan's parameter, or the ranks if it has none.
  RunSize size;
  bool is_measured = false;
  std::optional<Interval> time;
  std::optional<Interval> core_hours;
  std::optional<Interval> work;       ///< Of the busiest rank.
  std::optional<Interval> efficiency; ///< Against the plan's baseline.
  std::optional<Interval> bytes;      ///< That a rank moves through MPI.
  std::optional<Interval> rank_memory;
  std::optional<Interval> node_memory;
  MemoryForecast::Fit fit = MemoryForecast::Fit::unknown;
  double untimed_share = 0;       ///< Of the time: what only counts stand behind.
  bool has_untimed_paths = false; ///< Whether those add most to its interval.
  double fuller_node = 1; ///< What the named node's further ranks may do to the time; a factor.
  /// Under strong scaling, the fastest row with fewer cores, if this one is slower still.
  std::optional<std::size_t> slower_than;
  Obstacle obstacle = Obstacle::none;
  bool is_sure = false; ///< It meets the goal at the far end of its intervals too.

  /// The time, or without one the work.
  [[nodiscard]] const std::optional<Interval>& cost() const { return time ? time : work; }
};

/// What a call path costs beyond ideal scaling from the baseline.
struct Loss {
  enum class Cause : std::uint8_t {
    communication, ///< An MPI call that moves data, with its waiting.
    other_mpi,     ///< MPI_Init and the like.
    work,          ///< Its blocks do not scale.
    block_cost,    ///< They do, but each costs more.
    unknown        ///< It has no counts.
  };
  static constexpr std::size_t causes = 5;

  std::size_t call_path = 0;
  Cause cause = Cause::unknown;
  double share = 0; ///< Of the run's cost.
  double lost = 0;  ///< The part of that share which ideal scaling would not have.
};

/// What a program costs on each number of ranks, and which to ask for.
struct Plan {
  enum class Basis : std::uint8_t {
    times,
    counts,      ///< There are no times.
    scaled_times ///< Another experiment's time, times the ratio of the counts.
  };

  std::string parameter;
  std::map<std::string, double> held;
  std::map<std::string, std::string> formulas;
  Scaling scaling = Scaling::strong;
  Basis basis = Basis::times;
  std::string work_metric;
  PlanGoal goal;
  Node node; ///< Its memory is that of the runs' node, if none was named.
  bool is_node_named = false;
  double timed_ranks = 0;    ///< The most of any run with a time.
  std::vector<PlanRow> rows; ///< By rising cores.
  std::size_t baseline = 0;  ///< The first row with a model.

  /// The row to ask for: one that surely meets the goal, or else one that is predicted to.
  std::optional<std::size_t> best;
  std::optional<std::size_t> hopeful; ///< A better one by the predicted values alone.
  std::size_t focus = 0;              ///< The best, or else the fastest or largest.
  /// The focus, or the next row if that is the baseline, which loses nothing.
  std::size_t limited_row = 0;
  std::vector<Loss> losses; ///< There, the largest first.
  std::array<double, Loss::causes> lost_by_cause{};
  Loss dearest;

  /// The focus if its cost has too wide an interval, or else the first row that has.
  std::optional<std::size_t> undecided;
  std::size_t trusted_row = 0; ///< That one, or else the last row with a model.
  Trust trust;                 ///< Of the models at that row.
  std::vector<std::string> warnings;

  /// Whether the goal asks for times, and there are none.
  [[nodiscard]] bool lacks_times() const {
    return basis == Basis::counts && (goal.deadline || goal.budget);
  }
};

/// The models must have been made for predictions. Throws InputError for options that the models
/// cannot answer.
Plan plan(const ExperimentModels& models, const PlanOptions& options);

} // namespace pm
