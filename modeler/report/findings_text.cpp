#include "core/expression_writer.hpp"
#include "report/findings.hpp"
#include "report/forecast_notes.hpp"
#include "report/prefixed_text.hpp"
#include "report/text_layout.hpp"
#include "report/trust_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

namespace pm {
namespace {

void add_changes(TextTable& table, const ExpressionWriter& write,
                 const std::vector<MetricChange>& changes, PathChange::Presence presence,
                 const std::string& cost_metric) {
  const bool is_both = presence == PathChange::Presence::both;
  for (const MetricChange& change : changes) {
    if (change.metric != cost_metric && !change.changes_cost() && !change.changes_growth())
      continue;
    std::string growth = write(presence == PathChange::Presence::removed ? change.growth_before
                                                                         : change.growth_after);
    if (is_both && change.changes_growth())
      growth = write(change.growth_before) + " -> " + growth + (change.is_guessed ? " ?" : "");
    std::string ratio;
    if (is_both && !change.changes_cost())
      ratio = is_too_wide(change.before) || is_too_wide(change.after) ? "cannot tell"
                                                                      : "no clear change";
    else if (is_both && change.before.value > 0)
      ratio = fmt::format("x {:.3g}", change.after.value / change.before.value);
    table.add({"", change.metric, growth, amount_text(change.before.value, change.metric),
               amount_text(change.after.value, change.metric), ratio});
  }
}

std::string fold_text(double factor) {
  return factor >= 100 && factor < 1e6 ? fmt::format("{:.0f}", factor)
                                       : fmt::format("{:.3g}", factor);
}

std::string rise_text(const std::vector<std::string>& parameters, const Rise& rise,
                      const char* bound) {
  return fmt::format("  it grows {}-fold from {} = {} to {}, and {} {}-fold", fold_text(rise.count),
                     parameters[rise.parameter], rise.from, rise.to, bound, fold_text(rise.bound));
}

void add_findings(TextTable& table, const Experiment& experiment,
                  const std::vector<GrowthFinding>& findings, const char* verb) {
  constexpr std::size_t most_shown = 5;
  const ExpressionWriter write(experiment.parameters, Notation::readable);
  for (std::size_t i = 0; i < std::min(findings.size(), most_shown); ++i) {
    const GrowthFinding& finding = findings[i];
    const CallPath& path = experiment.call_paths[finding.call_path];
    table.add(
        {"", fmt::format("{} {} in {}",
                         finding.is_predicted ? write(finding.term) : "faster growth", verb,
                         metric::is_counter(finding.metric) ? short_call_path(path.name) + ", " +
                                                                  metric_label(path, finding.metric)
                                                            : located_call_path(path))});
    if (finding.rise)
      table.add({"", rise_text(experiment.parameters, *finding.rise, "the bound")});
  }
  if (findings.size() > most_shown)
    table.add(
        {"", fmt::format("and {} more; --format json lists all", findings.size() - most_shown)});
}

/// A name that TOML takes as a key.
std::string toml_key(const std::string& name) {
  if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") ==
      std::string::npos)
    return name;
  std::string quoted = "\"";
  for (const char c : name)
    quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return quoted + '"';
}

} // namespace

void write_verdicts_text(std::ostream& out, const ExperimentModels& models,
                         const std::vector<Verdict>& verdicts, bool is_strict) {
  const ExpressionWriter write(models.experiment.parameters, Notation::readable);
  TextTable table("lllll");
  table.add({"", "Metric", "Expected", "Found", "Call path"});
  std::size_t failed = 0;
  std::size_t undecided = 0;
  for (const Verdict& verdict : verdicts) {
    failed += verdict.excesses.empty() ? 0 : 1;
    const bool is_undecided = verdict.excesses.empty() && !verdict.undecided.empty();
    undecided += is_undecided ? 1 : 0;
    table.add({is_undecided               ? "undecided"
               : verdict.excesses.empty() ? "ok"
                                          : "FAILED",
               verdict.metric, "O(" + verdict.expectation->bound_text + ")",
               write(verdict.growth) + (verdict.is_exact ? "" : " (approximate)"),
               short_call_path(models.experiment.call_paths[verdict.call_path].name)});
    add_findings(table, models.experiment, is_undecided ? verdict.undecided : verdict.excesses,
                 is_undecided ? "may arise" : "arises");
  }
  table.write(out);
  out << fmt::format("\n{} of {} checks {}.\n", failed > 0 ? failed : verdicts.size() - undecided,
                     verdicts.size(), failed > 0 ? "failed" : "passed");
  if (undecided > 0)
    out << fmt::format(
        "{} undecided, which {}. More and larger values of the parameters would tell.\n", undecided,
        is_strict ? "fails under --strict" : "fails only with --strict");
}

