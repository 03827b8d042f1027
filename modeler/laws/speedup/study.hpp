#pragma once

#include "laws/speedup/speedup.hpp"

namespace pm {

/// The runs of a scaling study, by rising rank count, and the call paths that count.
struct Study {
  const Readings& readings;
  std::vector<std::uint32_t> points;
  Column ranks;
  std::vector<std::size_t> paths;
  /// Without times at two rank counts, the busiest rank's blocks stand for them.
  bool is_by_blocks = false;

  /// A call path's blocks at each point, in the mean over ranks; those of its busiest thread.
  [[nodiscard]] Column blocks(std::size_t path) const;
  /// Whether a rank's blocks fall as under strong scaling.
  [[nodiscard]] bool blocks_divide() const;
  /// A call path's time in each run at one point.
  [[nodiscard]] Column runs(std::size_t path, std::size_t point) const;
  /// Their median; 0 if it did not run.
  [[nodiscard]] double typical(std::size_t path, std::size_t point) const;
};

/// Also names the parameters in `result`. Throws InputError, with what to measure.
Study choose_study(const Readings& readings, const SpeedupOptions& options, Speedup& result);

} // namespace pm
