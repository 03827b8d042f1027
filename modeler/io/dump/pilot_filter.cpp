#include "io/dump/pilot_filter.hpp"

#include "core/input_error.hpp"
#include "io/dump/run_set.hpp"
#include "io/find_inputs.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace pm {
namespace {

using namespace io;

bool is_mpi(const CallTree::Region& region) {
  return starts_with(region.signature, "MPI_");
}

/// The most that each region's timers add to one run, as a share of its time without them. Visits
/// that did not read the clock count too: they are cheaper, but not free.
std::vector<double> overhead_shares(const CallTree& tree, const Run& run) {
  std::vector<double> shares(tree.regions().size());
  double measured = 0;
  double overhead = 0;
  for (const RunPath& path : run.paths) {
    const std::uint32_t region = tree.nodes()[path.node].region;
    const double seconds = path.totals(visits_index).sum * run.header.overhead_per_call;
    shares[region] += seconds;
    // Waiting in MPI, long in an oversubscribed pilot, would hide the overhead.
    if (!is_mpi(tree.regions()[region])) {
      measured += path.totals(time_index).sum;
      overhead += seconds;
    }
  }
  // The estimate of the overhead can exceed all that was measured.
  const double plain = std::max(measured - overhead, measured / 20);
  for (double& share : shares)
    share = plain > 0 ? share / plain : 0;
  return shares;
}

double total(const std::vector<double>& shares) {
  return std::accumulate(shares.begin(), shares.end(), 0.0);
}

using SharesByRun = std::vector<std::vector<double>>;

const std::vector<double>& worst_run(const SharesByRun& runs) {
  return *std::max_element(runs.begin(), runs.end(),
                           [](const auto& a, const auto& b) { return total(a) < total(b); });
}

/// The dearest region that may be excluded, unless the budget is met or out of reach.
std::optional<std::size_t> next_exclusion(const CallTree& tree, const std::vector<double>& shares,
                                          double budget) {
  std::optional<std::size_t> dearest;
  // Losing a call path is not worth less than this.
  double most = budget / 100;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const CallTree::Region& region = tree.regions()[i];
    if (shares[i] > most && !is_mpi(region) && region.signature != "main") {
      most = shares[i];
      dearest = i;
    }
  }
  return total(shares) > budget ? dearest : std::nullopt;
}

std::string as_pattern(const std::string& symbol) {
  std::string pattern;
  for (const char c : symbol) {
    if (is_space(c) && c != ' ')
      pattern += '?';
    else
      pattern.append(std::string_view(" *?[#\\").find(c) != std::string_view::npos ? "\\" : "") +=
          c;
  }
  return pattern;
}

} // namespace

PilotFilter filter_from_pilot(const std::vector<std::filesystem::path>& paths, double budget,
                              const ReadOptions& options) {
  const InputSet inputs = find_inputs(paths, InputFormat::dumps);
  const RunSet set = read_runs(inputs.files, options);
  SharesByRun runs;
  for (const Run& run : set.runs)
    if (run.header.times <= TimeQuality::oversubscribed)
      runs.push_back(overhead_shares(set.tree, run));
  if (runs.empty())
    throw InputError(inputs.name, "no run has times; a pilot must be a real run, built without "
                                  "PM_REQUIREMENTS");

  PilotFilter filter;
  filter.warnings = inputs.warnings;
  filter.overhead_before = total(worst_run(runs));
  filter.text = "# Functions that are called too often to be timed. Their loops still count, in "
                "their callers.\n# Compile again with PM_FILTER set to this file.\n"
                "SCOREP_REGION_NAMES_BEGIN\n";
  while (const auto index = next_exclusion(set.tree, worst_run(runs), budget)) {
    const CallTree::Region& region = set.tree.regions()[*index];
    filter.text += fmt::format("  # {} adds up to {:.3g} %\n", quote(region.signature),
                               100 * worst_run(runs)[*index]);
    for (const std::string& symbol : region.symbols)
      filter.text += fmt::format("  EXCLUDE MANGLED {}\n", as_pattern(symbol));
    for (std::vector<double>& shares : runs)
      shares[*index] = 0;
    ++filter.excluded;
  }
  filter.text += "SCOREP_REGION_NAMES_END\n";
  filter.overhead_after = total(worst_run(runs));
  return filter;
}

} // namespace pm
