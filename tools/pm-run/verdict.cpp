#include "verdict.hpp"

#include "core/input_error.hpp"
#include "folder.hpp"
#include "io/dump/probes.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

/// File by file: a thread of the parallel reader would take the signals that pm-run waits for.
io::RunSet read_dumps(const fs::path& folder) {
  io::RunMerger merger;
  for (const fs::path& path : dumps_in(folder)) {
    io::InputFile file(path);
    io::DumpFile dump = io::parse_dump(file);
    merger.add(dump);
  }
  return std::move(merger).finish();
}

/// What the runtime said if it could not write, such as "No space left on device".
std::string write_error_in(const fs::path& log) {
  std::ifstream in(log);
  for (std::string line; std::getline(in, line);) {
    const std::size_t end = line.rfind(". PM_OUTPUT_DIR");
    if (line.find("cannot write a dump into ") != std::string::npos && end != std::string::npos)
      return line.substr(0, end).substr(line.rfind(": ", end) + 2);
  }
  return "";
}

std::string fault_in_ranks(const Run& run, const std::string& launcher, const io::RunSet& set) {
  const auto with_ranks = [&](long ranks) {
    return static_cast<std::size_t>(
        std::count_if(set.runs.begin(), set.runs.end(),
                      [&](const io::Run& found) { return found.header.ranks == ranks; }));
  };
  if (run.ranks == 0 || with_ranks(run.ranks) == set.runs.size())
    return "";
  if (with_ranks(1) == set.runs.size())
    return fmt::format(
        "it ran as single processes, not as one run of {} ranks. {}. For a program without MPI, "
        "give --launcher local",
        run.ranks,
        launcher == "srun" ? "srun may need --launcher-args=--mpi=pmix or pmi2"
                           : "The launcher may be that of another MPI; see --launcher-program");
  const auto other = std::find_if(set.runs.begin(), set.runs.end(), [&](const io::Run& found) {
    return found.header.ranks != run.ranks;
  });
  return fmt::format("it left a run of {}, not of {}", count_of(other->header.ranks, "rank"),
                     run.ranks);
}

std::string fault_in_run(const Plan& plan, const Run& run, const io::RunHeader& found) {
  if (!found.parameter_error.empty())
    return found.parameter_error;
  if (found.is_probe && !run.probe)
    return "it was stopped as a probe; does the command set PM_PROBE_TIME?";
  if (found.is_probe)
    if (const std::string fault = io::fault_of_probe(found); !fault.empty())
      return "the probe cannot be used: " + fault;
  const bool takes_partial = std::find(plan.model_args.begin(), plan.model_args.end(),
                                       "--include-partial") != plan.model_args.end();
  if (!found.partial.empty() && !takes_partial)
    return "its dump is partial: " + found.partial;
  return "";
}

std::string first_fault(const Plan& plan, const Run& run, const std::string& launcher,
                        const io::RunSet& set) {
  if (set.runs.empty())
    return "it wrote no dump; compile it with pm-cc or -fpass-plugin=PMPass.so";
  std::string fault = fault_in_ranks(run, launcher, set);
  for (const io::Run& found : set.runs)
    if (fault.empty())
      fault = fault_in_run(plan, run, found.header);
  return fault;
}

} // namespace

std::string fault_in_dumps(const Plan& plan, const Run& run, const std::string& launcher,
                           const fs::path& staged, const fs::path& log) {
  // A forked child that could not write leaves no gap that the dumps would show.
  if (const std::string error = write_error_in(log); !error.empty())
    return "it could not write its dump: " + error;
  try {
    return first_fault(plan, run, launcher, read_dumps(staged));
  } catch (const InputError& error) {
    return std::string("its dump cannot be read: ") + error.what();
  }
}

} // namespace pm::run
