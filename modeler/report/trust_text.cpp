#include "report/trust_text.hpp"

#include "core/expression_writer.hpp"
#include "core/metrics.hpp"
#include "queries/labels.hpp"
#include "report/forecast_notes.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pm {
namespace {

std::string answer_text(const ExperimentModels& models, const Trust& trust) {
  const std::string target = point_text(models.experiment.parameters, trust.at);
  const std::string& metric = models.cost_metric;
  const std::string value = amount_text(trust.total.value, metric);
  const std::string bounds = bounds_text(trust.total, amounts_of(metric));
  if (trust.cannot_tell())
    return cannot_tell_text(fmt::format("the whole program's {} at {}", metric, target), bounds);
  return fmt::format("At {} the whole program's {} {} {} (95% interval: {}).", target, metric,
                     metric == metric::blocks ? "are" : "is", value, bounds);
}

std::string remedy_text(const ExperimentModels& models, const Trust& trust,
                        const std::string& input) {
  const Experiment& experiment = models.experiment;
  std::string text;
  if (!trust.run)
    text = "A probe should settle it.";
  else if (trust.horizon)
    text = settling_text(experiment.parameters, *trust.run, trust.steps);
  else
    text = fmt::format("The runs leave it open even within their range. A run at {} would help "
                       "most; 'pm-model advise' plans several.",
                       point_text(experiment.parameters, *trust.run));
  if (trust.is_oversubscribed)
    text += " It needs a core for each rank.";
  return trust.run ? text : text + " Run:\n  " + probe_command(models, *trust.probe, input);
}

std::string guess_text(const ExperimentModels& models, const Trust& trust) {
  const Experiment& experiment = models.experiment;
  std::string text =
      fmt::format("The best guess is {}.", amount_text(trust.total.value, models.cost_metric));
  if (trust.horizon)
    text += fmt::format(" Today's runs tell as far as {}.",
                        rough_point_text(experiment, *trust.horizon));
  if (experiment.call_paths.size() > 1)
    text += fmt::format(" The widest interval is that of {}.",
                        located_call_path(experiment, *trust.widest));
  return text;
}

std::string distance_text(const Experiment& experiment, const Trust& trust) {
  if (trust.outside.empty())
    return "The target lies within the range of the runs.";
  std::vector<std::string> distances;
  for (const Trust::Outside& each : trust.outside) {
    const std::string& name = experiment.parameters[each.parameter];
    const bool is_above = trust.at[each.parameter] > each.nearest;
    const std::string factor = each.factor >= 100 && each.factor < 1e6
                                   ? fmt::format("{:.0f}", each.factor)
                                   : fmt::format("{:.3g}", each.factor);
    const std::string relation = !std::isfinite(each.factor) ? (is_above ? "above" : "below")
                                 : is_above                  ? factor + " times"
                                                             : "1/" + factor + " of";
    distances.push_back(fmt::format("{} is {} the {} measured ({})", name, relation,
                                    is_above ? "largest" : "smallest", each.nearest));
  }
  return fmt::format("The target lies {}outside the runs: {}.{}", trust.is_far() ? "far " : "",
                     fmt::join(distances, ", and "),
                     trust.is_far() ? " No interval allows for what first shows at that scale."
                                    : "");
}

} // namespace

std::string cannot_tell_text(const std::string& what, const std::string& bounds) {
  return fmt::format("Cannot tell {}: the 95% interval is {}.", what, bounds);
}

std::string settling_text(const std::vector<std::string>& parameters, const Point& run,
                          const std::vector<Point>& steps) {
  std::string way;
  for (std::size_t i = 0; i < steps.size(); ++i)
    way += (i == 0 ? "" : i + 1 < steps.size() ? ", " : " and ") + point_text(parameters, steps[i]);
  return fmt::format("A run at {} should settle it{}.", point_text(parameters, run),
                     steps.empty() ? ""
                                   : fmt::format(", with {} at {} on the way",
                                                 steps.size() > 1 ? "runs" : "one", way));
}

std::vector<std::string> trust_text(const ExperimentModels& models, const Trust& trust,
                                    const std::string& input) {
  std::vector<std::string> paragraphs{answer_text(models, trust)};
  if (trust.cannot_tell())
    paragraphs.insert(paragraphs.end(),
                      {remedy_text(models, trust, input), guess_text(models, trust)});
  paragraphs.push_back(distance_text(models.experiment, trust));
  for (std::string& caveat : caveats_text(models, trust))
    paragraphs.push_back(std::move(caveat));
  return paragraphs;
}

std::vector<std::string> caveats_text(const ExperimentModels& models, const Trust& trust) {
  std::vector<std::string> paragraphs;
  if (trust.is_oversubscribed)
    paragraphs.emplace_back("Most of this rests on times of runs with more ranks than cores, which "
                            "say little about a real machine.");
  if (models.cost_metric == metric::blocks && models.summands(metric::time).empty())
    paragraphs.emplace_back(
        "The runs have no times, so this counts basic blocks. Time a few small runs for seconds.");
  return paragraphs;
}

} // namespace pm
