#include "slurm.hpp"

#include "core/input_error.hpp"
#include "expression.hpp"
#include "process.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <unistd.h>

#include <cmath>
#include <fstream>
#include <sstream>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

/// For starting and stopping each run.
constexpr double margin_seconds = 15;

std::string slurm_output(const Words& words) {
  require_program(words.front(), "; this needs Slurm's commands on PATH");
  const Captured result = capture({words, {}});
  if (!result.failure.empty())
    throw InputError(
        fmt::format("{} failed ({}):\n{}", words.front(), result.failure,
                    result.errors.substr(0, result.errors.find_last_not_of('\n') + 1)));
  return result.output;
}

/// sbatch gives % a meaning in file names.
std::string file_pattern(const fs::path& path) {
  std::string pattern;
  for (const char c : path.string())
    pattern.append(c == '%' ? 2 : 1, c);
  return pattern;
}

} // namespace

Words sbatch_words(const Campaign& campaign, long ranks, std::size_t runs) {
  const Plan& plan = campaign.plan();
  Words words = {"sbatch", "--parsable", fmt::format("--job-name=pm-run-{}", ranks),
                 fmt::format("--ntasks={}", plan.launcher == "smpi" ? 1 : ranks),
                 "--output=" + file_pattern(campaign.folder().root() / "logs") + "/slurm-%j.log"};
  if (plan.time_limit > 0) {
    const double seconds = static_cast<double>(runs) * (plan.time_limit + margin_seconds);
    words.push_back(fmt::format("--time={:.0f}", std::ceil(seconds / 60)));
  }
  for (const std::string& word : plan.sbatch_args)
    words.push_back(expand(word, {{"p", static_cast<double>(ranks)}}));
  return words;
}

Job submit_job(const Campaign& campaign, long ranks, std::size_t runs) {
  // The job reads a copy of the plan that later commands leave alone.
  const Folder& folder = campaign.folder();
  std::ostringstream text;
  text << std::ifstream(folder.state("plan.toml")).rdbuf();
  const fs::path plan = folder.state("plan-" + short_hash(text.str()) + ".toml");
  write_file(plan, text.str());
  const fs::path script = folder.state(fmt::format("job-{}.sh", ranks));
  write_file(script, "#!/bin/sh\nexec " +
                         quote_words({own_program(), "run", plan, "--no-model", "--job-ranks",
                                      std::to_string(ranks)}) +
                         "\n");

  Words words = sbatch_words(campaign, ranks, runs);
  words.push_back(script);
  const std::string answer = slurm_output(words);
  Job job{answer.substr(0, answer.find_first_not_of("0123456789")), ranks, "PENDING"};
  if (job.id.empty())
    throw InputError("sbatch gave no job id, but: " + answer);
  OpenFile(folder.state("jobs")).append(fmt::format("{} {}\n", job.id, ranks));
  return job;
}

std::vector<Job> active_jobs(const Folder& folder) {
  std::map<std::string, long> submitted;
  std::ifstream record(folder.state("jobs"));
  for (Job job; record >> job.id >> job.ranks;)
    submitted[job.id] = job.ranks;
  if (submitted.empty())
    return {};
  // Asking by id would be an error once Slurm has forgotten the job.
  std::istringstream queue(slurm_output(
      {"squeue", "--noheader", "--all", "--user=" + std::to_string(getuid()), "--format=%i %T"}));
  std::vector<Job> jobs;
  for (Job job; queue >> job.id >> job.state;)
    if (const auto ours = submitted.find(job.id); ours != submitted.end())
      jobs.push_back({job.id, ours->second, job.state});
  return jobs;
}

} // namespace pm::run
