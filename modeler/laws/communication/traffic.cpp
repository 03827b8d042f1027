#include "laws/communication/traffic.hpp"

namespace pm {
namespace {

double mean_size(double messages, double bytes) {
  return messages > 0 ? bytes / messages : 0;
}

} // namespace

double Traffic::time(const Machine& machine) const {
  const ProtocolRange& range = machine.range_of(message_bytes);
  return overheads * range.overhead + latencies * range.latency +
         gaps * std::max(range.gap - range.overhead, 0.0) + bytes * range.gap_per_byte;
}

Traffic Traffic::of_sends(double messages, double bytes) {
  return {messages, 0, messages, bytes, mean_size(messages, bytes)};
}

Traffic Traffic::of_receives(double messages, double bytes) {
  return {messages, messages, 0, bytes, mean_size(messages, bytes)};
}

Traffic Traffic::of_exchanges(double calls, double messages, double bytes) {
  Traffic traffic = of_completions(calls, messages, bytes);
  traffic.overheads = messages;
  return traffic;
}

Traffic Traffic::of_posts(double messages, double bytes) {
  return {messages, 0, 0, 0, mean_size(messages, bytes)};
}

Traffic Traffic::of_completions(double calls, double messages, double bytes) {
  // Each message is completed at both its ends, and a link carries both directions at once.
  // The messages of one call share one latency; calls that only poll add none.
  const double latencies = std::min(calls, messages / 2);
  return {0, latencies, messages / 2 - latencies, bytes / 2, mean_size(messages, bytes)};
}

Traffic Traffic::of_rounds(double rounds, double bytes, double message_bytes) {
  return {2 * rounds, rounds, 0, rounds > 0 ? bytes : 0, message_bytes};
}

} // namespace pm
