#include "report/forecast_notes.hpp"

#include "core/expression_writer.hpp"
#include "core/names.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstring>

namespace pm {
namespace {

/// A call path is worth a word from this share of the time.
constexpr double notable_share = 0.02;

std::string fit_text(const MemoryForecast& memory) {
  using Fit = MemoryForecast::Fit;
  const bool is_one = memory.ranks_a_node == 1;
  const std::string who = is_one ? "It" : fmt::format("{} ranks", memory.ranks_a_node);
  const std::string node = fmt::format("this node's {}", bytes_text(memory.node_bytes));
  if (memory.fit == Fit::yes)
    return fmt::format(" {} {} {}.", who, is_one ? "fits" : "fit", node);
  return fmt::format(" {} {} not fit {}{}.", who, memory.fit == Fit::no ? "will" : "may", node,
                     memory.most_ranks > 0 ? fmt::format("; {} would", memory.most_ranks) : "");
}

std::string peak_text(const ExperimentModels& models, const MemoryForecast& memory) {
  std::vector<std::string> amounts;
  if (memory.heap && (memory.heap->value > 0 || !memory.resident))
    amounts.push_back(interval_text(*memory.heap, memory_text) + " of heap");
  if (memory.resident)
    amounts.push_back(interval_text(*memory.resident, memory_text) + " resident");
  std::string text =
      fmt::format("At the peak {} {}.",
                  models.experiment.ranks == RankReduction::sum ? "all ranks hold" : "a rank holds",
                  fmt::join(amounts, ", and "));
  if (memory.fit != MemoryForecast::Fit::unknown)
    text += fit_text(memory);
  if (memory.fastest) {
    const ExpressionWriter write(models.experiment.parameters, Notation::readable);
    const NormalForm& growth = models.call_paths[*memory.fastest].find(metric::heap_bytes)->growth;
    // A halo grows with the ranks, but only towards a limit.
    const bool is_unbounded = growth.growth().order() > Monomial().order();
    text += fmt::format(" The allocations that grow most are in {}{}.",
                        located_call_path(models.experiment, *memory.fastest),
                        is_unbounded ? ", as " + write(growth) : "");
  }
  return text;
}

std::optional<std::string> probed_text(const ExperimentModels& models, const Forecast& forecast) {
  const Point* probe = models.footprint ? nearest_footprint(models, forecast.at).probe : nullptr;
  if (probe == nullptr)
    return std::nullopt;
  double with = 0;
  double without = 0;
  std::set<std::string> unreached;
  for (std::size_t i = 0; i < models.call_paths.size(); ++i)
    for (const Probing& probing : models.call_paths[i].probings) {
      if (probing.at != *probe)
        continue;
      const double cost = models.cost(i, forecast.at);
      with += cost;
      without += cost / probing.factor;
      for (const std::string& place : probing.unreached)
        if (cost > notable_share * forecast.total.value)
          unreached.insert(short_location(place));
    }
  std::string text = fmt::format(
      "Costs come from the probe at {}, where they are {:.2f} times those of the runs.",
      point_text(models.experiment.parameters, *probe), without > 0 ? with / without : 1);
  if (!unreached.empty())
    text += fmt::format(" It did not reach the loops at {}, which keep their wide interval. A "
                        "longer --probe-time would, or --probe-after FUNCTION to skip the set-up.",
                        fmt::join(unreached, ", "));
  return text;
}

/// As a shell would take it.
std::string shell_word(const std::string& text) {
  const bool is_plain = std::all_of(text.begin(), text.end(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 || std::strchr("+,-./:=@_", c) != nullptr;
  });
  std::string quoted = "'";
  for (const char c : text)
    quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return is_plain ? text : quoted + "'";
}

} // namespace

std::string probe_command(const ExperimentModels& models, const ProbeOffer& offer,
                          const std::string& input) {
  std::vector<std::string> values;
  for (const std::string& name : models.experiment.parameters)
    values.push_back(fmt::format("{}={}", name, offer.probe.at(name)));
  return fmt::format("pm-run {} --probe {}", shell_word(input), fmt::join(values, ","));
}

std::string footprint_text(const ProbeOffer& offer) {
  const bool grows = offer.bytes > offer.measured_bytes;
  return fmt::format(
      "A rank's data {} from the {} at which costs were measured to {}{}, so they may {}.",
      grows ? "grows" : "shrinks", bytes_text(offer.measured_bytes), bytes_text(offer.bytes),
      offer.cache ? fmt::format(", against {} of L{} cache", bytes_text(offer.cache->bytes),
                                offer.cache->level)
                  : "",
      grows ? "rise" : "fall");
}

std::vector<Diagnostic> notes_of(const ExperimentModels& models, const Forecast& forecast,
                                 const std::string& input) {
  std::vector<Diagnostic> notes;
  if (const auto text = probed_text(models, forecast))
    notes.push_back({"probed", *text});
  if (forecast.probe)
    notes.push_back(
        {"footprint", fmt::format("{} The intervals allow for that; to narrow them, run:\n  {}",
                                  footprint_text(*forecast.probe),
                                  probe_command(models, *forecast.probe, input))});
  if (forecast.memory)
    notes.push_back({"memory", peak_text(models, *forecast.memory)});
  return notes;
}

} // namespace pm
