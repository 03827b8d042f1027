#pragma once

#include <cstddef>
#include <vector>

namespace pm::machine {

/// A loop that does nothing but double-precision arithmetic. Returns its operations.
struct FlopKernel {
  const char* name;
  double (*run)(std::size_t rounds);
};

/// Sweeps over `count` doubles, aligned to a page. Returns the bytes that it asked for.
using MemoryKernel = double (*)(double* data, std::size_t count, std::size_t sweeps);

struct Kernels {
  const char* instructions;
  std::vector<FlopKernel> compute;
  std::vector<MemoryKernel> memory;
};

/// The kernels for the widest vectors that this processor has.
Kernels native_kernels();

} // namespace pm::machine
