#include "laws/communication/communication.hpp"

#include "core/collectives.hpp"
#include "core/metrics.hpp"
#include "numerics/cost_fit.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

using Kind = PathTraffic::Kind;
using Direction = MpiOperation::Direction;

Traffic collective(const MpiOperation& operation, const PathTraffic& path, double size,
                   double node_ranks) {
  if (path.calls <= 0)
    return {};
  const double bytes = path.bytes / path.calls;
  const Steps steps = steps_of(Algorithms::of(operation).at(size, bytes), size, bytes, node_ranks);
  return Traffic::of_rounds(path.calls * steps.rounds, path.calls * steps.bytes,
                            steps.message_bytes);
}

Traffic point_to_point(Direction direction, const PathTraffic& path,
                       std::optional<double> messages) {
  if (direction == Direction::neighbors)
    return Traffic::of_exchanges(path.calls, 2 * path.calls * std::max(path.partners, 1.0),
                                 2 * path.bytes);
  if (path.kind == Kind::completion)
    return Traffic::of_completions(path.calls, messages.value_or(path.calls), path.bytes);
  if (path.kind == Kind::post)
    return Traffic::of_posts(messages.value_or(path.calls), path.bytes);
  if (direction == Direction::both)
    return Traffic::of_exchanges(path.calls, messages.value_or(2 * path.calls), path.bytes);
  return (direction == Direction::in ? Traffic::of_receives : Traffic::of_sends)(
      messages.value_or(path.calls), path.bytes);
}

/// A wait takes the bytes of what it completes. Where it does not, as in Score-P's profiles, the
/// posts have to bear the whole transfer.
bool waits_have_bytes(const Readings& readings) {
  return std::any_of(readings.paths().begin(), readings.paths().end(), [](const CallPath& path) {
    return path.find(metric::messages) != nullptr && path.mpi &&
           path.mpi->phase == Kind::completion;
  });
}

/// One group of call paths at the timed points at which it sends anything.
struct Group {
  NetworkFit fit;
  Columns columns = Columns(2);
  Observations times;
};

void add_point(Group& group, const Readings& readings, const Machine& machine, std::uint32_t point,
               const std::vector<PathTraffic>& paths) {
  Traffic sum;
  double measured = 0;
  double loggp = 0;
  for (const PathTraffic& path : paths) {
    sum.latencies += path.traffic.startups();
    sum.bytes += path.traffic.bytes;
    sum.message_bytes += path.traffic.message_bytes * path.traffic.startups();
    measured += readings.measured_time(path.call_path, point);
    const double window =
        readings.measured(path.call_path, metric::overlap_time, point).value_or(0);
    loggp += path.traffic.time(machine) - hidden_time(path, machine, window);
  }
  if (sum.latencies <= 0 || measured <= 0)
    return;
  group.columns[0].push_back(sum.latencies);
  group.columns[1].push_back(sum.bytes);
  group.times.points.push_back(point);
  group.times.repetitions.push_back({measured});
  if (loggp >= group.fit.loggp_seconds)
    group.fit = {group.fit.call_path, sum.message_bytes / sum.latencies, measured, loggp};
}

/// Each coefficient that is clearly above zero.
std::vector<std::optional<Interval>> positive_costs(const Columns& columns,
                                                    const Observations& times) {
  const CostFit fit = fit_coefficients(columns, times);
  std::vector<std::optional<Interval>> costs;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const double cost = fit.costs[j];
    const double reach = student_95(fit.degrees_of_freedom) * std::sqrt(fit.covariance[j][j]);
    costs.push_back(cost > reach ? std::optional(Interval{cost, cost - reach, cost + reach})
                                 : std::nullopt);
  }
  return costs;
}

