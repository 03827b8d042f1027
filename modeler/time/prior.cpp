#include "time/prior.hpp"

#include "core/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pm {
namespace {

using Role = PriorPart::Role;

// Only the ratios matter: a message costs about as much as 5,000 bytes.
constexpr double nominal_latency = 1e-6;
constexpr double nominal_byte = 2e-10;

PriorPart in_role(PriorPart part, Role role, double nominal) {
  part.role = role;
  part.nominal = nominal;
  return part;
}

PriorPart product(PriorPart part, const PriorPart& factor) {
  part.formula = part.formula * factor.formula;
  part.regressor.model = part.regressor.model * factor.formula;
  if (!part.regressor.doubt)
    part.regressor.doubt = factor.regressor.doubt;
  for (std::size_t i = 0; i < part.values.size(); ++i)
    part.values[i] *= factor.values[i];
  return part;
}

/// Multiples of one formula cannot be told apart at any scale, so they become one part.
void add_part(Prior& prior, PriorPart part) {
  if (part.formula.is_zero())
    return;
  for (PriorPart& twin : prior.parts) {
    const double ratio = part.formula.ratio_to(twin.formula).value_or(0);
    if (!(ratio > 0) || (twin.nominal > 0) != (part.nominal > 0))
      continue;
    twin.nominal += ratio * part.nominal;
    return;
  }
  prior.parts.push_back(std::move(part));
}

} // namespace

std::vector<NormalForm> Prior::terms() const {
  std::vector<NormalForm> terms;
  for (const PriorPart& part : parts) {
    const std::vector<Term> leading = part.formula.leading_terms();
    const NormalForm term = part.formula * (leading.empty() ? 1 : 1 / leading.back().coefficient);
    if (std::none_of(terms.begin(), terms.end(),
                     [&](const NormalForm& other) { return term.ratio_to(other).has_value(); }))
      terms.push_back(term);
  }
  std::stable_sort(terms.begin(), terms.end(), [](const NormalForm& a, const NormalForm& b) {
    return a.terms().back().shape < b.terms().back().shape;
  });
  return terms;
}

Monomial Prior::growth() const {
  NormalForm positive;
  for (const PriorPart& part : parts)
    for (const Term& term : part.formula.terms())
      if (term.coefficient > 0)
        positive += term;
  return positive.growth();
}

Column Prior::nominal_total() const {
  Columns columns;
  Column nominals;
  for (const PriorPart& part : parts) {
    columns.push_back(part.values);
    nominals.push_back(part.nominal);
  }
  return combine(columns, nominals);
}

PriorBuilder::PriorBuilder(const Experiment& experiment, const CountModeler& modeler)
    : experiment_(experiment), modeler_(modeler), all_points_(modeler.design().size()) {
  std::iota(all_points_.begin(), all_points_.end(), 0);
}

PriorPart PriorBuilder::part_of(const CountModel& count) const {
  return {Role::overhead,
          count.formula,
          count.regressor(),
          count.at(modeler_.design(), all_points_),
          0,
          count.exactness == Exactness::approximate};
}

PriorPart PriorBuilder::constant_part() const {
  return {Role::overhead,
          NormalForm(1),
          {Model(NormalForm(1)), nullptr},
          Column(all_points_.size(), 1.0)};
}

