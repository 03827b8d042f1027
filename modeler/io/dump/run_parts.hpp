#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace pm::io {

/// Which share of a run one file holds.
struct RunShare {
  std::uint32_t ranks = 1; ///< Of the whole run.
  std::uint32_t first_rank = 0;
  std::uint32_t rank_count = 0; ///< 0 for a forked child.
  bool has_main = false;
  std::string build;
};

/// Files that add up to one run.
struct RunParts {
  std::vector<std::size_t> files; ///< The one that describes the run comes first.
  std::string fault;              ///< Why they are not a whole run, or empty.
};

/// Sorts the files that claim one identity into runs, so that no rank is counted twice. Launchers
/// reuse names for jobs, and a folder that is copied during a run has ranks both merged and apart.
std::vector<RunParts> separate_runs(const std::vector<RunShare>& files);

} // namespace pm::io
