#pragma once

#include "schedule.hpp"

#include <chrono>

namespace pm::run {

/// One line a run on standard error, with the time that is left.
class Progress {
public:
  explicit Progress(const std::vector<Run>& runs) : runs_(runs) {}

  /// The next run starts. A terminal shows it while it lasts.
  void start();
  void finish(const std::string& failure);
  void skip(const std::string& reason);

private:
  [[nodiscard]] std::string heading() const;
  void end_line(const std::string& text);

  const std::vector<Run>& runs_;
  std::size_t current_ = 0;
  std::chrono::steady_clock::time_point started_;
  std::map<Values, double> seconds_;
};

/// A configuration that has run will take as long again, and any other the mean of those; the
/// order is shuffled, so that mean is unbiased.
double seconds_left(const std::vector<Run>& runs, std::size_t first,
                    const std::map<Values, double>& measured);

} // namespace pm::run
