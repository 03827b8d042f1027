#include "core/expression_writer.hpp"
#include "core/metrics.hpp"
#include "core/simplify.hpp"
#include "queries/selection.hpp"
#include "report/forecast_notes.hpp"
#include "report/listing.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>
#include <utility>

namespace pm {
namespace {

constexpr std::size_t formula_width = 62;
constexpr std::size_t note_width = 82;
constexpr std::size_t most_terms = 6;
/// Fork, join and barriers get a row from this share of a region's time.
constexpr double notable_sync = 0.1;

std::string quality_text(const std::vector<std::string>& parameters, const MetricModel& model) {
  const std::string error = percent_text(model.quality.mean_error) + " error";
  if (model.is_assumed)
    return "assumed";
  if (model.exceeds_prior)
    return error + ", beyond the prior";
  if (!model.exactness)
    return model.basis == Basis::classic ? error + ", classic" : error;
  return exactness_text(parameters, model) +
         (model.exactness == Exactness::approximate ? ", " + error : "");
}

/// Leaves out the terms of a long sum that matter neither now nor far beyond the measurements.
Expression main_terms(const Expression& model, const Point& now) {

  Point far = now;
  for (double& value : far)
    value *= 64;
  const double total_now = model(now);
  const double total_far = model(far);
  std::vector<std::pair<double, Expression>> ranked;
  for (const Expression::Product& product : model.terms()) {
    const Expression term(product);
    ranked.emplace_back(std::fmax(std::abs(term(now) / total_now), std::abs(term(far) / total_far)),
                        term);
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  Expression main;
  for (std::size_t i = 0; i < most_terms; ++i)
    main += ranked[i].second;
  return main;
}

/// A loop that could have gone on, and never did, is not worth a name.
Expression without_single_iterations(const Expression& model) {
  if (!model.has(Expression::Kind::iterations))
    return model;
  return rewritten(model, [](const Expression::Atom& atom) {
    const bool is_single =
        atom.kind == Expression::Kind::iterations && (atom.arguments[0] - 1).is_zero();
    return is_single ? std::optional<Expression>(1) : std::nullopt;
  });
}

class ModelTable {
public:
  explicit ModelTable(const Listing& listing)
      : listing_(listing), models_(listing.models),
        write_(models_.experiment.parameters, Notation::readable) {
    table_.add({"Share", "Metric", "Model", "Fit"});
  }

  void add_call_path(std::size_t index, double share) {
    const CallPath& path = models_.experiment.call_paths[index];
    table_.add({});
    const bool has_cost =
        listing_.inclusive || models_.call_paths[index].find(models_.cost_metric) != nullptr;
    table_.add({has_cost ? percent_text(share) : "-", located_call_path(path)});
    std::vector<MetricModel> metrics = listing_.metrics_of(index);
    const double cost = models_.cost(index, models_.largest_point);
    const auto is_minor = [&](const MetricModel& model) {
      // Resident memory is the whole program's, and stands there.
      return (model.metric == metric::peak_rss && models_.call_paths.size() > 1) ||
             (model.metric == metric::sync_time &&
              model.fitted.model(models_.largest_point) < notable_sync * cost);
    };
    metrics.erase(std::remove_if(metrics.begin(), metrics.end(), is_minor), metrics.end());
    add_models(std::move(metrics), &path);
    for (const Diagnostic& diagnostic : models_.call_paths[index].diagnostics) {
      // These hold for much of an experiment at once, and are summed up under the table.
      if (diagnostic.kind == "disturbed_runs" || diagnostic.kind == "oversubscribed") {
        ++common_[diagnostic.kind];
        continue;
      }
      const char* label = "note";
      for (const std::string& line : wrap(diagnostic.message, note_width))
        table_.add({"", std::exchange(label, ""), line});
    }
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
      out << fmt::format("\n{} cheaper call paths are not shown; --top 0 shows all.\n",
                         listing_.left_out);
    if (const auto found = common_.find("oversubscribed"); found != common_.end())
      out << fmt::format("\n{} of these time models rest on runs with more ranks than cores, which "
                         "say little about\na real machine. The counts and priors hold anywhere.\n",
                         found->second);
    if (const auto found = common_.find("disturbed_runs"); found != common_.end())
      out << fmt::format("\nIn {} of these call paths some runs look disturbed and were weighted "
                         "down.\n",
                         found->second);
  }

private:
  void add_formula(const std::string& label, const std::string& text, const std::string& quality) {
    const std::vector<std::string> lines = wrap(text, formula_width, {" + ", " - "});
    table_.add({"", label, lines.front(), quality});
    for (std::size_t i = 1; i < lines.size(); ++i)
      table_.add({"", "", "  " + lines[i], ""});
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
  void add_models(std::vector<MetricModel> metrics, const CallPath* path) {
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
      shown(model).collect(Expression::Kind::iterations, iterations);
    write_.name_iterations(iterations);
    for (const MetricModel& model : metrics) {
      if (!model.prior.empty() && model.metric == models_.cost_metric)
        add_formula("prior", prior_text(model), "");
      const Expression formula = shown(model);
      add_formula(path != nullptr ? metric_label(*path, model.metric) : model.metric,
                  model.exactness == Exactness::no_formula
                      ? formula_text(write_, experiment, model)
                      : write_(formula) + (is_cut(model) ? " + ..." : ""),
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

  [[nodiscard]] Expression whole(const MetricModel& model) const {
    return with_costs_at(model.fitted.model, listing_.ranking_point());
  }

  [[nodiscard]] bool is_cut(const MetricModel& model) const {
    return (model.basis == Basis::sum || model.is_guessed) &&
           whole(model).terms().size() > most_terms;
  }

  [[nodiscard]] Expression shown(const MetricModel& model) const {
    return without_single_iterations(is_cut(model) ? main_terms(whole(model), models_.largest_point)
                                                   : whole(model));
  }

  const Listing& listing_;
  const ExperimentModels& models_;
  ExpressionWriter write_;
  TextTable table_{"rlll"};
  std::map<std::string, std::size_t> common_;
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
  out << fmt::format("{} configurations: {}\nCall paths by their {} {} at {}\n\n",
                     experiment.points.size(), fmt::join(ranges, ", "),
                     listing.inclusive ? "inclusive" : "exclusive", listing.models.cost_metric,
                     point_text(experiment.parameters, listing.ranking_point()));
}

bool has_doubts(const CallPathModels& path) {
  const std::set<std::string> doubts{"unexplained_time", "undetermined", "oversubscribed",
                                     "ambiguous_counts"};
  return std::any_of(path.diagnostics.begin(), path.diagnostics.end(),
                     [&](const Diagnostic& each) { return doubts.count(each.kind) > 0; });
}

void write_forecast(std::ostream& out, const Listing& listing, const Forecast& forecast) {
  const ExperimentModels& models = listing.models;
  const auto& parameters = models.experiment.parameters;
  const auto amount = [&](double value) { return amount_text(value, models.cost_metric); };
  const auto bounds = [&](const Interval& cost) {
    return amount(cost.low) + " to " + amount(cost.high);
  };
  out << fmt::format("\nAt {} the whole program's {} is {} (95% interval: {}).\n"
                     "Bottlenecks there, with their share now, at {}, and then:\n\n",
                     point_text(parameters, forecast.at), models.cost_metric,
                     amount(forecast.total.value), bounds(forecast.total),
                     point_text(parameters, models.largest_point));
  const std::set<std::size_t> listed(listing.call_paths.begin(), listing.call_paths.end());
  TextTable table("rrrll");
  table.add({"Now", "Then", "Predicted", "95% interval", "Call path"});
  bool any_doubts = false;
  for (const Bottleneck& entry : forecast.ranking) {
    if (listed.count(entry.call_path) == 0)
      continue;
    const CallPath& path = models.experiment.call_paths[entry.call_path];
    const bool is_doubted = has_doubts(models.call_paths[entry.call_path]);
    any_doubts = any_doubts || is_doubted;
    table.add({percent_text(entry.share_now), percent_text(entry.share_then),
               amount(entry.cost.value), bounds(entry.cost) + (is_doubted ? " ?" : ""),
               located_call_path(path)});
    if (entry.overtakes)
      table.add(
          {"", "", "", "",
           fmt::format("  overtakes {} at {}",
                       short_call_path(models.experiment.call_paths[forecast.dearest_now].region),
                       rough_point_text(parameters, *entry.overtakes))});
  }
  table.write(out);
  if (any_doubts)
    out << "\n? The notes above cast doubt on this prediction beyond its interval.\n";
  for (const Diagnostic& note : notes_of(models, forecast))
    out << fmt::format("\n{}\n", fmt::join(wrap(note.message, 100), "\n"));
}

} // namespace

void write_text(std::ostream& out, const Listing& listing) {
  const ExperimentModels& models = listing.models;
  const Point& at = listing.ranking_point();
  const Column own = costs_at(models, at, false);
  const Column shown = costs_at(models, at, listing.inclusive);
  const double total = std::accumulate(own.begin(), own.end(), 0.0);

  write_heading(out, listing);
  ModelTable table(listing);
  for (const std::size_t index : listing.call_paths)
    table.add_call_path(index, total != 0 ? shown[index] / total : 0);
  if (models.call_paths.size() > 1)
    table.add_whole_program();
  table.write(out);
  for (const Forecast& forecast : listing.forecasts)
    write_forecast(out, listing, forecast);
}

} // namespace pm
