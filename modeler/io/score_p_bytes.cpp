#include "io/score_p_bytes.hpp"

#include "core/metrics.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>

namespace pm::io {
namespace {

/// Score-P counts a collective as if each rank sent its data to each receiver itself. The cost
/// table wants the buffer, or the whole vector. Nothing comes back for a scan, or if that needs
/// the unknown number of ranks.
std::optional<double> cost_table_bytes(const MpiOperation& operation, double sent, double received,
                                       std::optional<double> ranks) {
  const auto is = [&](std::string_view name) { return starts_with(operation.family, name); };
  if (is("scan") || is("exscan"))
    return std::nullopt;
  if (is("bcast") || is("allgather") || is("alltoall"))
    return received;
  if (is("reduce"))
    return sent;
  if (!is("allreduce") && !is("scatter") && !is("gather"))
    return sent + received;
  if (!ranks || *ranks < 1)
    return std::nullopt;
  if (is("allreduce"))
    return sent / *ranks;
  return (is("scatter") ? received : sent) * *ranks;
}

/// A profile knows its ranks better than the name of its folder does.
std::optional<double> ranks_of_run(const Experiment& experiment, const CallPath& path,
                                   std::uint32_t point) {
  for (const RankSpread& spread : path.spreads)
    if (spread.point == point)
      return spread.ranks;
  return experiment.ranks_at(experiment.points[point]);
}

void derive_bytes(const Experiment& experiment, CallPath& path) {
  const Series* const sent = path.find(metric::bytes_sent);
  const Series* const received = path.find(metric::bytes_received);
  if (!path.mpi || path.find(metric::bytes) || !sent || !received)
    return;
  const auto same_point = [](const Sample& a, const Sample& b) { return a.point == b.point; };
  if (!std::equal(sent->begin(), sent->end(), received->begin(), received->end(), same_point))
    return;

  Series bytes;
  for (std::size_t i = 0; i < sent->size(); ++i) {
    const std::uint32_t point = (*sent)[i].point;
    const auto value = cost_table_bytes(*path.mpi, (*sent)[i].value, (*received)[i].value,
                                        ranks_of_run(experiment, path, point));
    if (!value || !std::isfinite(*value))
      return;
    bytes.push_back({point, false, *value});
  }
  if (std::any_of(bytes.begin(), bytes.end(), [](const Sample& s) { return s.value != 0; }))
    path.metrics[metric::bytes] = std::move(bytes);
}

} // namespace

void adopt_score_p_bytes(Experiment& experiment) {
  for (CallPath& path : experiment.call_paths) {
    for (const char* name : {metric::bytes_sent, metric::bytes_received})
      if (path.find(name) != nullptr)
        experiment.count_metrics.insert(name);
    derive_bytes(experiment, path);
  }
}

} // namespace pm::io
