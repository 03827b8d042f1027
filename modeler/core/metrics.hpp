#pragma once

#include <string_view>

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
/// Seconds from the posting of requests to the wait that completes them.
inline constexpr const char* overlap_time = "overlap_time";

/// SimGrid's clock, which counts chained messages and has no noise.
inline constexpr const char* simulated_time = "simulated_time";

inline bool is_counter(std::string_view name) {
  return name.substr(0, counter_prefix.size()) == counter_prefix;
}

} // namespace pm::metric
