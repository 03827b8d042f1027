// Whether a count grows faster than a bound: a test with three outcomes, on two kinds of evidence.
//
// An exact formula decides alone. Else neither kind does: the measured ratio to the bound rises for
// (n - 2)^3 under n^3 as well, and a fitted formula may have a term that the runs do not show. So a
// count exceeds the bound if the formulas agree on that and the measurements show it, and is within
// it if the formulas that meet the counts mostly are, or else if no measurement speaks against.

#include "queries/growth_check.hpp"

#include "counts/counts.hpp"
#include <algorithm>

namespace pm {
namespace {

/// The steps of a staircase rise and fall by this much around its slope.
constexpr double visible_excess = 1.25;
constexpr double certainty = 0.9;

std::optional<Monomial> excess_of(const NormalForm& growth, const NormalForm& bound) {
  for (auto term = growth.terms().rbegin(); term != growth.terms().rend(); ++term)
    if (!Monomial().dominates(term->shape) && !bound.bounds(term->shape))
      return term->shape;
  return std::nullopt;
}

struct Evidence {
  std::optional<Rise> rise;
  double excess = 1;     ///< Of the last run over all in the first half of its line.
  bool is_steady = true; ///< The ratio to the bound rose with every step.
};

Evidence along(const Design& design, const Axis& axis, const Indices& line, const Column& counts,
               const NormalForm& bound) {
  Indices runs;
  std::copy_if(line.begin(), line.end(), std::back_inserter(runs),
               [&](std::uint32_t i) { return counts[i] > 0 && bound(design.points()[i]) > 0; });
  if (runs.size() < 2 || runs.back() != line.back())
    return {};
  const auto rise = [&](std::uint32_t from, std::uint32_t to) {
    const Point& a = design.points()[from];
    const Point& b = design.points()[to];
    return Rise{axis.parameter, a[axis.parameter], b[axis.parameter], counts[to] / counts[from],
                bound(b) / bound(a)};
  };
  // A bound that falls still allows a constant.
  const auto excess = [](const Rise& each) { return each.count / std::max(each.bound, 1.0); };
  Evidence evidence{rise(runs.front(), runs.back()), HUGE_VAL};
  for (std::size_t i = 0; i + 1 < runs.size(); ++i) {
    if (2 * i < runs.size())
      evidence.excess = std::min(evidence.excess, excess(rise(runs[i], runs.back())));
    evidence.is_steady = evidence.is_steady && excess(rise(runs[i], runs[i + 1])) > 1;
  }
  return evidence;
}

Evidence measured_evidence(const Design& design, const Column& counts, const NormalForm& bound) {
  Evidence worst;
  worst.is_steady = false;
  for (const Axis& axis : design.axes())
    for (const Indices& line : axis.lines)
      if (Evidence evidence = along(design, axis, line, counts, bound);
          evidence.excess > worst.excess)
        worst = evidence;
  return worst;
}

/// The shares of belief in formulas that exceed the bound: all, and those that meet the counts.
struct Belief {
  double all = 0;
  double meeting = 0;
  std::optional<Monomial> term;
};

Belief belief_in_excess(const CountModel& count, const NormalForm& bound) {
  if (count.rivals.empty()) {
    const std::optional<Monomial> term = excess_of(count.growth, bound);
    return {term ? 1.0 : 0.0, term && count.meets() ? 1.0 : 0.0, term};
  }
  Belief belief;
  double total = 0;
  for (const Rival& rival : count.rivals) {
    const double weight = std::exp(count.rivals.front().score - rival.score);
    total += weight;
    if (const auto term = excess_of(rival.formula.normal_form().leading(), bound)) {
      belief.term = belief.term.value_or(*term);
      belief.all += weight;
      belief.meeting += rival.meets && count.exactness <= Exactness::partial ? weight : 0;
    }
  }
  return {belief.all / total, belief.meeting / total, belief.term};
}

} // namespace

std::string location_of(const CallPath& path, const std::string& metric) {
  const auto counter = path.counters.find(metric);
  return counter != path.counters.end() && !counter->second.location.empty()
             ? counter->second.location
             : path.location;
}

std::vector<const MetricModel*> GrowthCheck::parts_of(std::size_t call_path,
                                                      const std::string& metric) const {
  const CallPathModels& path = models_.call_paths[call_path];
  const MetricModel* whole = path.find(metric);
  std::vector<const MetricModel*> parts;
  for (const MetricModel& model : path.metrics)
    if (metric == metric::blocks && metric::is_counter(model.metric))
      parts.push_back(&model);
  if (parts.empty() && whole != nullptr)
    parts.push_back(whole);
  parts.erase(
      std::remove_if(parts.begin(), parts.end(),
                     [](const MetricModel* part) { return part->is_unsteady || !part->count; }),
      parts.end());
  return parts;
}

GrowthFinding GrowthCheck::operator()(std::size_t call_path, const MetricModel& part,
                                      const NormalForm& bound) const {
  const CountModel& count = *part.count;
  const Design& design = design_.subset(count.points);
  const Evidence measured = measured_evidence(design, count.values, bound);
  const bool is_visible = measured.excess > visible_excess;
  GrowthFinding finding{call_path, part.metric};
  if (is_visible)
    finding.rise = measured.rise;
  if (is_exact(count.exactness)) {
    const std::optional<Monomial> term = excess_of(count.growth, bound);
    finding.judgement = term ? Judgement::exceeds : Judgement::within;
    finding.term = term.value_or(Monomial());
    return finding;
  }

  const Belief belief = belief_in_excess(count, bound);
  finding.term = belief.term.value_or(count.growth.terms().back().shape);
  finding.is_predicted = belief.term.has_value();
  const Counts reduced = Counts{&design, count.values, count.values}.without_idle_parameters();
  const bool has_few_runs =
      std::any_of(reduced.design->axes().begin(), reduced.design->axes().end(),
                  [](const Axis& axis) { return axis.levels.size() <= least_levels; });
  const bool is_wild = count.exactness == Exactness::no_formula;
  // Iterations that never changed are no guess within the runs.
  const bool is_met = count.meets() && part.quality.largest_error < 1e-9;
  const bool can_tell = !has_few_runs || (is_met && count.exactness == Exactness::conditional);
  const bool exceeds = (belief.all > certainty && (is_visible || is_met)) ||
                       (is_wild && is_visible && measured.is_steady);
  const bool is_suspect = is_met ? belief.meeting > 0.5 || excess_of(count.growth, bound)
                                 : is_visible || (belief.all > certainty && measured.is_steady);
  // A cap on iterations may lie far beyond any run that will be made.
  const bool iterates_more =
      is_visible && measured.is_steady && count.formula().has(Expression::Kind::iterations);
  if (can_tell && exceeds)
    finding.judgement = Judgement::exceeds;
  else if (!can_tell || is_suspect || iterates_more)
    finding.judgement = Judgement::undecided;
  return finding;
}

} // namespace pm
