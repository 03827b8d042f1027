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

/// The row of an MPI function in any letter case, with its nonblocking, persistent and large-count
/// forms. Nothing for other regions, and for MPI functions that move no data.
std::optional<CostRow> cost_row(std::string_view region);

/// `MPI_Send()` and `mpi_send_` give `send`; other regions nothing.
std::optional<std::string> mpi_operation(std::string_view region);

/// MPI_Init, MPI_Comm_rank and the like, whose cost depends on the number of ranks at most.
bool is_management_call(std::string_view region);

bool is_mpi_region(std::string_view region);

} // namespace pm
