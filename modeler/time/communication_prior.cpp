// The prior of an MPI call, in Hockney's model of latency and bandwidth. A collective gets the
// terms of its algorithm, once inside a node and once between nodes where the runs span several.

#include "core/collectives.hpp"
#include "core/metrics.hpp"
#include "time/prior.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

namespace pm {
namespace {

using Function = std::function<Expression(const Expression&)>;

// Only the ratios matter: a message costs about as much as 5,000 bytes.
constexpr double nominal_latency = 1e-6;
constexpr double nominal_byte = 2e-10;

PriorPart as_traffic(PriorPart part, double rounds, double bytes) {
  part.rounds = rounds;
  part.bytes = bytes;
  part.nominal = rounds * nominal_latency + bytes * nominal_byte;
  return part;
}

PriorPart function_of(PriorPart part, const Function& function) {
  for (double& value : part.values)
    value = function(value).constant();
  part.regressor.model = function(part.regressor.model);
  part.growth = part.regressor.model.normal_form().leading();
  return part;
}

Expression inverse(const Expression& x) {
  return x.is_zero() ? x : 1 / x;
}

bool grows(const PriorPart& part) {
  const auto& terms = part.growth.terms();
  return std::any_of(terms.begin(), terms.end(),
                     [](const Term& term) { return !Monomial{}.dominates(term.shape); });
}

/// The algorithm for long messages, unless they are short in every run and grow with no parameter.
Algorithm algorithm_for(const MpiOperation& operation, const PriorPart& size,
                        const PriorPart& calls, const std::optional<PriorPart>& bytes) {
  const Algorithms algorithms = Algorithms::of(operation);
  if (!bytes)
    return algorithms.for_long;
  PriorPart length = product(*bytes, function_of(calls, inverse));
  if (algorithms.goes_by_block)
    length = product(length, function_of(size, inverse));
  const double longest = *std::max_element(length.values.begin(), length.values.end());
  // A ring moves the same bytes, and some libraries never use one, so a run has to reach it.
  const bool will_change = grows(length) && algorithms.for_long != Algorithm::ring;
  return algorithms.is_short(longest) && !will_change ? algorithms.for_short : algorithms.for_long;
}

/// The ranks on a node, if some runs span nodes, all of those fill them alike, and the
/// communicator holds every rank.
std::optional<double> node_ranks_of(const Experiment& experiment, const PriorPart& size) {
  std::set<double> found;
  for (const Sample& node : experiment.node_ranks) {
    const std::optional<double> ranks = experiment.ranks_at(experiment.points[node.point]);
    if (!ranks || std::abs(size.values[node.point] - *ranks) >= 0.5)
      return std::nullopt;
    if (*ranks > node.value)
      found.insert(node.value);
  }
  return found.size() == 1 ? std::optional(*found.begin()) : std::nullopt;
}

/// Those among whom a collective runs: all ranks, the ranks of a node, or the nodes.
struct Level {
  enum class Kind : std::uint8_t { ranks, inside_node, nodes };

