#pragma once

#include "io/input_file.hpp"
#include "io/read_experiment.hpp"

namespace pm::io {

/// One .cubex file, reduced to a value for each call path and metric.
struct Profile {
  struct Path {
    std::string name;
    std::string location;
    std::uint32_t active_ranks = 0;
    std::vector<std::optional<double>> values; ///< One for each of `metrics`.
    bool a_rank_only_sends = false;
    bool a_rank_only_receives = false;
  };

  std::uint32_t ranks = 0;
  bool tells_ranks = true;
  std::vector<std::string> metrics;
  std::vector<std::string> unreadable_metrics;
  std::vector<Path> paths;
};

Profile parse_profile(InputFile& file, const ReadOptions& options);

} // namespace pm::io
