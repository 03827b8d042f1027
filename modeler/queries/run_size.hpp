#pragma once

#include "core/experiment.hpp"
#include "numerics/statistics.hpp"

namespace pm {

/// The node that runs are to be made on. 0 is a value that is not known.
struct Node {
  double cores = 0;  ///< If known, runs pay for whole nodes.
  double memory = 0; ///< Bytes.
  double ranks = 0;  ///< To place on it; by default as many as its cores hold.
};

/// What one run occupies.
struct RunSize {
  double ranks = 1;
  double threads = 1;      ///< Of a rank.
  double nodes = 0;        ///< 0 where no node was named.
  double ranks_a_node = 0; ///< On the fullest; 0 if neither the node nor the runs tell its cores.
  double paid_cores = 1;
  bool overfills_node = false; ///< The named node has fewer cores than threads are placed on it.

  [[nodiscard]] double cores() const { return ranks * threads; }
  [[nodiscard]] double core_hours(double seconds) const { return paid_cores * seconds / 3600; }
};

/// Tells the size of a run at any point.
class RunSizes {
public:
  /// Throws InputError for a node that cannot exist.
  RunSizes(const Experiment& experiment, const Node& node);

  [[nodiscard]] RunSize operator()(const Point& at) const;
  /// False where the input does not tell the ranks, so that every run is taken for one.
  [[nodiscard]] bool knows_ranks() const;

private:
  [[nodiscard]] double ranks_at(const Point& at) const;
  [[nodiscard]] double threads_at(const Point& at) const;

  const Experiment& experiment_;
  Node node_;
  /// Where no parameter is the ranks and yet they vary, as px * py or 128 * nodes do: what the
  /// runs had, and the logarithm of the ranks as a linear function of those of the parameters.
  std::map<Point, double> recorded_ranks_;
  Column exponents_;
};

/// The parameter that is a rank's threads: by the dumps' teams, or else by its name.
std::optional<std::size_t> threads_parameter(const Experiment& experiment);

/// The parameter that scaling is studied in: the ranks, or else the threads.
std::optional<std::size_t> scaling_parameter(const Experiment& experiment);

enum class Scaling : std::uint8_t {
  strong, ///< The problem's size is fixed: Amdahl's law.
  weak    ///< Each rank's share is fixed: Gustafson's law.
};

/// Throws InputError, which names `what`, for a metric such as a speedup or a throughput.
void require_cost(const std::string& metric, const std::string& what);

/// Whether a core's work falls as under strong scaling, by at least a quarter of the ideal.
/// `cores` rises.
bool divides(const Column& work, const Column& cores);

} // namespace pm
