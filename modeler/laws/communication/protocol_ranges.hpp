#pragma once

#include "core/machine.hpp"

namespace pm {

/// What messages of one size take between two ranks, in seconds.
struct MessageTimes {
  double bytes = 0;
  double one_way = 0;         ///< Half a round trip; above 0.
  double overhead = 0;        ///< Of posting one nonblocking send or receive.
  double gap = 0;             ///< What each further message adds to a burst.
  double exposed_wait = 0;    ///< For an exchange, right after posting it.
  double overlapped_wait = 0; ///< The same after computing for a round trip's time.
  double spread = 1;          ///< Between the slow and the fast round trips, as a factor.
};

/// A range holds at least this many sizes: two for its line, and one to check it.
inline constexpr std::size_t least_message_sizes = 3;

/// Splits sizes, which must rise, into the fewest ranges in which time is linear in size, and
/// gives LogGP's parameters for each.
std::vector<ProtocolRange> fit_protocol_ranges(const std::vector<MessageTimes>& sizes);

} // namespace pm