void write_comparison_text(std::ostream& out, const Comparison& comparison,
                           const ComparedInputs& inputs, std::size_t top) {
  for (std::size_t i = 0; i < inputs.size(); ++i)
    if (const Trust& trust = comparison.trusts.at(i); trust.cannot_tell()) {
      const auto& [models, name] = inputs.at(i);
      const std::vector<std::string> text = trust_text(models, trust, name);
      write_paragraphs(out, {fmt::format("{} That is in {}.", text.at(0), name), text.at(1)});
      out << '\n';
    }
  const ExpressionWriter write(comparison.parameters, Notation::readable);
  out << fmt::format("Changes in growth, and in cost at {}\n\n",
                     point_text(comparison.parameters, comparison.at));
  TextTable table("lllrrl");
  table.add({"", "Metric", "Growth", "Before", "After", "Change"});
  table.add({});
  table.add({"Whole program"});
  add_changes(table, write, comparison.whole_program, PathChange::Presence::both,
              comparison.cost_metric);
  const std::size_t shown =
      top == 0 ? comparison.changes.size() : std::min(top, comparison.changes.size());
  bool any_guess = false;
  for (std::size_t i = 0; i < shown; ++i) {
    const PathChange& change = comparison.changes[i];
    constexpr std::array remarks{"", "  (new)", "  (gone)"};
    table.add({});
    table.add(
        {short_call_path(change.name) + remarks.at(static_cast<std::size_t>(change.presence))});
    add_changes(table, write, change.metrics, change.presence, comparison.cost_metric);
    for (const SteeperLoop& loop : change.steeper_loops) {
      table.add(
          {"", fmt::format("{} is new, in the loop at {}", write(loop.term),
                           loop.location.empty() ? loop.metric : short_location(loop.location))});
      if (loop.rise)
        table.add({"", rise_text(comparison.parameters, *loop.rise, "the old terms")});
    }
    for (const MetricChange& metric : change.metrics)
      any_guess = any_guess || (metric.is_guessed && metric.changes_growth());
  }
  table.write(out);
  out << fmt::format("\n{} call paths changed and {} did not.{}\n", comparison.changes.size(),
                     comparison.unchanged,
                     shown < comparison.changes.size() ? " --top 0 shows all." : "");
  if (any_guess)
    out << "? That growth was searched, not counted, and may differ by chance.\n";
}

void write_advice_plan(std::ostream& out, const ExperimentModels& models,
                       const AdviceOptions& options, const Advice& advice,
                       const std::string& input) {
  const std::vector<std::string>& parameters = models.experiment.parameters;
  if (const Trust trust = trust_at(models, options.target); trust.cannot_tell()) {
    const std::vector<std::string> text = trust_text(models, trust, input);
    write_prefixed(out, "# ", text.at(0) + " " + text.at(1));
  }
  if (!advice.points.empty())
    out << fmt::format(
        "# {:.3g} core hours (at most {:.3g}) of {:.3g}, expected to leave {} of the "
        "doubt at {}.\n",
        advice.core_hours, advice.most_core_hours, options.budget,
        percent_text(advice.remaining_doubt), point_text(parameters, options.target));
  else if (advice.cheapest_run > options.budget)
    out << fmt::format("# The cheapest run takes {:.3g} core hours, more than the budget.\n",
                       advice.cheapest_run);
  else
    out << "# No run that is sure to fit the budget would narrow the prediction noticeably.\n";
  if (!advice.knows_ranks)
    out << "# The input does not tell the ranks, so a run is priced as one rank.\n";
  if (options.more_values.empty())
    out << "# Only measured values were considered. Others, larger or smaller, often tell more "
           "for\n"
           "# their cost: name those that the program accepts with --allow.\n";
  if (advice.probe)
    write_prefixed(out, "# ",
                   footprint_text(*advice.probe) +
                       " No small run can tell; a probe of a few seconds can:\n  " +
                       probe_command(models, *advice.probe, input));
  out << "version = 1\n" << (advice.points.empty() ? "points = []\n" : "");
  for (const AdvisedPoint& point : advice.points) {
    out << fmt::format("\n[[points]] # {} more run(s), {:.3g} core hours; {}\n", point.new_runs,
                       point.core_hours,
                       point.settles_counts ? "settles counts" : "narrows the interval");
    for (std::size_t i = 0; i < parameters.size(); ++i)
      out << fmt::format("{} = {}\n", toml_key(parameters[i]), point.at[i]);
    for (const auto& [name, value] : models.experiment.parameters.fixed())
      if (options.names_fixed_parameters)
        out << fmt::format("{} = {}\n", toml_key(name), value);
    out << "repetitions = " << point.earlier_runs + point.new_runs << '\n';
  }
}

} // namespace pm
