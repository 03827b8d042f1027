#pragma once

#include "campaign.hpp"

#include <tuple>

namespace pm::run {

/// A batch job does all runs, or all probes, that have its numbers of ranks and threads.
struct JobKind {
  long ranks = 0;
  long threads = 0;
  bool probes = false;

  static JobKind of(const Run& run) { return {std::max(run.ranks, 1L), run.threads, run.probe}; }
  [[nodiscard]] auto key() const { return std::tie(probes, ranks, threads); }
  bool operator<(const JobKind& other) const { return key() < other.key(); }
  bool operator==(const JobKind& other) const { return key() == other.key(); }
  /// `4 ranks of 2 threads`.
  [[nodiscard]] std::string size() const;
};

struct Job {
  std::string id;
  std::string cluster; ///< Empty for the one that Slurm's commands talk to by default.
  JobKind kind;
  std::string state;  ///< As squeue reports it.
  std::string reason; ///< Why it waits, or empty.

  /// `job 17 (4 ranks): PENDING (Priority)`, with what to do if it is stuck.
  [[nodiscard]] std::string description() const;
  /// Whether it asks for more than it may have, and so will not start as it is.
  [[nodiscard]] bool is_stuck() const;
};

/// The sbatch command for the job that does `runs` runs of that kind.
Words sbatch_words(const Campaign& campaign, const JobKind& kind, std::size_t runs);

/// Submits that job and records it in the output folder.
Job submit_job(const Campaign& campaign, const JobKind& kind, std::size_t runs);

/// The folder's jobs that are waiting or running. Throws SlurmError if Slurm cannot say.
std::vector<Job> active_jobs(const Folder& folder);

} // namespace pm::run