  Kind kind = Kind::ranks;
  Function members; ///< From the communicator's size.
  double member_ranks = 1;
};

std::vector<Level> levels_of(const Experiment& experiment, const PriorPart& size) {
  const std::optional<double> node_ranks = node_ranks_of(experiment, size);
  if (!node_ranks)
    return {{Level::Kind::ranks, [](const Expression& p) { return p; }}};
  const double r = *node_ranks;
  const bool is_full = *std::min_element(size.values.begin(), size.values.end()) >= r;
  return {{Level::Kind::inside_node,
           [=](const Expression& p) { return is_full ? Expression(r) : min(p, r); }},
          {Level::Kind::nodes, [r](const Expression& p) { return max(1, p / r); }, r}};
}

struct Collective {
  Algorithm algorithm;
  bool reduces;
  const PriorPart& size;
  const PriorPart& calls;
  const std::optional<PriorPart>& bytes;
};

void add_level(const Collective& call, const Level& level, Prior& prior) {
  const bool is_inside = level.kind == Level::Kind::inside_node;
  const bool is_network = level.kind == Level::Kind::nodes;
  const auto add = [&](const PriorPart& part, double rounds, double bytes) {
    add_part(prior, as_traffic(part, rounds, bytes));
  };
  const auto times = [&](const PriorPart& part, const Function& of_size) {
    return product(part, function_of(call.size, of_size));
  };
  const Function depth = [&](const Expression& p) { return log2(level.members(p)); };
  const Function peers = [&](const Expression& p) { return level.members(p) - 1; };
  const Function share = [&](const Expression& p) {
    return is_inside ? peers(p) / p : 1 - 1 / level.members(p);
  };
  // In an all-to-all no rank sends what another does, so a node's link has to carry it all.
  const bool is_all_to_all =
      call.algorithm == Algorithm::bruck || call.algorithm == Algorithm::pairwise;
  const double senders = is_all_to_all ? level.member_ranks : 1;

  if (call.algorithm == Algorithm::pairwise || call.algorithm == Algorithm::ring)
    add(times(call.calls, peers), senders, 0);
  else
    add(times(call.calls, depth), 1, 0);
  if (!call.bytes)
    return;
  const PriorPart others = times(*call.bytes, share);
  const PriorPart in_each_round = times(*call.bytes, depth);
  switch (call.algorithm) {
  case Algorithm::tree:
    add(in_each_round, 0, senders);
    break;
  case Algorithm::bruck:
    add(in_each_round, 0, senders / 2);
    break;
  case Algorithm::halving:
  case Algorithm::ring:
    add(others, 0, senders);
    break;
  case Algorithm::halving_and_doubling:
    // Every rank handles the whole vector, but only the other nodes' shares cross the network.
    add(is_network ? others : *call.bytes, 0, senders);
    if (call.reduces)
      add_part(prior, in_role(others, PriorPart::Role::overhead, nominal_byte));
    break;
  case Algorithm::pairwise:
    add(others, 0, senders);
    // With more nodes a byte crosses more switches, whose links it shares with others.
    if (is_network)
      add(in_each_round, 0, senders);
    break;
  }
}

} // namespace

/// As it was recorded, or else the number of ranks.
std::optional<PriorPart> PriorBuilder::communicator_size(const PathCounts& counts) const {
  PriorPart part;
  if (const CountModel* recorded = find_count(counts, metric::communicator_size)) {
    part = part_of(*recorded);
  } else if (const auto ranks = experiment_.parameters.ranks()) {
    part.regressor.model = Expression::parameter(*ranks);
    part.values = choose_.design().column(part.regressor.model);
  } else {
    return std::nullopt;
  }
  for (double& size : part.values)
    size = std::max(size, 1.0);
  Expression& size = part.regressor.model;
  if (!stays_non_negative((size - 1).normal_form(), choose_.design().range()))
    size = max(1, size);
  return part;
}

void PriorBuilder::add_communication(const CallPath& path, const PathCounts& counts,
                                     Prior& prior) const {
  const auto usable = [&](const char* metric) -> std::optional<PriorPart> {
    const CountModel* count = find_count(counts, metric);
    if (count != nullptr && count->is_unsteady)
      prior.left_out.emplace_back(metric);
    else if (count != nullptr)
      return part_of(*count);
    return std::nullopt;
  };
  const PriorPart calls = usable(metric::visits).value_or(constant_part());
  add_part(prior, calls);
  // Messages that wait for each other, as in a pipeline, show on the simulator's clock alone.
  if (const auto chained = usable(metric::simulated_time))
    add_part(prior, *chained);

  const CostRow& row = *path.cost_row();
  std::optional<PriorPart> bytes = usable(metric::bytes);
  if (row.transfer == CostRow::Transfer::none)
    bytes.reset();
  const auto size = communicator_size(counts);
  if (size && row.rounds != CostRow::Rounds::one) {
    const Collective call{algorithm_for(*path.mpi, *size, calls, bytes), row.reduces, *size, calls,
                          bytes};
    for (const Level& level : levels_of(experiment_, *size))
      add_level(call, level, prior);
    return;
  }

  PriorPart rounds = calls;
  if (auto messages = usable(metric::messages))
    rounds = *messages;
  else if (auto partners = usable(metric::partners))
    rounds = product(calls, *partners);
  add_part(prior, as_traffic(rounds, 1, 0));
  if (bytes)
    add_part(prior, as_traffic(*bytes, 0, 1));
}

} // namespace pm
