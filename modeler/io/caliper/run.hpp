#pragma once

#include "core/experiment.hpp"
#include "io/caliper/records.hpp"

namespace pm::io {

/// One Caliper file, with one exclusive value for each call path.
struct CaliperRun {
  struct Path {
    std::map<std::string, double> metrics;
    std::uint32_t active_ranks = 1;
  };

  std::string file;
  Metadata metadata;
  std::uint32_t ranks = 1;
  std::map<std::string, Path> paths;
  std::set<std::string> doubts; ///< Worded so that a list of files may follow.

  /// An item of the metadata, if it is a finite number.
  [[nodiscard]] std::optional<double> number(const std::string& key) const;
};

/// Throws InputError if the file has no times.
CaliperRun reduce_run(const CaliperRecords& records, RankReduction reduction);

} // namespace pm::io
