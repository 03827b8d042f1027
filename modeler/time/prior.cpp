#include "time/prior.hpp"

#include "core/metrics.hpp"
#include "core/simplify.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace pm {
namespace {

using Role = PriorPart::Role;

/// Memory that is held, and simulated misses, are counted but are no term of a time.
bool is_done_by_code(const std::string& metric) {
  return !Metric::of(metric).has(Metric::memory) && metric.rfind(metric::misses_prefix, 0) != 0;
}

PriorPart as_work(PriorPart part, std::vector<std::string> counters) {
  part.counters = std::move(counters);
  return in_role(std::move(part), Role::work, 1);
}

/// The k for which a is k * b, however they are written; else 0.
double ratio_of(const Expression& a, const Expression& b) {
  if (const auto ratio = a.ratio_to(b))
    return *ratio;
  return is_polynomial(a) && is_polynomial(b)
             ? a.normal_form().ratio_to(b.normal_form()).value_or(0)
             : 0;
}

} // namespace

PriorPart in_role(PriorPart part, Role role, double nominal) {
  part.role = role;
  part.nominal = nominal;
  return part;
}

PriorPart product(PriorPart part, const PriorPart& factor) {
  part.regressor = part.regressor * factor.regressor;
  part.growth = part.regressor.model.normal_form().leading();
  for (std::size_t i = 0; i < part.values.size(); ++i)
    part.values[i] *= factor.values[i];
  return part;
}

void add_part(Prior& prior, PriorPart part) {
  if (part.regressor.model.is_zero())
    return;
  for (PriorPart& twin : prior.parts) {
    const double ratio = ratio_of(part.regressor.model, twin.regressor.model);
    if (!(ratio > 0) || (twin.nominal > 0) != (part.nominal > 0))
      continue;
    twin.nominal += ratio * part.nominal;
    twin.rounds += ratio * part.rounds;
    twin.bytes += ratio * part.bytes;
    twin.counters.insert(twin.counters.end(), part.counters.begin(), part.counters.end());
    return;
  }
  prior.parts.push_back(std::move(part));
}