NetworkFit finish(const Group& group, const Machine& machine) {
  NetworkFit fit = group.fit;
  const ProtocolRange& range = machine.range_of(fit.message_bytes);
  fit.machine_latency = range.one_way(0);
  fit.machine_bandwidth = 1 / range.gap_per_byte;

  const Column times = group.times.medians();
  std::optional<Interval> per_byte;
  if (solve_least_squares({group.columns, times, relative_weights(times)}).rank == 2) {
    const auto costs = positive_costs(group.columns, group.times);
    fit.latency = costs[0];
    per_byte = costs[1];
  } else {
    // Messages of one size show only the cost that dominates at that size.
    const bool is_small = fit.message_bytes * range.gap_per_byte <= range.one_way(0);
    (is_small ? fit.latency : per_byte) =
        positive_costs({group.columns[is_small ? 0 : 1]}, group.times)[0];
  }
  if (per_byte)
    fit.bandwidth = {1 / per_byte->value, 1 / per_byte->high, 1 / per_byte->low};
  return fit;
}

} // namespace

std::vector<PathTraffic> traffic_at(const Readings& readings, const Point& at, double node_ranks) {
  const bool waits_pay = waits_have_bytes(readings);
  std::vector<PathTraffic> result;
  for (std::size_t i = 0; i < readings.paths().size(); ++i) {
    const std::optional<MpiOperation>& operation = readings.paths()[i].mpi;
    if (!operation || !operation->cost)
      continue;
    const auto count = [&](const char* metric) { return readings.count(i, metric, at); };
    const CostRow& row = *operation->cost;
    PathTraffic path{i, operation->phase, count(metric::visits).value_or(0),
                     count(metric::bytes).value_or(0), count(metric::partners).value_or(0)};
    // Partners level off once every neighbour exists, which no formula follows.
    if (readings.is_rough(i, metric::partners, at))
      path.partners =
          quantile(Observations::of(*readings.paths()[i].find(metric::partners)).medians(), 1);
    // Making a persistent request moves nothing.
    if (operation->makes_persistent_request)
      path.calls = path.bytes = 0;
    const bool is_collective = row.rounds != CostRow::Rounds::one;
    if (is_collective) {
      const double size =
          std::max(count(metric::communicator_size).value_or(readings.ranks(at)), 1.0);
      path.partners = size - 1;
      path.traffic = collective(*operation, path, size, node_ranks);
    } else if (waits_pay || path.kind == Kind::blocking) {
      path.traffic = point_to_point(operation->direction, path, count(metric::messages));
    } else if (path.kind == Kind::post) {
      path.traffic = Traffic::of_exchanges(path.calls, path.calls, path.bytes);
    }
    if (waits_pay && path.kind == Kind::post) {
      // The wait pays its usual part of a nonblocking collective too.
      const Traffic later = Traffic::of_completions(path.calls, path.calls, path.bytes);
      path.traffic.latencies = std::max(path.traffic.latencies - later.latencies, 0.0);
      path.traffic.bytes = std::max(path.traffic.bytes - later.bytes, 0.0);
    }
    result.push_back(path);
  }
  return result;
}

double hidden_time(const PathTraffic& path, const Machine& machine, double window) {
  if (path.kind != Kind::completion)
    return 0;
  const double share = machine.range_of(path.traffic.message_bytes).overlap;
  return std::min(window, share * path.traffic.time(machine));
}

std::vector<NetworkFit> fit_network(const Readings& readings, const Machine& machine,
                                    double node_ranks) {
  using Key = std::optional<std::size_t>;
  std::map<Key, Group> groups;
  for (const std::uint32_t point : readings.timed_points()) {
    const Point& at = readings.experiment().points[point];
    // A single rank's messages to itself cross no network.
    if (readings.models().experiment.parameters.ranks() && readings.ranks(at) < 2)
      continue;
    std::map<Key, std::vector<PathTraffic>> members;
    for (const PathTraffic& path : traffic_at(readings, at, node_ranks))
      members[path.kind == Kind::blocking ? Key(path.call_path) : std::nullopt].push_back(path);
    for (const auto& [key, paths] : members) {
      groups[key].fit.call_path = key;
      add_point(groups[key], readings, machine, point, paths);
    }
  }
  std::vector<NetworkFit> fits;
  for (const auto& [key, group] : groups)
    if (group.times.size() > 0)
      fits.push_back(finish(group, machine));
  std::stable_sort(fits.begin(), fits.end(), [](const NetworkFit& a, const NetworkFit& b) {
    return a.measured_seconds > b.measured_seconds;
  });
  return fits;
}

} // namespace pm
