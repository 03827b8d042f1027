#pragma once

#include "laws/communication/traffic.hpp"
#include "laws/readings.hpp"

namespace pm {

/// What one MPI call path of one rank does at one configuration.
struct PathTraffic {
  using Kind = MpiOperation::Phase;

  std::size_t call_path = 0;
  Kind kind = Kind::blocking;
  double calls = 0;
  double bytes = 0;
  double partners = 0; ///< Peers, or the other ranks of a collective; 0 if unknown.
  Traffic traffic;
};

/// The call paths that move data, by their row of the cost table, with `node_ranks` on a full node.
std::vector<PathTraffic> traffic_at(const Readings& readings, const Point& at, double node_ranks);

/// The seconds of a completion's time that pass behind computation, given the time between the
/// posts and the waits.
double hidden_time(const PathTraffic& path, const Machine& machine, double window);

/// The latency and bandwidth that the program's times imply, beside the machine's.
struct NetworkFit {
  /// Nothing stands for all nonblocking calls, whose posts and waits share the work.
  std::optional<std::size_t> call_path;
  double message_bytes = 0; ///< At the run with the dearest messages, as is all that follows.
  double measured_seconds = 0;
  double loggp_seconds = 0;
  std::optional<Interval> latency; ///< Nothing where the times do not determine it.
  std::optional<Interval> bandwidth;
  double machine_latency = 0;
  double machine_bandwidth = 0;

  /// Beyond this factor, more than noise and the model's simplicity is at work.
  static constexpr double most_ratio = 2;
  [[nodiscard]] bool is_mismatch() const {
    return measured_seconds > most_ratio * loggp_seconds ||
           loggp_seconds > most_ratio * measured_seconds;
  }
};

/// Dearest first.
std::vector<NetworkFit> fit_network(const Readings& readings, const Machine& machine,
                                    double node_ranks);

} // namespace pm
