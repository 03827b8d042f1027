#include "workload.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pm::benchgen {
namespace {

/// A row of the cost table: `steps*alpha + bytes*(whole + shared*(p-1)/p)`.
struct Cost {
  bool tree = true;      ///< log2(p) steps rather than one.
  bool per_rank = false; ///< The bytes are p blocks of the count argument.
  double whole = 0;
  double shared = 0;
};

Cost cost_of(const Message& message) {
  switch (message.operation) {
  case Operation::send_and_recv:
    return {false, false, message.beta, 0};
  case Operation::bcast:
    return {true, false, message.beta, 0};
  case Operation::reduce:
  case Operation::allreduce:
    return {true, false, message.beta, message.gamma};
  default:
    return {true, true, 0, message.beta};
  }
}

} // namespace

std::vector<std::string> regions_of(Operation operation) {
  static const std::vector<std::vector<std::string>> regions = {
      {"MPI_Send", "MPI_Recv"}, {"MPI_Bcast"},  {"MPI_Scatter"},  {"MPI_Gather"},
      {"MPI_Allgather"},        {"MPI_Reduce"}, {"MPI_Allreduce"}};
  return regions[static_cast<std::size_t>(operation)];
}

double computation_seconds(const Function& function, const Point& at) {
  double seconds = function.entry_seconds;
  for (const Nest& nest : function.nests)
    seconds += nest.seconds(at);
  return function.calls.trips(at) * seconds;
}

std::string computation_seconds_text(const Function& function, const Grid& grid) {
  std::string sum = fmt::format("{}", function.entry_seconds);
  for (const Nest& nest : function.nests)
    for (std::size_t level = 0; level < nest.loops.size(); ++level)
      sum += fmt::format(" + {}*{}", nest.loops[level].seconds_per_trip,
                         nest.trips_text(grid, level + 1));
  return fmt::format("{}*({})", function.calls.trips_text(grid), sum);
}

Growth computation_growth(const Function& function) {
  Growth per_call;
  for (const Nest& nest : function.nests)
    per_call = fastest(per_call, nest.growth());
  return product(function.calls.growth(), per_call);
}

double message_bytes(const Message& message, const Nest& calls, const Point& at) {
  return calls.trips(at) * message.element_size * message.elements.trips(at) *
         (cost_of(message).per_rank ? at[message.ranks] : 1);
}

std::string message_bytes_text(const Message& message, const Nest& calls, const Grid& grid) {
  return fmt::format("{}*{}*{}{}", calls.trips_text(grid), message.element_size,
                     message.elements.trips_text(grid), cost_of(message).per_rank ? "*p" : "");
}

Growth message_bytes_growth(const Message& message, const Nest& calls) {
  const Growth growth = product(calls.growth(), message.elements.growth());
  return cost_of(message).per_rank ? product(growth, {{message.ranks, linear}}) : growth;
}

double message_seconds(const Message& message, const Nest& calls, const Point& at) {
  const Cost cost = cost_of(message);
  const double p = at[message.ranks];
  return calls.trips(at) * (message.overhead + (cost.tree ? std::log2(p) : 1) * message.alpha) +
         message_bytes(message, calls, at) * (cost.whole + cost.shared * (p - 1) / p);
}

std::string message_seconds_text(const Message& message, const Nest& calls, const Grid& grid) {
  const Cost cost = cost_of(message);
  return fmt::format("{}*({} + {}{}) + {}*({} + {}*(p - 1)/p)", calls.trips_text(grid),
                     message.overhead, cost.tree ? "log2(p)*" : "", message.alpha,
                     message_bytes_text(message, calls, grid), cost.whole, cost.shared);
}

Growth message_growth(const Message& message, const Nest& calls) {
  Growth latency = calls.growth();
  if (cost_of(message).tree)
    latency = product(latency, {{message.ranks, Factor{0, 1}}});
  return fastest(latency, message_bytes_growth(message, calls));
}

} // namespace pm::benchgen
