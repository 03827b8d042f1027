#include "io/dump/pilot_filter.hpp"

#include "core/input_error.hpp"
#include "core/mpi_operation.hpp"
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
  return MpiOperation::parse(region.signature).has_value();
}

/// What a region's timers add to one run.
struct RegionCost {
  double overhead = 0;
  double inclusive_time = 0;
  double share = 0; ///< Of the run's time without timers.
};

using RunCosts = std::vector<RegionCost>;

/// MPI calls are left out: their timers must stay, and waiting in them would hide the overhead.
RunCosts costs_of(const CallTree& tree, const Run& run) {
  RunCosts costs(tree.regions().size());
  std::vector<double> inclusive(tree.nodes().size());
  double measured = 0;
  double overhead = 0;
  for (auto path = run.paths.rbegin(); path != run.paths.rend(); ++path) {
    const CallTree::Node& node = tree.nodes()[path->node];
    if (is_mpi(tree.regions()[node.region]))
      continue;
    const double time = path->totals(time_index).sum;
    const double timers = path->overhead(run.header);
    inclusive[path->node] += time;
    if (node.parent)
      inclusive[*node.parent] += inclusive[path->node];
    costs[node.region].overhead += timers;
    costs[node.region].inclusive_time += inclusive[path->node];
    measured += time;
    overhead += timers;
  }
  // The estimate of the overhead can exceed all that was measured.
  const double plain = std::max(measured - overhead, measured / 20);
  for (RegionCost& cost : costs)
    cost.share = plain > 0 ? cost.overhead / plain : 0;
  return costs;
}

double total(const RunCosts& costs) {
  return std::accumulate(costs.begin(), costs.end(), 0.0,
                         [](double sum, const RegionCost& cost) { return sum + cost.share; });
}

const RunCosts& worst_run(const std::vector<RunCosts>& runs) {
  return *std::max_element(runs.begin(), runs.end(),
                           [](const auto& a, const auto& b) { return total(a) < total(b); });
}

/// The dearest region that may be excluded, unless the budget is met or out of reach.
std::optional<std::size_t> next_exclusion(const CallTree& tree, const RunCosts& costs,
                                          double budget) {
  std::optional<std::size_t> dearest;
  // Losing a call path is not worth less than this.
  double most = budget / 100;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const bool is_short = costs[i].overhead > budget * costs[i].inclusive_time;
    if (costs[i].share > most && is_short && tree.regions()[i].signature != "main") {
      most = costs[i].share;
      dearest = i;
    }
  }
  return total(costs) > budget ? dearest : std::nullopt;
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
  std::vector<RunCosts> runs;
  for (const Run& run : set.runs)
    if (run.header.times <= TimeQuality::oversubscribed)
      runs.push_back(costs_of(set.tree, run));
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
    filter.text += fmt::format("  # {} adds about {:.2g} %\n", quote(region.signature),
                               100 * worst_run(runs)[*index].share);
    for (const std::string& symbol : region.symbols)
      filter.text += fmt::format("  EXCLUDE MANGLED {}\n", as_pattern(symbol));
    for (RunCosts& costs : runs)
      costs[*index].share = 0;
    ++filter.excluded;
  }
  filter.text += "SCOREP_REGION_NAMES_END\n";
  filter.overhead_after = total(worst_run(runs));
  return filter;
}

} // namespace pm
