#pragma once

#include "workload.hpp"

#include <iosfwd>

namespace pm::benchgen {

/// Writes a C program that takes the parameters as arguments, in their order. It uses MPI if the
/// grid has `p`, which is then the number of ranks and no argument.
void write_program(std::ostream& out, const Workload& workload);

} // namespace pm::benchgen
