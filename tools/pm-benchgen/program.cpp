#include "program.hpp"

#include <fmt/format.h>

#include <ostream>

namespace pm::benchgen {
namespace {

constexpr const char* common_prelude = R"(#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Each step needs the one before, so no compiler can drop or shorten a loop. */
#define STEP(s) s = (s ^ (s >> 29)) * 0xbf58476d1ce4e5b9ULL + 1
static unsigned long long state = 1;
)";

constexpr const char* mpi_prelude = R"(
#include <mpi.h>

static int rank, ranks;
static void *source, *target;
)";

std::string indentation(std::size_t depth) {
  std::string spaces(2 * depth, ' ');
  return spaces;
}

std::string loop_header(const Loop& loop, std::size_t level, const Grid& grid) {
  if (loop.shape == LoopShape::triangular)
    return fmt::format("for (long i{0} = 0; i{0} <= i{1}; ++i{0}) {{\n", level, level - 1);
  if (loop.shape == LoopShape::halving)
    return fmt::format("for (long i{0} = {1}; i{0} > 1; i{0} /= 2) {{\n", level,
                       grid.parameters[loop.extent.factors.begin()->first].name);
  return fmt::format("for (long i{0} = 0, end{0} = {1}; i{0} < end{0}; ++i{0}) {{\n", level,
                     loop.extent.text(grid));
}

/// Dearer loops get more steps, and those with many blocks a branch that cannot be predicted.
std::string work(const Loop& loop) {
  std::string body =
      loop.blocks_per_trip >= 5 ? "if (mix & 256) STEP(mix); else mix += mix << 7; " : "";
  const double nanoseconds_per_block = 1e9 * loop.seconds_per_trip / loop.blocks_per_trip;
  for (int step = 0; step < nanoseconds_per_block / 4; ++step)
    body += "STEP(mix); ";
  body.back() = '\n';
  return body;
}

/// Without a call, the loops do work of their own.
void write_nest(std::ostream& out, const Nest& nest, const Grid& grid, const std::string& call) {
  const std::size_t depth = nest.loops.size();
  for (std::size_t level = 0; level < depth; ++level) {
    out << indentation(level + 1) << loop_header(nest.loops[level], level, grid);
    if (call.empty())
      out << indentation(level + 2) << work(nest.loops[level]);
  }
  if (!call.empty())
    out << indentation(depth + 1) << call << "();\n";
  for (std::size_t level = depth; level > 0; --level)
    out << indentation(level) << "}\n";
}

std::string mpi_calls(const Message& message) {
  const char* pattern = "";
  switch (message.operation) {
  case Operation::send_and_recv:
    pattern = "for (int turn = 0; turn < 2; ++turn)\n"
              "    if (turn == rank % 2)\n"
              "      MPI_Send(source, {0}, (rank + 1) % ranks, 0, MPI_COMM_WORLD);\n"
              "    else\n"
              "      MPI_Recv(target, {0}, (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD,\n"
              "               MPI_STATUS_IGNORE);";
    break;
  case Operation::bcast:
    pattern = "MPI_Bcast(target, {0}, 0, MPI_COMM_WORLD);";
    break;
  case Operation::scatter:
  case Operation::gather:
    pattern = "{1}(source, {0}, target, {0}, 0, MPI_COMM_WORLD);";
    break;
  case Operation::allgather:
    pattern = "MPI_Allgather(source, {0}, target, {0}, MPI_COMM_WORLD);";
    break;
  case Operation::reduce:
    pattern = "MPI_Reduce(source, target, {0}, MPI_SUM, 0, MPI_COMM_WORLD);";
    break;
  case Operation::allreduce:
    pattern = "MPI_Allreduce(source, target, {0}, MPI_SUM, MPI_COMM_WORLD);";
    break;
  }
  return fmt::format(fmt::runtime(pattern),
                     message.element_size == 4 ? "count, MPI_INT" : "count, MPI_DOUBLE",
                     regions_of(message.operation).front());
}

void write_function(std::ostream& out, const Function& function, const Grid& grid) {
  out << "\nvoid " << function.name << "(void) {\n  unsigned long long mix = state;\n";
  for (const Nest& nest : function.nests)
    write_nest(out, nest, grid, "");
  if (function.message)
    out << "  const int count = " << function.message->elements.trips_text(grid) << ";\n  "
        << mpi_calls(*function.message) << '\n';
  out << "  state = mix;\n}\n";
}

void write_mpi_start(std::ostream& out, const Workload& workload) {
  out << R"(  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  p = ranks;
  double bytes = 1;
)";
  for (const Function& function : workload.functions)
    if (function.message)
      out << "  bytes = fmax(bytes, " << message_bytes_text(*function.message, {}, workload.grid)
          << ");\n";
  out << R"(  if (ranks < 2 || bytes > 2e9 || !(source = calloc(bytes, 1)) ||
      !(target = calloc(bytes, 1))) {
    fprintf(stderr, "needs two ranks or more, and two buffers of %g bytes under 2 GB\n", bytes);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
)";
}

void write_main(std::ostream& out, const Workload& workload) {
  const bool mpi = workload.grid.ranks().has_value();
  std::string usage;
  std::string checks;
  int arguments = 1;
  for (const Parameter& parameter : workload.grid.parameters)
    if (parameter.name != "p") {
      usage += " " + parameter.name;
      checks += fmt::format(" || !(({} = atof(argv[{}])) >= 2)", parameter.name, arguments++);
    }
  out << fmt::format(R"(
int main(int argc, char **argv) {{
  if (argc != {}{}) {{
    fprintf(stderr, "usage: %s{} (each 2 or more)\n", argv[0]);
    return 2;
  }}
)",
                     arguments, checks, usage);
  if (mpi)
    write_mpi_start(out, workload);
  for (const Function& function : workload.functions)
    write_nest(out, function.calls, workload.grid, function.name);
  out << (mpi ? "  MPI_Finalize();\n  if (rank == 0)\n  " : "")
      << "  printf(\"checksum %llx\\n\", state);\n  return 0;\n}\n";
}

} // namespace

void write_program(std::ostream& out, const Workload& workload) {
  out << "/* Written by pm-benchgen from seed " << workload.seed << ". Link with -lm. */\n"
      << common_prelude << (workload.grid.ranks() ? mpi_prelude : "");
  for (const Parameter& parameter : workload.grid.parameters)
    out << "static double " << parameter.name << ";\n";
  for (const Function& function : workload.functions)
    write_function(out, function, workload.grid);
  write_main(out, workload);
}

} // namespace pm::benchgen
