#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace pm::test {

struct CubexStyle {
  bool big_endian = false;
  bool compressed = false;
};

/// A Score-P profile of two ranks with two threads each, whose tar checksums are wrong.
/// The call tree, with each thread's exclusive time:
///
///     main             1 0 3 0
///       work           2 4 6 8
///         MPI_Allreduce  1 0 0 0    10 visits a rank, each of 8 bytes
///       output         5 0 0 0    on rank 0 only
std::string small_profile(CubexStyle style = {});

/// For each metric, a value for each thread.
using ThreadValues = std::map<std::string, std::vector<std::uint64_t>>;

struct CubexNode {
  int depth;
  std::string region;
  ThreadValues values;
};

/// A profile of nodes that are given depth first, with one thread a rank unless `system` has the
/// location groups as XML. Metrics named PAPI_... are inclusive, and need a tree that is a chain.
std::string profile_of(const std::vector<CubexNode>& nodes, std::size_t threads,
                       std::string system = "");

} // namespace pm::test
