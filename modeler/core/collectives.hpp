#pragma once

#include "core/mpi_operation.hpp"

namespace pm {

/// How a library carries out a collective on p ranks with a vector of B bytes.
enum class Algorithm : std::uint8_t {
  /// log2(p) rounds, each with the whole vector: a binomial tree, or recursive doubling.
  tree,
  /// log2(p) rounds that halve or double the piece, and move the other ranks' shares once.
  halving,
  /// Those rounds there and back: scatter plus allgather, or Rabenseifner's reduction.
  halving_and_doubling,
  /// p - 1 rounds, each with one block for the next rank.
  ring,
  /// log2(p) rounds, each of which passes on half of the blocks.
  bruck,
  /// p - 1 rounds, each with one block for another rank.
  pairwise
};

/// The algorithm for short messages, and that from some size on.
struct Algorithms {
  Algorithm for_short = Algorithm::tree;
  Algorithm for_long = Algorithm::tree;
  double longest_short = 0;   ///< In bytes.
  bool goes_by_block = false; ///< Whether that is the size of a block, B / p, rather than B.

  /// The operation must be a collective.
  static Algorithms of(const MpiOperation& operation);

  /// A quotient of totals may be off by rounding, which must not change the algorithm.
  [[nodiscard]] bool is_short(double length) const { return length < longest_short + 0.5; }
  [[nodiscard]] Algorithm at(double ranks, double bytes) const {
    return is_short(goes_by_block ? bytes / ranks : bytes) ? for_short : for_long;
  }
};

/// What one call makes a rank wait for.
struct Steps {
  double rounds = 0;
  double bytes = 0;         ///< Its own, and those of the ranks that share its link.
  double message_bytes = 0; ///< The mean of its own messages.
};

/// `node_ranks` ranks share a node, and so its link to the network.
Steps steps_of(Algorithm algorithm, double ranks, double bytes, double node_ranks);

} // namespace pm
