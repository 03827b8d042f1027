#include "slurm.hpp"

#include "expression.hpp"
#include "hash.hpp"
#include "plan_file.hpp"
#include "probe.hpp"
#include "process.hpp"
#include "slurm_commands.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

/// For starting and stopping each run.
constexpr double margin_seconds = 15;

/// The reasons to wait that time does not cure, from squeue(1) and Slurm's guide to limits.
const char* remedy_for(const std::string& reason) {
  const auto says = [&](const char* part) { return reason.find(part) != std::string::npos; };
  // PartitionConfig is what Slurm says first of a job that is too long or too large.
  if (says("PartitionTimeLimit") || says("PartitionConfig") || says("MaxWallDurationPerJob"))
    return "a lower --time-limit, or another --time or partition in --sbatch-args";
  const bool is_lasting = says("BadConstraints") || says("DependencyNeverSatisfied") ||
                          says("InvalidQOS") || (says("Max") && says("PerJob"));
  return is_lasting ? "other --sbatch-args" : nullptr;
}

/// The record has a line `id[;cluster] ranks [threads probes]` for each job.
std::map<std::string, std::map<std::string, JobKind>> submitted_by_cluster(const Folder& folder) {
  std::map<std::string, std::map<std::string, JobKind>> submitted;
  std::ifstream record(folder.state("jobs"));
  for (std::string line; std::getline(record, line);) {
    std::string name;
    JobKind kind;
    std::istringstream(line) >> name >> kind.ranks >> kind.threads >> kind.probes;
    const Words parts = split(name, ';');
    if (kind.ranks > 0)
      submitted[parts.size() > 1 ? parts[1] : ""][parts[0]] = kind;
  }
  return submitted;
}

/// sbatch prints `id` or `id;cluster`, perhaps after what a site's wrapper has to say.
Job job_named_in(const std::string& answer, const JobKind& kind) {
  for (const std::string& line : split(answer, '\n')) {
    const Words parts = split(line, ';');
    if (!parts[0].empty() && parts[0].find_first_not_of("0123456789") == std::string::npos)
      return {parts[0], parts.size() > 1 ? parts[1] : "", kind, "PENDING", ""};
  }
  throw InputError("sbatch gave no job id, but: " + answer);
}

bool jobs_share_inputs(const Campaign& campaign) {
  std::map<std::string, JobKind> writers;
  for (const Run& run : campaign.runs())
    for (const auto& input : campaign.plan().inputs)
      if (const JobKind kind = JobKind::of(run);
          input.first.find('{') == std::string::npos ||
          !(writers.emplace(expand(input.first, run.values), kind).first->second == kind))
        return true;
  return false;
}

/// sbatch gives % a meaning in file names.
std::string file_pattern(const fs::path& path) {
  std::string pattern;
  for (const char c : path.string())
    pattern.append(c == '%' ? 2 : 1, c);
  return pattern;
}

} // namespace

std::string JobKind::size() const {
  return count_of(ranks, "rank") + (threads > 0 ? " of " + count_of(threads, "thread") : "");
}

bool Job::is_stuck() const {
  return state == "PENDING" && remedy_for(reason) != nullptr;
}

std::string Job::description() const {
  std::string text = fmt::format("job {}{} ({}{}): {}", id, cluster.empty() ? "" : " on " + cluster,
                                 kind.probes ? "probes on " : "", kind.size(), state);
  if (!reason.empty())
    text += fmt::format(" ({})", reason);
  if (is_stuck())
    text +=
        fmt::format("; it will not start. Run 'scancel {}{}', and submit again with {}",
                    cluster.empty() ? "" : "--clusters=" + cluster + " ", id, remedy_for(reason));
  return text;
}

Words sbatch_words(const Campaign& campaign, const JobKind& kind, std::size_t runs) {
  const Plan& plan = campaign.plan();
  // Jobs that write the same input file must not run at once. Slurm can see to that for jobs
  // of one name.
  const bool take_turns = jobs_share_inputs(campaign);
  const std::string name = take_turns ? short_hash(fs::current_path()) : std::to_string(kind.ranks);
  Words words = {"sbatch", "--parsable", "--job-name=pm-run-" + name,
                 fmt::format("--ntasks={}", plan.launcher == "smpi" ? 1 : kind.ranks),
                 "--output=" + file_pattern(campaign.folder().root() / "logs") + "/slurm-%j.log"};
  if (take_turns)
    words.emplace_back("--dependency=singleton");
  if (kind.threads > 0)
    words.push_back(fmt::format("--cpus-per-task={}", kind.threads));
  if (const double limit = time_limit_of(plan, kind.probes); limit > 0) {
    const double seconds = static_cast<double>(runs) * (limit + margin_seconds);
    words.push_back(fmt::format("--time={:.0f}", std::ceil(seconds / 60)));
  }
  for (const std::string& word : plan.sbatch_args)
    words.push_back(expand(word, {{"p", static_cast<double>(kind.ranks)},
                                  {"threads", static_cast<double>(std::max(kind.threads, 1L))}}));
  return words;
}

Job submit_job(const Campaign& campaign, const JobKind& kind, std::size_t runs) {
  // The job reads a copy of the plan that later commands leave alone.
  const Folder& folder = campaign.folder();
  const std::string text = plan_text(campaign.portable_plan());
  const fs::path plan = folder.state("plan-" + short_hash(text) + ".toml");
  write_file(plan, text);
  Words command = {own_program(),
                   "run",
                   plan,
                   "--no-model",
                   "--job-ranks",
                   std::to_string(kind.ranks),
                   "--job-threads",
                   std::to_string(kind.threads)};
  if (kind.probes)
    command.emplace_back("--job-probes");
  const fs::path script = folder.state(fmt::format("job-{}.sh", kind.ranks));
  write_file(script, "#!/bin/sh\nexec " + quote_words(command) + "\n");

  Words words = sbatch_words(campaign, kind, runs);
  words.push_back(script);
  Job job = job_named_in(slurm_output(words), kind);
  OpenFile(folder.state("jobs"))
      .append(fmt::format("{}{} {} {} {:d}\n", job.id, job.cluster.empty() ? "" : ";" + job.cluster,
                          kind.ranks, kind.threads, kind.probes));
  return job;
}

std::vector<Job> active_jobs(const Folder& folder) {
  std::vector<Job> jobs;
  for (const auto& [cluster, submitted] : submitted_by_cluster(folder)) {
    // Asking by id would be an error once Slurm has forgotten the job.
    Words options = {"--format=%i %T %r"};
    if (!cluster.empty())
      options.push_back("--clusters=" + cluster);
    for (const std::string& line : queue_lines(options)) {
      Job job;
      std::istringstream fields(line);
      std::getline(fields >> job.id >> job.state >> std::ws, job.reason);
      if (const auto ours = submitted.find(job.id); ours != submitted.end())
        jobs.push_back(
            {job.id, cluster, ours->second, job.state, job.reason == "None" ? "" : job.reason});
    }
  }
  return jobs;
}

} // namespace pm::run
