#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Names of the metrics that have a meaning of their own. All are exclusive.
namespace pm::metric {

inline constexpr const char* time = "time";
inline constexpr const char* visits = "visits";
inline constexpr const char* blocks = "blocks";
inline constexpr const char* bytes = "bytes";
inline constexpr const char* flops = "flops";
inline constexpr const char* memory_bytes = "memory_bytes";

/// `blocks:<id>` is the share of one loop or other counter in `blocks`.
inline constexpr std::string_view counter_prefix = "blocks:";

/// Mean size of the communicator over the calls of a collective.
inline constexpr const char* communicator_size = "comm_size";
/// Distinct ranks that a point-to-point call path exchanges messages with.
inline constexpr const char* partners = "partners";
/// Messages that a point-to-point call path posts, or that a wait completes.
inline constexpr const char* messages = "messages";
/// In a probe: the memory that became resident, and the kernel's time for that.
inline constexpr const char* touched_bytes = "touched_bytes";
inline constexpr const char* touch_time = "touch_time";
/// Seconds from the posting of requests to the wait that completes them.
inline constexpr const char* overlap_time = "overlap_time";

/// A call path's share of a rank's heap at its peak.
inline constexpr const char* heap_bytes = "heap_bytes";
/// A rank's peak resident bytes, on the first root of the call tree.
inline constexpr const char* peak_rss = "peak_rss";
/// `misses:<level>` are those of a simulated cache.
inline constexpr std::string_view misses_prefix = "misses:";

/// The blocks of the thread that ran most.
inline constexpr const char* thread_blocks = "thread_blocks";
/// The part of `time` in fork, join and barriers.
inline constexpr const char* sync_time = "sync_time";

/// SimGrid's clock, which counts chained messages and has no noise.
inline constexpr const char* simulated_time = "simulated_time";

/// Score-P's own counts, from which `bytes` is derived.
inline constexpr const char* bytes_sent = "bytes_sent";
inline constexpr const char* bytes_received = "bytes_received";

inline bool is_counter(std::string_view name) {
  return name.substr(0, counter_prefix.size()) == counter_prefix;
}

} // namespace pm::metric

namespace pm {

/// What a metric's name means. Experiment::metric adds what the input declares.
struct Metric {
  enum class Kind : std::uint8_t {
    other,  ///< Noisy, in an unknown unit.
    time,   ///< Noisy, and in seconds.
    count,  ///< Free of noise.
    counter ///< A count that is one share of `blocks`.
  };
  enum Trait : std::uint8_t {
    own_only = 1U << 0U, ///< Makes no sense summed over call paths.
    no_prior = 1U << 1U, ///< Does not follow the call path's counts.
    average = 1U << 2U,  ///< A mean over calls, so never summed over ranks.
    any_case = 1U << 3U, ///< Files may spell it in any letter case.
    column = 1U << 4U,   ///< A table's column of this title holds values, not a parameter.
    memory = 1U << 5U    ///< Bytes that a rank holds; no work, and no cost by default.
  };

  std::string name;
  Kind kind = Kind::other;
  unsigned traits = 0;
  /// Among times, and among counts, the highest is the cost by default; 0 is no preference.
  int cost_preference = 0;

  static Metric of(std::string_view name);
  /// The metrics with a meaning of their own.
  static const std::vector<Metric>& known();

  [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }
  [[nodiscard]] bool is_count() const { return kind == Kind::count || is_counter(); }
  [[nodiscard]] bool is_counter() const { return kind == Kind::counter; }
  [[nodiscard]] bool is_time() const { return kind == Kind::time; }
  [[nodiscard]] bool adds_up() const { return !has(own_only) && !is_counter(); }
  [[nodiscard]] bool may_have_prior() const { return !has(no_prior); }
  /// Whether this is a better default for the cost: a run time, else anything noisy, else a count.
  [[nodiscard]] bool is_better_cost_than(const Metric& other) const;
};

} // namespace pm
