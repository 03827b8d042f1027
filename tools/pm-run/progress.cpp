#include "progress.hpp"

#include "values.hpp"

#include <fmt/format.h>

#include <unistd.h>

namespace pm::run {

double seconds_left(const std::vector<Run>& runs, std::size_t first,
                    const std::map<Values, double>& measured) {
  double mean = 0;
  for (const auto& entry : measured)
    mean += entry.second / static_cast<double>(measured.size());
  double seconds = 0;
  for (std::size_t index = first; index < runs.size(); ++index) {
    const auto known = measured.find(runs[index].point);
    seconds += known == measured.end() ? mean : known->second;
  }
  return seconds;
}

std::string Progress::heading() const {
  const Run& run = runs_[current_];
  return fmt::format("[{:{}}/{}] {}{}{}", current_ + 1, std::to_string(runs_.size()).size(),
                     runs_.size(), run.probe ? "probe " : "", format_values(run.point),
                     run.repetition > 1 ? fmt::format(" (repetition {})", run.repetition) : "");
}

void Progress::start() {
  started_ = std::chrono::steady_clock::now();
  if (isatty(STDERR_FILENO) != 0)
    fmt::print(stderr, "{}\r", heading());
}

void Progress::finish(const std::string& failure) {
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - started_;
  seconds_[runs_[current_].point] = took.count();
  std::string text = failure.empty() ? format_duration(took.count()) : "FAILED: " + failure;
  if (current_ + 1 < runs_.size())
    text += "; about " + format_duration(seconds_left(runs_, current_ + 1, seconds_)) + " left";
  end_line(text);
}

void Progress::skip(const std::string& reason) {
  end_line(reason);
}

void Progress::end_line(const std::string& text) {
  fmt::print(stderr, "{}  {}\n", heading(), text);
  ++current_;
}

} // namespace pm::run
