#include "core/expression_writer.hpp"
#include "core/metrics.hpp"
#include "queries/selection.hpp"
#include "report/answer_text.hpp"
#include "report/short_formula.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>

namespace pm {
namespace {

/// Fork, join and barriers get a row from this share of a region's time.
constexpr double notable_sync = 0.1;

std::string quality_text(const std::vector<std::string>& parameters, const MetricModel& model) {
  const std::string error = percent_text(model.quality.mean_error) + " error";
  if (model.is_assumed)
    return "assumed";
  if (model.exceeds_prior)
    return error + ", beyond the prior";
  if (!model.exactness)
    return model.basis == Basis::classic ? error + ", searched" : error;
  return exactness_text(parameters, model) +
         (model.exactness == Exactness::approximate ? ", " + error : "");
}

class ModelTable {
public:
  explicit ModelTable(const Listing& listing)
      : listing_(listing), models_(listing.models),
        write_(models_.experiment.parameters, Notation::readable) {
    table_.add({"Share", "Metric", "Model", "Fit"});
  }

  void add_group(const Group& group, const std::string& title, double share) {
    std::vector<MetricModel> metrics = listing_.metrics_of(group);
    const auto own_cost = std::find_if(metrics.begin(), metrics.end(), [&](const auto& model) {
      return model.metric == models_.cost_metric;
    });
    table_.add({});
    table_.add({own_cost != metrics.end() ? percent_text(share) : "-", title});
    const double cost =
        own_cost != metrics.end() ? own_cost->fitted.model(models_.largest_point) : 0;
    const auto is_minor = [&](const MetricModel& model) {
      // Resident memory is the whole program's, and stands there.
      return (model.metric == metric::peak_rss && models_.call_paths.size() > 1) ||
             (model.metric == metric::sync_time &&
              model.fitted.model(models_.largest_point) < notable_sync * cost);
    };
    metrics.erase(std::remove_if(metrics.begin(), metrics.end(), is_minor), metrics.end());
    add_models(std::move(metrics), &group);
    // Whoever picks a call path wants to know all about it.
    if (!listing_.options.pattern.empty() && listing_.options.grouping.by == GroupBy::call_path)
      for (const Diagnostic& diagnostic : models_.call_paths[group.call_paths[0]].diagnostics)
        table_.add({"", "note", diagnostic.message});
  }

  void add_whole_program() {
    std::vector<MetricModel> sums;
    for (const std::string& metric :
         std::set<std::string>{metric::blocks, metric::bytes, metric::heap_bytes, metric::peak_rss,
                               models_.cost_metric})
      if (auto sum = models_.inclusive(metric))
        sums.push_back(*std::move(sum));
    table_.add({});
    table_.add({"100%", "Whole program"});
    add_models(sums, nullptr);
  }

  void write(std::ostream& out) const {
    table_.write(out);
    if (listing_.left_out > 0)
      out << fmt::format("\n{} cheaper {} are not shown; --top 0 shows all.\n", listing_.left_out,
                         listing_.options.grouping.by == GroupBy::loop
                             ? "rows"
                             : row_name(listing_.options.grouping.by) + std::string("s"));
  }

private:
  void add_formula(const std::string& label, const std::string& text, const std::string& quality) {
    table_.add({"", label, text, quality});
  }

  [[nodiscard]] bool is_worth_a_row(const MetricModel& model) const {
    const NormalForm formula = model.fitted.model.normal_form();
    if (model.metric == metric::overlap_time)
      return false;
    if (model.metric == metric::communicator_size)
      return !models_.experiment.parameters.ranks() ||
             formula.ratio_to(NormalForm(
                 1, Monomial::of(*models_.experiment.parameters.ranks(), Factor::of(1)))) != 1;
    const bool is_once = model.metric == metric::visits && formula.ratio_to(NormalForm(1)) == 1;
    return model.metric == models_.cost_metric || !(is_once || formula.is_zero());
  }

