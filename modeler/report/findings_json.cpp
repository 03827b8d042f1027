#include "core/expression_writer.hpp"
#include "report/findings.hpp"
#include "report/json_values.hpp"

#include <ostream>

namespace pm {
namespace {

Json side_json(const std::vector<std::string>& parameters, const NormalForm& growth,
               const Interval& value) {
  return {{"growth", shape_json(parameters, growth.growth())},
          {"leading_terms", terms_json(parameters, growth)},
          {"value", value.value},
          {"low", value.low},
          {"high", value.high}};
}

Json changes_json(const std::vector<std::string>& parameters,
                  const std::vector<MetricChange>& changes) {
  Json all = Json::array();
  for (const MetricChange& change : changes)
    all.push_back({{"metric", change.metric},
                   {"before", side_json(parameters, change.growth_before, change.before)},
                   {"after", side_json(parameters, change.growth_after, change.after)},
                   {"growth_changed", change.changes_growth()},
                   {"grows_faster", change.grows_faster()},
                   {"growth_searched", change.is_guessed},
                   {"cost_changed", change.changes_cost()}});
  return all;
}

Json loop_json(const std::vector<std::string>& parameters, const SteeperLoop& loop) {
  Json json{{"factors", shape_json(parameters, loop.term)}, {"metric", loop.metric}};
  if (!loop.location.empty())
    json["location"] = loop.location;
  if (const auto& rise = loop.rise)
    json["measured"] = {{"parameter", parameters[rise->parameter]},
                        {"from", rise->from},
                        {"to", rise->to},
                        {"count", rise->count},
                        {"bound", rise->bound}};
  return json;
}

Json findings_json(const Experiment& experiment, const std::vector<GrowthFinding>& findings) {
  Json all = Json::array();
  for (const GrowthFinding& finding : findings) {
    const CallPath& path = experiment.call_paths[finding.call_path];
    all.push_back({{"callpath", path.name}});
    all.back().update(
        loop_json(experiment.parameters,
                  {finding.metric, location_of(path, finding.metric), finding.term, finding.rise}));
  }
  return all;
}

} // namespace

void write_verdicts_json(std::ostream& out, const ExperimentModels& models,
                         const std::vector<Verdict>& verdicts, bool is_strict) {
  const Experiment& experiment = models.experiment;
  const ExpressionWriter python(experiment.parameters, Notation::python);
  bool passed = true;
  Json checks = Json::array();
  for (const Verdict& verdict : verdicts) {
    passed = passed && !verdict.fails(is_strict);
    checks.push_back({{"line", verdict.expectation->line},
                      {"callpath", experiment.call_paths[verdict.call_path].name},
                      {"metric", verdict.metric},
                      {"expected", verdict.expectation->bound_text},
                      {"found", python(verdict.growth)},
                      {"exact", verdict.is_exact},
                      {"passed", !verdict.fails(is_strict)},
                      {"verdict", !verdict.excesses.empty()   ? "failed"
                                  : verdict.undecided.empty() ? "ok"
                                                              : "undecided"},
                      {"excesses", findings_json(experiment, verdict.excesses)},
                      {"undecided", findings_json(experiment, verdict.undecided)}});
  }
  out << json_text({{"passed", passed}, {"checks", checks}}, 1) << '\n';
}

void write_comparison_json(std::ostream& out, const Comparison& comparison,
                           const ComparedInputs& inputs, std::size_t top) {
  constexpr std::array presences{"both", "added", "removed"};
  Json changes = Json::array();
  for (const PathChange& change : comparison.changes)
    if (top == 0 || changes.size() < top) {
      Json loops = Json::array();
      for (const SteeperLoop& loop : change.steeper_loops)
        loops.push_back(loop_json(comparison.parameters, loop));
      changes.push_back({{"callpath", change.name},
                         {"presence", presences.at(static_cast<std::size_t>(change.presence))},
                         {"metrics", changes_json(comparison.parameters, change.metrics)},
                         {"steeper_loops", std::move(loops)}});
    }
  out << json_text(
             {{"parameters", comparison.parameters},
              {"at", point_json(comparison.parameters, comparison.at)},
              {"whole_program", changes_json(comparison.parameters, comparison.whole_program)},
              {"changes", changes},
              {"unchanged", comparison.unchanged},
              {"trust_before", trust_json(inputs[0].models, comparison.trusts[0])},
              {"trust_after", trust_json(inputs[1].models, comparison.trusts[1])}},
             1)
      << '\n';
}

void write_advice_json(std::ostream& out, const ExperimentModels& models,
                       const AdviceOptions& options, const Advice& advice,
                       const std::string& /*input*/) {
  const std::vector<std::string>& parameters = models.experiment.parameters;
  Json points = Json::array();
  for (const AdvisedPoint& point : advice.points)
    points.push_back({{"at", point_json(parameters, point.at)},
                      {"new_runs", point.new_runs},
                      {"repetitions", point.earlier_runs + point.new_runs},
                      {"core_hours", point.core_hours},
                      {"settles_counts", point.settles_counts}});
  out << json_text({{"at", point_json(parameters, options.target)},
                    {"budget", options.budget},
                    {"core_hours", advice.core_hours},
                    {"most_core_hours", advice.most_core_hours},
                    {"remaining_doubt", advice.remaining_doubt},
                    {"points", points},
                    {"trust", trust_json(models, trust_at(models, options.target))},
                    {"probe", advice.probe ? Json(advice.probe->probe) : Json()}},
                   1)
      << '\n';
}

} // namespace pm
