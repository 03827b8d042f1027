#include "core/expression_writer.hpp"
#include "core/pieces.hpp"
#include "report/forecast_notes.hpp"
#include "report/json_values.hpp"
#include "report/listing.hpp"
#include "report/trust_text.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <ostream>

namespace pm {
namespace {

constexpr std::size_t most_members = 24;

class JsonWriter {
public:
  explicit JsonWriter(const Listing& listing)
      : listing_(listing), experiment_(listing.models.experiment),
        python_(experiment_.parameters, Notation::python),
        whole_(experiment_.parameters, Notation::whole) {}

  [[nodiscard]] Json header() const {
    Json json;
    json["parameters"] = experiment_.parameters;
    json["variables"] = python_.variables();
    json["fixed_parameters"] = Json::object();
    for (const auto& [name, value] : listing_.models.experiment.parameters.fixed())
      json["fixed_parameters"][name] = value;
    json["cost_metric"] = listing_.models.cost_metric;
    json["largest_point"] = point_json(experiment_.parameters, listing_.models.largest_point);
    json["by"] = name_of(listing_.options.grouping.by);
    json["inclusive"] = listing_.options.grouping.inclusive;
    json["warnings"] = experiment_.warnings;
    return json;
  }

  /// The entries of one row, a line each.
  [[nodiscard]] std::string entries(const Group& group) const {
    const Grouping grouping = listing_.options.grouping;
    std::string lines;
    for (const MetricModel& metric : listing_.metrics_of(group)) {
      Json json = Json::object();
      // The keys are const, so growing would copy every member.
      json.get_ref<Json::object_t&>().reserve(most_members);
      json["callpath"] = group.name;
      add_model(metric, json);
      if (!group.location.empty())
        json["location"] = group.location;
      const CallPath& path = listing_.bearer_of(group, metric.metric);
      if (const auto counter = path.counters.find(metric.metric);
          counter != path.counters.end() && !counter->second.location.empty())
        json["counter_location"] = counter->second.location;
      if (metric.metric == metric::time && grouping.by == GroupBy::call_path && !grouping.inclusive)
        for (const Probing& probing : listing_.models.call_paths[group.call_paths[0]].probings)
          json["probes"].push_back({{"at", point_json(experiment_.parameters, probing.at)},
                                    {"factor", probing.factor},
                                    {"unreached", probing.unreached}});
      if (metric.metric == listing_.models.cost_metric)
        add_members(group, json);
      lines += (lines.empty() ? "" : ",\n  ") + json_text(json);
    }
    return lines;
  }

  [[nodiscard]] Json whole_program() const {
    Json sums = Json::array();
    for (const MetricModel& sum : listing_.models.all_inclusive(std::nullopt))
      add_model(sum, sums.emplace_back());
    return sums;
  }

  /// Rows without a model of the cost metric, whose diagnostics would else be lost.
  [[nodiscard]] Json unmodelled() const {
    const auto has_cost = [&](std::size_t index) {
      return listing_.models.call_paths[index].find(listing_.models.cost_metric) != nullptr;
    };
    Json paths = Json::array();
    for (const std::size_t row : listing_.rows)
      if (const Group& group = listing_.groups[row];
          std::none_of(group.call_paths.begin(), group.call_paths.end(), has_cost))
        add_members(group, paths.emplace_back(Json{{"callpath", group.name}}));
    return paths;
  }

  [[nodiscard]] Json forecasts() const {
    const std::set<std::size_t> listed(listing_.rows.begin(), listing_.rows.end());
    Json all = Json::array();
    for (const Forecast& forecast : listing_.forecasts) {
      Json& json = all.emplace_back(prediction(forecast.at, forecast.total));
      json["trust"] = trust_json(listing_.models, forecast);
      json["summary"] = trust_text(listing_.models, forecast, listing_.options.input);
      json["bottlenecks"] = Json::array();
      for (const Bottleneck& entry : forecast.ranking)
        if (listed.count(entry.group) > 0)
          json["bottlenecks"].push_back(bottleneck(entry));
      json["diagnostics"] =
          diagnostics(notes_of(listing_.models, forecast, listing_.options.input));
      if (forecast.memory)
        json["memory"] = memory(*forecast.memory);
      if (forecast.probe)
        json["probe"] = forecast.probe->probe;
    }
    return all;
  }

private:
  [[nodiscard]] Json prediction(const Point& at, const Interval& interval) const {
    Json json;
    json["at"] = point_json(experiment_.parameters, at);
    add_interval(interval, json);
    return json;
  }

  static void add_interval(const Interval& interval, Json& json) {
    json["value"] = interval.value;
    json["low"] = interval.low;
    json["high"] = interval.high;
  }

  [[nodiscard]] Json bottleneck(const Bottleneck& entry) const {
    const Group& group = listing_.groups[entry.group];
    Json json;
    json["callpath"] = group.name;
    json["label"] = group.label;
    if (!group.location.empty())
      json["location"] = group.location;
    add_interval(entry.cost, json);
    json["share_now"] = entry.share_now;
    json["share"] = entry.share_then;
    if (entry.overtakes)
      json["overtakes_at"] = point_json(experiment_.parameters, *entry.overtakes);
    return json;
  }

