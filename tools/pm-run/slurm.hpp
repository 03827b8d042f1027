#pragma once

#include "campaign.hpp"

namespace pm::run {

/// A batch job does all runs that have its number of ranks.
struct Job {
  std::string id;
  long ranks = 1;
  std::string state; ///< As squeue reports it.
};

/// The sbatch command for the job that does `runs` runs of that many ranks.
Words sbatch_words(const Campaign& campaign, long ranks, std::size_t runs);

/// Submits that job and records it in the output folder.
Job submit_job(const Campaign& campaign, long ranks, std::size_t runs);

/// The folder's jobs that are waiting or running. Throws InputError if Slurm cannot say.
std::vector<Job> active_jobs(const Folder& folder);

} // namespace pm::run
