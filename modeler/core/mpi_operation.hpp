#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pm {

/// The cost of one MPI operation on p ranks with B bytes:
/// rounds * alpha + transfer * B * beta + (p - 1) / p * B * gamma, the last only if it reduces.
struct CostRow {
  enum class Rounds : std::uint8_t {
    one,       ///< A message, or one a partner.
    tree,      ///< log2(p).
    every_peer ///< p - 1.
  };
  enum class Transfer : std::uint8_t {
    none,
    all,          ///< B.
    others_shares ///< B * (p - 1) / p.
  };

  Rounds rounds = Rounds::one;
  Transfer transfer = Transfer::all;
  bool reduces = false;
};

/// What the name of an MPI function says about it.
struct MpiOperation {
  enum class Phase : std::uint8_t {
    blocking,
    post,      ///< Starts a transfer and returns.
    completion ///< A wait or a test.
  };
  /// Which way the data of a point-to-point, one-sided or neighbourhood call goes.
  enum class Direction : std::uint8_t { out, in, both, neighbors };

  std::string name; ///< `MPI_Isend()` and `mpi_isend_` give `isend`.
  /// The plain form of a nonblocking, persistent or large-count call: `send`.
  std::string family;
  std::optional<CostRow> cost; ///< Nothing for a function that moves no data.
  Phase phase = Phase::blocking;
  Direction direction = Direction::out;
  bool polls = false; ///< MPI_Test and its like, MPI_Iprobe and MPI_Improbe.
  /// MPI_Init, MPI_Comm_rank and the like, whose cost depends on the number of ranks at most.
  bool is_management = false;
  bool makes_persistent_request = false;

  /// Takes any letter case and PMPI names. Nothing for a region that is no MPI function.
  static std::optional<MpiOperation> parse(std::string_view region);
};

} // namespace pm
