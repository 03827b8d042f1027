#include "core/metrics.hpp"

#include "core/title.hpp"

#include <tuple>

namespace pm {

const std::vector<Metric>& Metric::known() {
  static const std::vector<Metric> table{
      {metric::time, Kind::time, any_case, 8},
      {"runtime", Kind::time, 0, 6},
      {"seconds", Kind::time, 0, 5},
      {"walltime", Kind::time, 0, 4},
      {"min_time", Kind::time, no_prior},
      {"max_time", Kind::time, no_prior},
      {metric::overlap_time, Kind::time, no_prior},
      {metric::sync_time, Kind::time, no_prior},
      {metric::peak_rss, Kind::other, no_prior | memory},
      {metric::heap_bytes, Kind::count, memory},
      {metric::thread_blocks, Kind::count, own_only},
      {metric::blocks, Kind::count, any_case | column, 3},
      {metric::bytes, Kind::count, any_case | column, 2},
      {metric::visits, Kind::count, any_case | column | own_only, 1},
      {metric::flops, Kind::count, column},
      {metric::memory_bytes, Kind::count, column},
      {metric::bytes_sent, Kind::count, column},
      {metric::bytes_received, Kind::count, column},
      {metric::messages, Kind::count},
      {metric::partners, Kind::count, own_only},
      {metric::communicator_size, Kind::count, own_only | average},
      {metric::simulated_time, Kind::count}};
  return table;
}

Metric Metric::of(std::string_view name) {
  if (metric::is_counter(name))
    return {std::string(name), Kind::counter};
  if (name.substr(0, metric::misses_prefix.size()) == metric::misses_prefix)
    return {std::string(name), Kind::count};
  for (const Metric& entry : known())
    if (entry.name == name)
      return entry;
  // Below every preference in the table.
  if (const Title title(name); title.is_seconds())
    return {std::string(name), Kind::time, 0, 1 + static_cast<int>(title.scope)};
  return {std::string(name)};
}

bool Metric::is_better_cost_than(const Metric& other) const {
  const auto merit = [](const Metric& candidate) {
    // A run time that is declared free of noise is still a run time.
    const bool is_run_time = candidate.cost_preference > 0 && of(candidate.name).is_time();
    return std::tuple(!candidate.has(memory), is_run_time || !candidate.is_count(),
                      candidate.cost_preference);
  };
  return merit(*this) > merit(other);
}

} // namespace pm
