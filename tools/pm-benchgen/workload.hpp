#pragma once

#include "loops.hpp"

namespace pm::benchgen {

enum class Operation : std::uint8_t {
  send_and_recv,
  bcast,
  scatter,
  gather,
  allgather,
  reduce,
  allreduce,
};
inline constexpr std::size_t operation_count = 7;

/// The MPI functions that the operation calls.
std::vector<std::string> regions_of(Operation operation);

/// One MPI operation, with the network that it is simulated on.
struct Message {
  Operation operation = Operation::bcast;
  Nest elements;         ///< Its trips are the count argument of the call.
  std::size_t ranks = 0; ///< The index of the parameter `p`.
  int element_size = 4;  ///< An int or a double.
  double overhead = 0;   ///< Seconds a call.
  double alpha = 0;      ///< Seconds a message.
  double beta = 0;       ///< Seconds a byte moved.
  double gamma = 0;      ///< Seconds a byte reduced.
};

struct Function {
  std::string name;
  Nest calls;              ///< The loops of main around the call.
  std::vector<Nest> nests; ///< One after the other.
  int entry_blocks = 1;
  double entry_seconds = 0;
  std::optional<Message> message;
};

struct Workload {
  std::uint32_t seed = 0;
  Grid grid;
  std::vector<Function> functions;
};

/// Noise-free sums over all calls of the function. The texts are Python.
double computation_seconds(const Function& function, const Point& at);
std::string computation_seconds_text(const Function& function, const Grid& grid);
Growth computation_growth(const Function& function);

/// The same for the message, which is sent once in each trip of `calls`.
double message_bytes(const Message& message, const Nest& calls, const Point& at);
std::string message_bytes_text(const Message& message, const Nest& calls, const Grid& grid);
Growth message_bytes_growth(const Message& message, const Nest& calls);
double message_seconds(const Message& message, const Nest& calls, const Point& at);
std::string message_seconds_text(const Message& message, const Nest& calls, const Grid& grid);
Growth message_growth(const Message& message, const Nest& calls);

} // namespace pm::benchgen
