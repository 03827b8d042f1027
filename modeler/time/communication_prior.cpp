// The prior of an MPI call: its row of the cost table, in Hockney's model of latency and bandwidth.

#include "core/metrics.hpp"
#include "time/prior.hpp"

#include <algorithm>

namespace pm {
namespace {

using Role = PriorPart::Role;

// Only the ratios matter: a message costs about as much as 5,000 bytes.
constexpr double nominal_latency = 1e-6;
constexpr double nominal_byte = 2e-10;

} // namespace

/// A function of the communicator's size, or of the ranks where that was not recorded.
std::optional<PriorPart>
PriorBuilder::function_of_size(const PathCounts& counts,
                               Expression (*function)(const Expression&)) const {
  PriorPart part;
  if (const CountModel* recorded = find_count(counts, metric::communicator_size)) {
    part = part_of(*recorded);
  } else if (experiment_.parameters.ranks()) {
    part.regressor.model = Expression::parameter(*experiment_.parameters.ranks());
    part.values = choose_.design().column(part.regressor.model);
  } else {
    return std::nullopt;
  }
  for (double& size : part.values)
    size = function(std::max(size, 1.0)).constant();
  const Expression& size = part.regressor.model;
  const bool is_whole = stays_non_negative((size - 1).normal_form(), choose_.design().range());
  part.regressor.model = function(is_whole ? size : max(1, size));
  part.growth = part.regressor.model.normal_form().leading();
  return part;
}

void PriorBuilder::add_communication(const CallPath& path, const PathCounts& counts,
                                     Prior& prior) const {
  const CostRow row = path.cost_row() != nullptr ? *path.cost_row() : CostRow{};
  const auto usable = [&](const char* metric) -> std::optional<PriorPart> {
    const CountModel* count = find_count(counts, metric);
    if (count != nullptr && count->is_unsteady)
      prior.left_out.emplace_back(metric);
    else if (count != nullptr)
      return part_of(*count);
    return std::nullopt;
  };
  const auto times_size = [&](const PriorPart& part, Expression (*function)(const Expression&)) {
    const std::optional<PriorPart> factor = function_of_size(counts, function);
    return factor ? product(part, *factor) : part;
  };
  const auto others_share = [](const Expression& p) { return 1 - 1 / p; };

  const PriorPart calls = usable(metric::visits).value_or(constant_part());
  add_part(prior, calls);
  PriorPart rounds = calls;
  if (row.rounds == CostRow::Rounds::tree)
    rounds = times_size(calls, log2);
  else if (row.rounds == CostRow::Rounds::every_peer)
    rounds = times_size(calls, [](const Expression& p) { return p - 1; });
  else if (auto messages = usable(metric::messages))
    rounds = *messages;
  else if (auto partners = usable(metric::partners))
    rounds = product(calls, *partners);
  add_part(prior, in_role(rounds, Role::latency, nominal_latency));

  // Messages that wait for each other, as in a pipeline, show on the simulator's clock alone.
  if (const auto chained = usable(metric::simulated_time))
    add_part(prior, *chained);

  const std::optional<PriorPart> bytes = usable(metric::bytes);
  if (!bytes || row.transfer == CostRow::Transfer::none)
    return;
  const bool is_all = row.transfer == CostRow::Transfer::all;
  add_part(prior, in_role(is_all ? *bytes : times_size(*bytes, others_share), Role::transfer,
                          nominal_byte));
  if (row.reduces)
    add_part(prior, in_role(times_size(*bytes, others_share), Role::reduction, nominal_byte));
}

} // namespace pm