/// The formula of a function of the communicator's size, found as that of any count is.
std::optional<PriorPart> PriorBuilder::function_of_size(const PathCounts& counts,
                                                        double (*function)(double)) const {
  Observations sizes;
  if (const CountModel* recorded = find_count(counts, metric::communicator_size)) {
    sizes.points = recorded->points;
    for (const double size : recorded->values)
      sizes.repetitions.push_back({size});
  } else if (experiment_.ranks_parameter) {
    sizes.points = all_points_;
    for (const Point& point : experiment_.points)
      sizes.repetitions.push_back({point[*experiment_.ranks_parameter]});
  } else {
    return std::nullopt;
  }
  for (Column& size : sizes.repetitions)
    size.front() = function(std::max(size.front(), 1.0));
  const std::optional<CountModel> model = modeler_.model(sizes, {});
  return model ? std::optional(part_of(*model)) : std::nullopt;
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
  const auto times_size = [&](const PriorPart& part, double (*function)(double)) {
    const std::optional<PriorPart> factor = function_of_size(counts, function);
    return factor ? product(part, *factor) : part;
  };
  const auto others_share = [](double p) { return (p - 1) / p; };

  const PriorPart calls = usable(metric::visits).value_or(constant_part());
  add_part(prior, calls);
  PriorPart rounds = calls;
  if (row.rounds == CostRow::Rounds::tree)
    rounds = times_size(calls, [](double p) { return std::log2(p); });
  else if (row.rounds == CostRow::Rounds::every_peer)
    rounds = times_size(calls, [](double p) { return p - 1; });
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

/// Blocks that come as one sum hold several loops, so each term gets a cost of its own.
void PriorBuilder::add_summed_blocks(const CountModel& blocks, Prior& prior) const {
  const std::vector<Term>& terms = blocks.formula.terms();
  if (std::any_of(terms.begin(), terms.end(), [](const Term& t) { return t.coefficient < 0; })) {
    add_part(prior, in_role(part_of(blocks), Role::work, 1));
    return;
  }
  for (const Term& term : terms) {
    const NormalForm formula(term.coefficient, term.shape);
    add_part(prior, {Role::work,
                     formula,
                     {Model(formula), blocks.regressor().doubt},
                     modeler_.design().column(formula),
                     1,
                     blocks.exactness == Exactness::approximate});
  }
}

void PriorBuilder::add_computation(const PathCounts& counts, Prior& prior) const {
  const bool has_counters = std::any_of(counts.begin(), counts.end(), [](const auto& entry) {
    return metric::is_counter(entry.first);
  });
  const bool has_blocks = has_counters || counts.count(metric::blocks) > 0;
  for (const auto& [metric, count] : counts) {
    const bool is_summed = metric == metric::blocks && !has_counters;
    const bool is_stand_in =
        !has_blocks && (metric == metric::flops || metric == metric::memory_bytes);
    if (!metric::is_counter(metric) && !is_summed && !is_stand_in && metric != metric::visits &&
        metric != metric::bytes && experiment_.count_metrics.count(metric) == 0)
      continue;
    if (count.is_unsteady)
      prior.left_out.push_back(metric);
    else if (is_summed)
      add_summed_blocks(count, prior);
    else
      add_part(prior, metric::is_counter(metric) ? in_role(part_of(count), Role::work, 1)
                                                 : part_of(count));
  }
}

std::optional<Prior> PriorBuilder::operator()(const CallPath& path,
                                              const PathCounts& counts) const {
  // A prior without a count that could not be modelled would lack terms.
  for (const auto& [metric, series] : path.metrics)
    if (experiment_.metric(metric).is_count() && counts.count(metric) == 0 &&
        (!metric::is_counter(metric) ||
         counts.count(other_counters) + counts.count(unsteady_counters) == 0))
      return std::nullopt;
  if (counts.empty())
    return std::nullopt;

  Prior prior;
  prior.parts.push_back(constant_part());
  const CostRow* row = path.cost_row();
  if (row != nullptr &&
      (counts.count(metric::bytes) > 0 || counts.count(metric::communicator_size) > 0 ||
       row->transfer == CostRow::Transfer::none)) {
    prior.kind = PriorKind::communication;
    add_communication(path, counts, prior);
    return prior;
  }
  add_computation(counts, prior);
  const auto is_work = [&](const auto& entry) {
    return entry.first != metric::visits && entry.first != metric::simulated_time &&
           !entry.second.formula.is_zero() && !entry.second.is_unsteady;
  };
  if (std::any_of(counts.begin(), counts.end(), is_work))
    return prior;
  const CountModel* visits = find_count(counts, metric::visits);
  if (visits == nullptr || visits->is_unsteady || visits->formula.is_zero())
    return std::nullopt;
  prior.kind = PriorKind::per_visit;
  prior.visits = *visits;
  prior.parts = {part_of(*visits)};
  return prior;
}

} // namespace pm