  /// Counts first, since the prior follows from them and the time from the prior.
  void add_models(std::vector<MetricModel> metrics, const Group* group) {
    const auto order = [&](const MetricModel& model) {
      return std::tuple(model.metric == models_.cost_metric, !model.exactness,
                        model.metric != metric::visits);
    };
    std::stable_sort(metrics.begin(), metrics.end(),
                     [&](const auto& a, const auto& b) { return order(a) < order(b); });
    if (metrics.size() > 1)
      metrics.erase(
          std::remove_if(metrics.begin(), metrics.end(),
                         [&](const MetricModel& model) { return !is_worth_a_row(model); }),
          metrics.end());
    const Experiment& experiment = models_.experiment;
    std::vector<Expression> iterations;
    for (const MetricModel& model : metrics)
      shown(model).terms.collect(Expression::Kind::iterations, iterations);
    write_.name_iterations(iterations);
    for (const MetricModel& model : metrics) {
      if (!model.prior.empty() && model.metric == models_.cost_metric)
        add_formula("prior", prior_text(model), "");
      const ShortFormula formula = shown(model);
      add_formula(group != nullptr
                      ? metric_label(listing_.bearer_of(*group, model.metric), model.metric)
                      : model.metric,
                  model.exactness == Exactness::no_formula ? formula_text(write_, experiment, model)
                                                           : write_(formula.terms) + formula.ending,
                  quality_text(experiment.parameters, model));
    }
    for (const Expression& factor : iterations)
      add_formula("", write_(factor) + " = " + write_(factor.as_atom()->arguments[0]),
                  "loop at " + short_location(factor.as_atom()->name));
  }

  [[nodiscard]] std::string prior_text(const MetricModel& model) const {
    std::vector<Expression> parts;
    for (const Expression& part : model.prior)
      if (Expression plain = without_single_iterations(part);
          std::none_of(parts.begin(), parts.end(),
                       [&](const Expression& other) { return plain.ratio_to(other).has_value(); }))
        parts.push_back(std::move(plain));
    return write_.prior(parts);
  }

  [[nodiscard]] ShortFormula shown(const MetricModel& model) const {
    return {models_, model, listing_.ranking_point()};
  }

  const Listing& listing_;
  const ExperimentModels& models_;
  ExpressionWriter write_;
  TextTable table_{"rlfl"};
};

void write_heading(std::ostream& out, const Listing& listing) {
  const Experiment& experiment = listing.models.experiment;
  const Range range = Range::of(experiment.points);
  std::vector<std::string> ranges;
  for (std::size_t i = 0; i < experiment.parameters.size(); ++i)
    ranges.push_back(
        fmt::format("{} = {} to {}", experiment.parameters[i], range.low[i], range.high[i]));
  for (const auto& [name, value] : listing.models.experiment.parameters.fixed())
    ranges.push_back(fmt::format("{} = {} throughout", name, value));
  const Grouping grouping = listing.options.grouping;
  write_paragraphs(
      out, {fmt::format("{} configurations: {}", experiment.points.size(), fmt::join(ranges, ", ")),
            fmt::format("Formulas by {}, ranked by {} {} at {}", row_name(grouping.by),
                        grouping.inclusive ? "inclusive" : "exclusive", listing.models.cost_metric,
                        point_text(experiment.parameters, listing.ranking_point()))});
}

} // namespace

void write_text(std::ostream& out, const Listing& listing) {
  const ExperimentModels& models = listing.models;
  const NumberedNotes notes(listing);
  for (const Forecast& forecast : listing.forecasts)
    write_answer(out << (&forecast == listing.forecasts.data() ? "" : "\n"), listing, forecast,
                 notes);
  if (!listing.forecasts.empty()) {
    notes.write(out);
    out << '\n';
  }

  const Point& at = listing.ranking_point();
  const Column own = costs_at(models, at, false);
  const double total = std::accumulate(own.begin(), own.end(), 0.0);
  write_heading(out, listing);
  ModelTable table(listing);
  for (const std::size_t row : listing.rows) {
    const Group& group = listing.groups[row];
    table.add_group(group, notes.title_of(group),
                    total != 0 ? cost_at(models, group, at) / total : 0);
  }
  if (models.call_paths.size() > 1 || listing.groups.size() > 1)
    table.add_whole_program();
  table.write(out << '\n');
  if (listing.forecasts.empty())
    notes.write(out);
}

} // namespace pm
