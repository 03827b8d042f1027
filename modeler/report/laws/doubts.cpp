#include "report/laws/doubts.hpp"

#include "core/expression_writer.hpp"
#include "report/laws/section_text.hpp"
#include "report/text_layout.hpp"
#include "report/trust_text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pm {
namespace {

/// The remedy for the whole program's cost where that is open too, and else a run at the point.
std::string remedy_at(const ExperimentModels& models, const Point& at, const std::string& input) {
  const Trust trust = trust_at(models, at);
  return trust.cannot_tell() ? trust_text(models, trust, input).at(1)
                             : settling_text(models.experiment.parameters, at);
}

/// Three sizes of run, since a model takes three: on one, two and four full nodes.
std::string timed_runs_text(const Plan& plan) {
  const RunSize& size = plan.rows.back().size;
  if (size.nodes == 0 || plan.rows.back().value != size.ranks)
    return "Timed runs on one, two and four full nodes should settle it.";
  return fmt::format("Timed runs at {}={}, {} and {}, on full nodes, should settle it.",
                     plan.parameter, size.ranks_a_node, 2 * size.ranks_a_node,
                     4 * size.ranks_a_node);
}

/// What a row's time has to allow for beyond its models; empty if nothing.
std::string gap_text(const Plan& plan, const PlanRow& row) {
  if (plan.basis == Plan::Basis::scaled_times)
    return "Blocks cannot price the network, or ranks that share a node's memory.";
  if (row.has_untimed_paths)
    return "The program has call paths that no timed run reached.";
  return row.fuller_node > 1 && !plan.trust.cannot_tell() ? "No timed run had so full a node." : "";
}

} // namespace

DoubtText doubt_text(const ExperimentModels& models, const Plan& plan, const std::string& input) {
  DoubtText text;
  const PlanRow& row = plan.rows[plan.trusted_row];
  const std::string where = fmt::format(" at {}={}", plan.parameter, row.value);
  if (plan.lacks_times())
    text = {"Cannot tell what meets a deadline or a budget: the runs have no times.",
            timed_runs_text(plan)};
  else if (const std::string gap = gap_text(plan, row); plan.undecided && !gap.empty())
    text = {cannot_tell_text("the time" + where, bounds_text(*row.time, seconds_text)),
            gap + " " + timed_runs_text(plan)};
  else if (plan.undecided && !plan.trust.cannot_tell())
    text = {cannot_tell_text((row.time ? "the time" : "the work") + where,
                             bounds_text(*row.cost(), row.time ? seconds_text : number_text)),
            settling_text(models.experiment.parameters, row.at)};
  if (plan.trust.cannot_tell()) {
    const DoubtText own = trust_text(models, plan.trust, input);
    text.insert(text.end(), own.begin(), own.begin() + 3);
  }
  return text;
}

DoubtText doubt_text(const ExperimentModels& models, const Roofline& roofline,
                     const std::string& input) {
  for (const RooflineKernel& kernel : roofline.kernels)
    for (const RooflinePoint& point : kernel.points)
      if (point.is_predicted && is_too_wide(point.achieved))
        return {
            cannot_tell_text(
                fmt::format("the rate of {} at {}",
                            short_call_path(models.experiment.call_paths[kernel.call_path].name),
                            point_text(models.experiment.parameters, point.at)),
                bounds_text(point.achieved,
                            [](double rate, Rounding rounding) {
                              return prefixed_text(rate, "Flop/s", rounding);
                            })),
            remedy_at(models, point.at, input)};
  return {};
}

DoubtText doubt_text(const ExperimentModels& /*models*/, const Speedup& speedup,
                     const std::string& /*input*/) {
  if (!speedup.settling_ranks)
    return {};
  const ScalingLaw& law = speedup.law;
  std::string remedy = settling_text({speedup.ranks_name}, {*speedup.settling_ranks});
  if (!speedup.slowed.empty() && speedup.worker == "rank")
    remedy += " Put no more ranks on a node than the runs had.";
  if (law.scaling == Scaling::strong)
    return {cannot_tell_text("the limit of the speedup", bounds_text(law.limit(), factor_text)),
            remedy};
  double most = 0;
  for (const SpeedupPoint& point : speedup.points)
    most = std::max(most, point.ranks);
  return {cannot_tell_text(fmt::format("the {} at {}={}", speedup.is_by_blocks ? "work" : "time",
                                       speedup.ranks_name, most),
                           bounds_text(law.time_bounds(most),
                                       speedup.is_by_blocks ? number_text : seconds_text)),
          remedy};
}

DoubtText doubt_text(const ExperimentModels& models, const WholeProgram& program,
                     const std::string& input) {
  for (const TimeBudget& budget : program.budgets)
    if (budget.is_predicted && is_too_wide(budget.total))
      return {cannot_tell_text("the time at " + point_text(models.experiment.parameters, budget.at),
                               bounds_text(budget.total, seconds_text)),
              remedy_at(models, budget.at, input)};
  return {};
}

} // namespace pm
