#pragma once

#include <string>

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

} // namespace pm::test
