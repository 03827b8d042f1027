#pragma once

#include "campaign.hpp"
#include "launcher.hpp"
#include "programs.hpp"

namespace pm::run {

/// Does some of a campaign's runs, or shows how it would.
class Performer {
public:
  Performer(const Campaign& campaign, std::vector<Run> runs);

  /// Prints the command lines of the runs on standard output.
  void print();
  /// Does the runs one by one, with progress on standard error. Returns how many failed.
  [[nodiscard]] std::size_t perform();

private:
  /// The run with what makes it a probe, if it is one.
  [[nodiscard]] Run armed(Run run) const;
  /// Why the run failed, or nothing.
  [[nodiscard]] std::string attempt(const Run& run);
  [[nodiscard]] Outcome launch(const Run& run, const std::filesystem::path& staged,
                               const OpenFile& log);

  const Campaign& campaign_;
  const Plan& plan_;
  const Folder& folder_;
  std::vector<Run> runs_;
  Launcher launcher_;
  ProgramRecorder programs_;
};

} // namespace pm::run
