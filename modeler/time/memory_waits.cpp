// Prices the two cliffs that a loop's strides foretell. An array that is swept in order and no
// longer fits the last cache sets a floor under a trip's time, as in the roofline model. A walk
// down a column touches a page on each trip, and waits for the TLB more the more pages a pass has.
// docs/accuracy.md tells where the constants come from.

#include "time/memory_waits.hpp"

#include "time/cost_curve.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

// One core's share of the memory's bandwidth, and what other machines may make of it.
constexpr double byte_seconds = 8e-11;
constexpr double fastest_stream = 0.5;
constexpr double slowest_stream = 1.5;

constexpr double page_bytes = 4096;
/// From a pass over this many pages on, each costs a walk of the page table.
constexpr double thrashing_pages = 4096;
constexpr double page_walk_seconds = 8e-9;
/// Huge pages make walks free, and conflicts in the caches make them dearer.
constexpr double slowest_walk = 2;
/// Two columns of one array may lie on different pages, and then count as so many.
constexpr double columns_apart = 1.25;

/// Loops with less of the time are not worth a longer formula.
constexpr double least_waiting_share = 0.01;

class Nests {
public:
  Nests(const CallPath& path, const PathCounts& counts, std::uint32_t point, const Point& at)
      : path_(path), counts_(counts), point_(point), at_(at) {}

  /// The loop around it in its own function, or "".
  [[nodiscard]] std::string parent_of(const std::string& loop) const {
    const std::vector<std::string>& sites = path_.counters.at(loop).sites;
    const auto function_of = [](const std::string& id) { return id.substr(0, id.rfind('.')); };
    return sites.size() == 1 && function_of(sites.front()) == function_of(loop) ? sites.front()
                                                                                : "";
  }

  /// They are taken to grow as the place that starts the loop does.
  [[nodiscard]] std::optional<Expression> entries_of(const std::string& loop) const {
    const Counter& counter = path_.counters.at(loop);
    if (!counter.loop || counter.sites.empty())
      return std::nullopt;
    const std::string& site = counter.sites.front();
    const CountModel* starts = find_count(counts_, site.empty() ? metric::visits : site);
    const Series& entries = counter.loop->entries;
    const auto measured = std::find_if(entries.begin(), entries.end(),
                                       [&](const Sample& s) { return s.point == point_; });
    if (starts == nullptr || measured == entries.end() || !(starts->formula()(at_) > 0) ||
        !(measured->value > 0))
      return std::nullopt;
    return starts->formula() * (measured->value / starts->formula()(at_));
  }

private:
  const CallPath& path_;
  const PathCounts& counts_;
  std::uint32_t point_;
  const Point& at_;
};

/// The bytes a trip that come from memory: as the sweeps' sizes suggest, and at most.
struct Traffic {
  Expression likely;
  Expression most;
};

Traffic traffic_of(const Nests& nests, std::string loop, const Accesses& accesses,
                   const Expression& trips, const Footprint& footprint) {
  const auto& streams = accesses.streams;
  const double bytes = streams[0] + streams[1] + streams[2];
  Traffic traffic;
  Expression outside;
  for (std::size_t depth = 0; depth < streams.size(); ++depth) {
    // An array is used again after one entry of the outermost loop that moves on in it.
    if (const auto entries = loop.empty() ? std::nullopt : nests.entries_of(loop)) {
      outside =
          footprint.share_beyond_caches(min(trips * bytes / max(*entries, 1), footprint.bytes()));
      loop = nests.parent_of(loop);
    }
    traffic.likely += outside * streams[depth];
    // Between two calls of its function, the rest of the program may evict it.
    const bool is_outermost = loop.empty() || depth + 1 == streams.size();
    traffic.most += (is_outermost ? footprint.share_beyond_caches(footprint.bytes()) : outside) *
                    streams[depth];
  }
  return traffic;
}

} // namespace

Expression walk_seconds(const Accesses& accesses, const Expression& trips_an_entry,
                        const Expression& footprint_bytes) {
  if (accesses.columns == 0)
    return 0;
  // Most trips of a triangle lie in its long passes.
  const Expression steps =
      max(1, trips_an_entry * (accesses.columns * (accesses.is_triangular ? std::sqrt(2.0) : 1)));
  // A pass with more steps than the program has pages takes short steps.
  const Expression pages = min(steps, footprint_bytes / page_bytes);
  return pow(min(1, pages / thrashing_pages), 2) * pages / steps *
         (accesses.columns * page_walk_seconds);
}

MemoryWaits memory_waits(const Experiment& experiment, const CallPath& path,
                         const PathCounts& counts, const Footprint& footprint,
                         std::uint32_t largest, const std::map<std::string, double>& seconds) {
  MemoryWaits waits;
  if (experiment.host.caches.empty())
    return waits;
  const Point& at = experiment.points[largest];
  const Nests nests(path, counts, largest, at);
  const auto threads = experiment.parameters.threads();
  Expression team = 1;
  if (path.find(metric::thread_blocks) != nullptr)
    team = threads ? Expression::parameter(*threads) : experiment.parameters.fixed_threads;
  double all_seconds = 0;
  for (const auto& [counter, own] : seconds)
    all_seconds += own;

  for (const auto& [counter, own] : seconds) {
    const std::optional<Loop>& loop = path.counters.at(counter).loop;
    const auto entries =
        loop && own > least_waiting_share * all_seconds ? nests.entries_of(counter) : std::nullopt;
    if (!entries)
      continue;
    const Accesses& accesses = loop->accesses;
    const Expression trips = counts.at(counter)->formula() / loop->weight;
    const double cost = own * team(at) / trips(at);
    const auto beyond_runs = [&](const Expression& now, double then) {
      return max(0, now - then * (1 + 1e-9));
    };

    const auto walk_of = [&](const Accesses& walked) {
      const Expression walks = walk_seconds(walked, trips / max(*entries, 1), footprint.bytes());
      return beyond_runs(walks, walks(at));
    };
    const Expression walk = walk_of(accesses);
    Accesses apart = accesses;
    if (accesses.is_whole)
      apart.columns = std::min(accesses.strided, accesses.columns * columns_apart);
    const Traffic traffic = traffic_of(nests, counter, accesses, trips, footprint);
    // A run that beat the floor shows a faster memory.
    const auto stream = [&](const Expression& bytes, double factor) {
      return beyond_runs(bytes * std::min(byte_seconds * factor, cost / bytes(at)), cost);
    };
    const Expression work = trips / team;
    if (const Expression wait = walk + stream(traffic.likely, 1); !wait.is_zero())
      waits.expected.push_back({work * cost_factor(wait), {counter}});
    waits.least += work * stream(traffic.likely, fastest_stream);
    waits.most += work * (walk_of(apart) * slowest_walk + stream(traffic.most, slowest_stream));
    // The passes of a tile stay short, and say nothing of the pages that the nest goes through.
    const bool is_tiled = accesses.columns > 0 &&
                          trips.normal_form().leading().ratio_to(entries->normal_form().leading());
    if (accesses.is_whole && !is_tiled)
      waits.priced.insert(counter);
  }
  return waits;
}

} // namespace pm
