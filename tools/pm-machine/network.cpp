#include "network.hpp"

#include "core/input_error.hpp"
#include "laws/communication/protocol_ranges.hpp"
#include "numerics/statistics.hpp"
#include "pm-run/process.hpp"

#include <fmt/format.h>

#include <sstream>

namespace pm::machine {
namespace {

constexpr double most_spread = 1.3;

/// Launchers may print lines of their own, and put a tag before the probe's.
std::vector<MessageTimes> parse_times(const std::string& output) {
  constexpr std::string_view mark = "pm-probe ";
  std::vector<MessageTimes> sizes;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t start = line.find(mark);
    if (start == std::string::npos)
      continue;
    MessageTimes times;
    if (std::istringstream(line.substr(start + mark.size())) >> times.bytes >> times.one_way >>
            times.overhead >> times.gap >> times.exposed_wait >> times.overlapped_wait >>
            times.spread &&
        times.one_way > 0 && (sizes.empty() || times.bytes > sizes.back().bytes))
      sizes.push_back(times);
  }
  return sizes;
}

} // namespace

std::vector<ProtocolRange> measure_network(std::vector<std::string> launcher, std::string probe,
                                           double seconds, std::vector<std::string>& warnings) {
  if (probe.empty())
    probe = run::own_program().parent_path() / "pm-machine-probe";
  if (launcher.empty())
    launcher = {"mpirun", "-n", "2"};
  run::require_program(launcher.front(), "install MPI, or name a launcher after '--'");
  launcher.push_back(run::require_program(
      probe, "compile share/priormodel/probe.c with mpicc, and name the program with --probe"));
  launcher.push_back(fmt::format("{}", seconds));

  const run::Captured result = run::capture({launcher});
  const std::vector<MessageTimes> sizes = parse_times(result.output);
  if (!result.failure.empty() || sizes.size() < least_message_sizes)
    throw InputError(
        fmt::format("'{}' failed: {}\n{}", fmt::join(launcher, " "),
                    result.failure.empty() ? "it printed no times" : result.failure,
                    result.errors.substr(0, result.errors.find_last_not_of('\n') + 1)));
  Column spreads;
  for (const MessageTimes& size : sizes)
    spreads.push_back(size.spread);
  if (const double spread = median(spreads); spread > most_spread)
    warnings.push_back(fmt::format("message times changed by a factor of {:.1f} while they were "
                                   "measured, as under load or on a virtual machine; the file has "
                                   "their medians",
                                   spread));
  return fit_protocol_ranges(sizes);
}

} // namespace pm::machine
