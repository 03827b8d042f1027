#pragma once

#include "core/machine.hpp"

namespace pm {

/// How often one rank pays each of LogGP's parameters in one call path.
struct Traffic {
  double overheads = 0;
  double latencies = 0;
  double gaps = 0; ///< Messages that follow another one at once.
  double bytes = 0;
  double message_bytes = 0; ///< The mean size of a message, which picks the protocol.

  /// Messages that have to start one after the other.
  [[nodiscard]] double startups() const { return latencies + gaps; }
  [[nodiscard]] double time(const Machine& machine) const;

  // `messages` and `bytes` are totals over the calls, sends and receives together.
  static Traffic of_sends(double messages, double bytes);
  static Traffic of_receives(double messages, double bytes);
  /// Sends and receives that travel at the same time.
  static Traffic of_exchanges(double calls, double messages, double bytes);
  /// An exchange is the sum of its posts and their completion.
  static Traffic of_posts(double messages, double bytes);
  static Traffic of_completions(double calls, double messages, double bytes);
  /// Steps of a collective, each of which waits for the one before.
  static Traffic of_rounds(double rounds, double bytes, double message_bytes);
};

} // namespace pm
