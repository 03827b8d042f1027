// The ranks of a node share its memory, so a cost rises linearly as the node fills, until the
// bandwidth of a memory domain is divided among all its cores, and then stays level: the saturation
// of the roofline model. What lies beyond the timed runs, a fuller node or a network, is assumed.

#include "time/nodes.hpp"

#include "time/cost_kinds.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// No node has more cores, so a rise that ends later has another cause.
constexpr double largest_node = 512;
/// Saturations that are tried between two timed loads.
constexpr int steps_between_loads = 4;
/// What the first doubling of a node's ranks may do to a cost. More doublings add as a random walk.
constexpr double most_filling_rise = 1.5;
/// The same for the nodes of a collective, from the benchmarks in docs/mpi.md.
constexpr double most_network_rise = 2;
constexpr double most_network_fall = 1.3;

// A usual network, and the factor by which a real one may be faster or slower.
constexpr double network_latency = 2e-6;
constexpr double link_bytes_a_second = 1e10;
constexpr double network_factor = 5;

} // namespace

std::optional<Nodes> Nodes::of(const Experiment& experiment) {
  const Parameters& parameters = experiment.parameters;
  const auto has_ranks = [&](const Point& at) { return at[*parameters.ranks()] >= 1; };
  if (!parameters.ranks() ||
      !std::all_of(experiment.points.begin(), experiment.points.end(), has_ranks))
    return std::nullopt;
  Nodes nodes;
  nodes.ranks_ = *parameters.ranks();
  const Expression threads =
      parameters.threads() ? Expression::parameter(*parameters.threads()) : 1;
  nodes.load_ = Expression::parameter(nodes.ranks_) * threads;

  double fullest = 0;
  bool spans_nodes = false;
  for (const Sample& node : experiment.node_ranks) {
    const Point& at = experiment.points[node.point];
    fullest = std::max(fullest, node.value * threads(at));
    spans_nodes = spans_nodes || node.value < at[nodes.ranks_];
  }
  const double cores =
      experiment.host.cores / (parameters.threads() ? 1 : parameters.fixed_threads);
  if (spans_nodes)
    nodes.capacity_ = fullest;
  else if (cores > 0)
    nodes.capacity_ = std::max({std::floor(cores), fullest, 1.0});
  return nodes;
}

double Nodes::fullest(const Design& timed) const {
  return quantile(timed.column(load_), 1);
}

Column Nodes::saturations(const Design& timed) const {
  const Column column = timed.column(load_);
  const std::set<double> loads(column.begin(), column.end());
  if (loads.size() < 2)
    return {};
  // Without a node's size, it takes two level runs to show that a rise has ended.
  const double last = capacity_.value_or(std::min(*std::prev(loads.end(), 2), largest_node));
  const double top = *loads.rbegin();
  Column found;
  // The runs cannot tell these apart, so the middle one is the model and the others its rivals.
  if (last > top)
    found = {std::round(std::sqrt(top * last)), last};
  for (auto high = loads.rbegin(), low = std::next(high); low != loads.rend(); ++high, ++low)
    for (int step = steps_between_loads; step > 0 && *low < last; --step)
      if (const double load =
              std::ceil(*low + (std::min(*high, last) - *low) * step / steps_between_loads);
          std::count(found.begin(), found.end(), load) == 0)
        found.push_back(load);
  return found;
}

Expression Nodes::competitors(double saturation) const {
  return min(load_ - 1, saturation - 1);
}

void Nodes::allow_for_filling(const Design& timed, FittedModel& time) const {
  if (const double timed_load = fullest(timed); capacity_ && timed_load < *capacity_)
    time.leeways.push_back({pow(log2(max(1, min(load_, *capacity_) / timed_load)), 0.5), 0,
                            std::log(most_filling_rise)});
}

void Nodes::allow_for_more_nodes(const Design& timed, FittedModel& time) const {
  if (const double timed_load = fullest(timed); capacity_ && timed_load > *capacity_)
    time.leeways.push_back({pow(log2(max(1, load_ / timed_load)), 0.5), std::log(most_network_fall),
                            std::log(most_network_rise)});
}

bool Nodes::add_network(const Design& timed, const Prior& prior, FittedModel& time) const {
  if (!capacity_ || fullest(timed) > *capacity_)
    return false;
  Estimate usual;
  for (const PriorPart& part : prior.parts)
    if (part.rounds > 0 || part.bytes > 0) {
      usual.regressors.push_back(part.regressor);
      // The ranks of a node share its link, and about half of their bytes stay on the node.
      usual.coefficients.push_back(part.rounds * network_latency +
                                   part.bytes * std::max(*capacity_ / 2, 1.0) /
                                       link_bytes_a_second);
    }
  if (usual.regressors.empty())
    return false;
  FittedModel network{usual.model(), {usual}};
  network.leeways.push_back({std::log(network_factor)});
  network = network * CostCurve{load_, {{*capacity_, 0}, {*capacity_ + 1, 1}}}.expression();
  time = std::move(time) + std::move(network);
  return true;
}

void propose_nodes(const CostProblem& problem, const CostFit& plain, Explanations& all) {
  constexpr double odds_against = 2;
  if (problem.nodes == nullptr || problem.prior.kind != PriorKind::computation)
    return;
  const std::vector<PriorPart>& parts = problem.prior.parts;
  PriorPart work{PriorPart::Role::overhead, {}, Column(parts.front().values.size())};
  for (std::size_t j = 0; j < parts.size(); ++j)
    if (parts[j].role == PriorPart::Role::work) {
      const double share = parts[j].nominal > 0 ? plain.costs[j] : 0;
      work.regressor.model += parts[j].regressor.model * share;
      for (std::size_t i = 0; i < work.values.size(); ++i)
        work.values[i] += parts[j].values[i] * share;
      const Doubts& doubts = parts[j].regressor.doubts;
      if (work.regressor.doubts.empty())
        work.regressor.doubts = doubts;
    }
  if (work.regressor.model.is_zero())
    return;
  for (const double saturation : problem.nodes->saturations(problem.timed)) {
    PriorPart competitors{PriorPart::Role::overhead,
                          {problem.nodes->competitors(saturation)},
                          Column(work.values.size())};
    for (std::size_t i = 0; i < problem.timed.size(); ++i)
      competitors.values[problem.times.points[i]] =
          competitors.regressor.model(problem.timed.points()[i]);
    all.emplace_back(fit_parts(problem, CostKind::nodes, {product(work, competitors)}))
        .fit.penalty = odds_against;
  }
}

} // namespace pm