  [[nodiscard]] Json memory(const MemoryForecast& forecast) const {
    constexpr std::array answers{"unknown", "yes", "perhaps", "no"};
    Json json;
    if (forecast.heap)
      add_interval(*forecast.heap, json[metric::heap_bytes]);
    if (forecast.resident)
      add_interval(*forecast.resident, json[metric::peak_rss]);
    json["fits"] = answers.at(static_cast<std::size_t>(forecast.fit));
    if (forecast.fit != MemoryForecast::Fit::unknown) {
      json["node_bytes"] = forecast.node_bytes;
      json["ranks_a_node"] = forecast.ranks_a_node;
    }
    if (forecast.fastest)
      json["grows_most"] = experiment_.call_paths[*forecast.fastest].name;
    return json;
  }

  [[nodiscard]] static Json diagnostics(const std::vector<Diagnostic>& notes) {
    Json all = Json::array();
    for (const Diagnostic& diagnostic : notes)
      all.push_back({{"kind", diagnostic.kind}, {"message", diagnostic.message}});
    return all;
  }

  /// A function or a loop lists its call paths, and each diagnostic says which one it is about.
  void add_members(const Group& group, Json& json) const {
    const bool is_sum = listing_.options.grouping.by != GroupBy::call_path;
    json["diagnostics"] = Json::array();
    for (const std::size_t index : group.call_paths) {
      const std::string& name = experiment_.call_paths[index].name;
      for (Json& note : diagnostics(listing_.models.call_paths[index].diagnostics)) {
        if (is_sum)
          note["callpath"] = name;
        json["diagnostics"].push_back(std::move(note));
      }
      if (is_sum)
        json["callpaths"].push_back(name);
    }
  }

  void add_formula(const MetricModel& fit, Json& json) const {
    const Expression& model = fit.fitted.model;
    const NormalForm formula = model.normal_form();
    json["expression"] = python_(model);
    json["formula"] = whole_(model);
    json["constant"] = formula.constant();
    Json terms = Json::array();
    for (const Term& term : formula.terms())
      if (!term.shape.is_constant()) {
        Json& entry = terms.emplace_back();
        entry["coefficient"] = term.coefficient;
        entry["factors"] = shape_json(experiment_.parameters, term.shape);
      }
    json["terms"] = std::move(terms);
    std::vector<Piece> pieces = pieces_of(model);
    if (pieces.empty() && (fit.exceeds_prior || fit.basis == Basis::classic))
      pieces = steps_of(model);
    for (const Piece& piece : pieces) {
      Json& entry = json["pieces"].emplace_back();
      entry["scale"] = python_(piece.scale);
      entry["argument"] = python_(piece.argument);
      entry["cap"] = piece.is_capped() ? Json(piece.cap) : Json();
    }
    std::vector<Expression> factors;
    model.collect(Expression::Kind::iterations, factors);
    for (const Expression& factor : factors)
      json["iterations"].push_back(
          {{"location", factor.as_atom()->name}, {"formula", whole_(factor)}});
  }

  void add_caveats(const MetricModel& model, Json& json) const {
    if (model.exactness == Exactness::conditional)
      json["exact_given_iterations"] = true;
    if (!model.count)
      return;
    if (const auto& from = model.count->exact_from; from && model.exactness == Exactness::partial)
      json["exact_from"][experiment_.parameters[from->parameter]] = from->value;
    if (model.exactness == Exactness::no_formula)
      for (const auto& [parameter, slope] : slopes_of(experiment_, *model.count))
        json["slopes"][parameter] = slope;
  }

  void add_model(const MetricModel& model, Json& json) const {
    json["metric"] = model.metric;
    json["method"] = basis_name(model.basis);
    add_formula(model, json);
    json["growth"] = shape_json(experiment_.parameters, model.growth.growth());
    json["leading_terms"] = terms_json(experiment_.parameters, model.growth);
    if (!model.prior.empty())
      json["prior"] = python_.prior(model.prior);
    if (model.exceeds_prior)
      json["measured_growth"] =
          shape_json(experiment_.parameters, model.fitted.model.normal_form().growth());
    if (model.exactness) {
      json["exact"] = is_exact(*model.exactness);
      json["exactness"] = exactness_name(*model.exactness);
      json["variation"] = model.variation;
      add_caveats(model, json);
    }
    if (model.is_assumed)
      json["assumed"] = true;
    if (model.noise)
      json["noise"] = *model.noise;
    json["points"] = model.quality.points;
    json["mean_error"] = model.quality.mean_error;
    json["largest_error"] = model.quality.largest_error;
    Json predictions = Json::array();
    for (const Forecast& forecast : listing_.forecasts)
      predictions.push_back(prediction(forecast.at, predict(listing_.models, model, forecast.at)));
    json["predictions"] = std::move(predictions);
  }

  const Listing& listing_;
  const Experiment& experiment_;
  ExpressionWriter python_;
  ExpressionWriter whole_;
};

} // namespace

void write_json(std::ostream& out, const Listing& listing) {
  const JsonWriter writer(listing);
  std::vector<std::string> entries(listing.rows.size());
  tbb::parallel_for(std::size_t{0}, entries.size(), [&](std::size_t i) {
    entries[i] = writer.entries(listing.groups[listing.rows[i]]);
  });

  out << '{';
  const Json header = writer.header();
  for (const auto& member : header.items())
    out << '"' << member.key() << "\": " << json_text(member.value()) << ",\n ";
  out << "\"models\": [";
  const char* separator = "\n  ";
  for (const std::string& entry : entries)
    if (!entry.empty())
      out << std::exchange(separator, ",\n  ") << entry;
  out << "],\n \"whole_program\": " << json_text(writer.whole_program())
      << ",\n \"unmodelled\": " << json_text(writer.unmodelled())
      << ",\n \"forecasts\": " << json_text(writer.forecasts()) << "}\n";
}

} // namespace pm