std::vector<Expression> Prior::terms() const {
  std::vector<std::pair<Monomial, Expression>> ranked;
  const auto add = [&](const Monomial& fastest, const Expression& term) {
    if (std::none_of(ranked.begin(), ranked.end(),
                     [&](const auto& other) { return ratio_of(term, other.second) != 0; }))
      ranked.emplace_back(fastest, term);
  };
  for (const PriorPart& part : parts) {
    if (!part.is_guessed)
      add(part.growth.terms().back().shape, without_scale(simplified(part.regressor.model)));
    else
      for (const Term& term : part.growth.terms())
        add(term.shape, Expression(term.shape));
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<Expression> terms;
  for (auto& entry : ranked)
    terms.push_back(std::move(entry.second));
  return terms;
}

NormalForm Prior::growth() const {
  std::vector<GrowingPart> growths;
  for (const PriorPart& part : parts)
    growths.push_back({&part.growth, part.role == Role::work ? part.values.back() : 0,
                       part.is_guessed && part.role == Role::work});
  return growth_of_sum(growths);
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

PriorBuilder::PriorBuilder(const Experiment& experiment, const Chooser& choose)
    : experiment_(experiment), choose_(choose), all_points_(choose.design().size()) {
  std::iota(all_points_.begin(), all_points_.end(), 0);
}

PriorPart PriorBuilder::part_of(const CountModel& count) const {
  return {Role::overhead, count.regressor(), count.at(choose_.design(), all_points_), 0,
          !count.meets(), count.growth};
}

PriorPart PriorBuilder::constant_part() const {
  return {Role::overhead, {1}, Column(all_points_.size(), 1.0)};
}

/// Blocks that come as one sum hold several loops, so each term gets a cost of its own.
void PriorBuilder::add_summed_blocks(const CountModel& blocks, Prior& prior) const {
  const Expression& whole = blocks.formula();
  const Expression sum = is_polynomial(whole) ? Expression(whole.normal_form()) : whole;
  const auto& terms = sum.terms();
  if (terms.size() < 2 ||
      std::any_of(terms.begin(), terms.end(), [](const auto& t) { return t.coefficient < 0; })) {
    add_part(prior, in_role(part_of(blocks), Role::work, 1));
    return;
  }
  for (const Expression::Product& term : terms) {
    const Expression formula(term);
    add_part(prior, {Role::work,
                     {formula, blocks.doubts},
                     choose_.design().column(formula),
                     1,
                     !blocks.meets(),
                     formula.normal_form().leading()});
  }
}

void PriorBuilder::add_computation(const PathCounts& counts, Prior& prior) const {
  const bool has_counters = std::any_of(counts.begin(), counts.end(), [](const auto& entry) {
    return metric::is_counter(entry.first);
  });
  const bool has_blocks = has_counters || counts.count(metric::blocks) > 0;
  // The times cannot tell many guesses apart, so those share one cost.
  std::vector<const CountModel*> guesses;
  std::vector<std::string> guessed;
  for (const auto& [metric, model] : counts) {
    const CountModel& count = *model;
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
    else if (!metric::is_counter(metric))
      add_part(prior, part_of(count));
    else if (count.meets())
      add_part(prior, as_work(part_of(count), {metric}));
    else {
      guesses.push_back(&count);
      guessed.push_back(metric);
    }
  }
  if (!guesses.empty())
    add_part(prior, as_work(part_of(sum_of(choose_.design(), guesses)), guessed));
}

/// A parallel region takes as long as its busiest thread.
void PriorBuilder::follow_busiest_thread(const PathCounts& counts, Prior& prior) const {
  constexpr double even_load = 1.02;
  const auto parameter = experiment_.parameters.threads();
  const CountModel* busiest = find_count(counts, metric::thread_blocks);
  const CountModel* blocks = find_count(counts, metric::blocks);
  if (!parameter || busiest == nullptr || blocks == nullptr)
    return;
  const Expression inverse = 1 / Expression::parameter(*parameter);
  const PriorPart share{Role::overhead, {inverse}, choose_.design().column(inverse)};
  const PriorPart one_thread = part_of(*busiest);
  prior.all_threads = part_of(*blocks);
  const Column even = product(*prior.all_threads, share).values;
  const bool is_even = std::equal(even.begin(), even.end(), one_thread.values.begin(),
                                  [](double a, double b) { return b <= even_load * a; });

  std::vector<std::string> counters;
  for (PriorPart& part : std::exchange(prior.parts, {})) {
    counters.insert(counters.end(), part.counters.begin(), part.counters.end());
    if (part.role != Role::work)
      add_part(prior, std::move(part));
    else if (is_even)
      add_part(prior, product(std::move(part), share));
  }
  if (!is_even)
    add_part(prior, as_work(one_thread, counters));
}

Prior PriorBuilder::resident(const CountModel& heap) const {
  Prior prior;
  prior.parts.push_back(constant_part());
  if (heap.formula().is_constant())
    return prior;
  add_part(prior, as_work(part_of(heap), {}));
  // Halos and spare room are touched less than the bulk, whose size the leading terms give.
  const Expression bulk(heap.growth);
  if (!(ratio_of(bulk, heap.formula()) > 0))
    add_part(prior, {Role::overhead, {bulk}, choose_.design().column(bulk), 0, false, heap.growth});
  return prior;
}

std::optional<Prior> PriorBuilder::operator()(const CallPath& path,
                                              const PathCounts& counts) const {
  // A prior without a count that could not be modelled would lack terms.
  for (const auto& [metric, series] : path.metrics)
    if (experiment_.metric(metric).is_count() && is_done_by_code(metric) &&
        counts.count(metric) == 0)
      return std::nullopt;
  if (counts.empty())
    return std::nullopt;

  Prior prior;
  prior.parts.push_back(constant_part());
  prior.is_assumed = std::any_of(counts.begin(), counts.end(),
                                 [](const auto& entry) { return entry.second->is_assumed; });
  const CostRow* row = path.cost_row();
  if (row != nullptr &&
      (counts.count(metric::bytes) > 0 || counts.count(metric::communicator_size) > 0 ||
       row->transfer == CostRow::Transfer::none)) {
    prior.kind = PriorKind::communication;
    add_communication(path, counts, prior);
    return prior;
  }
  add_computation(counts, prior);
  follow_busiest_thread(counts, prior);
  // A region's visit wakes and joins every thread. Below it, the threads share the visits.
  if (const CountModel* calls = find_count(counts, metric::visits);
      prior.all_threads && calls != nullptr && !calls->is_unsteady) {
    const Expression threads = pow(Expression::parameter(*experiment_.parameters.threads()),
                                   path.find(metric::sync_time) != nullptr ? 1 : -1);
    add_part(prior, product(part_of(*calls),
                            {Role::overhead, {threads}, choose_.design().column(threads)}));
  }
  const auto is_work = [&](const auto& entry) {
    return is_done_by_code(entry.first) && entry.first != metric::visits &&
           entry.first != metric::simulated_time && !entry.second->formula().is_zero() &&
           !entry.second->is_unsteady;
  };
  if (std::any_of(counts.begin(), counts.end(), is_work))
    return prior;
  const CountModel* visits = find_count(counts, metric::visits);
  if (visits == nullptr || visits->is_unsteady || visits->formula().is_zero())
    return std::nullopt;
  prior.kind = PriorKind::per_visit;
  prior.visits = *visits;
  prior.parts = {part_of(*visits)};
  return prior;
}

} // namespace pm
