#pragma once

#include "core/expression_writer.hpp"
#include "queries/prediction.hpp"

#include <iosfwd>

namespace pm {

/// The models that a user asked to see.
struct Listing {
  const ExperimentModels& models;
  std::vector<std::size_t> call_paths; ///< In the order to print them.
  std::size_t left_out = 0;            ///< Matching call paths beyond --top.
  std::vector<Forecast> forecasts;
  bool inclusive = false;
  bool with_counters = false; ///< Whether each `blocks:<id>` is listed too.

  /// The point at which call paths are ranked.
  [[nodiscard]] const Point& ranking_point() const {
    return forecasts.empty() ? models.largest_point : forecasts.front().at;
  }

  /// The models of one call path.
  [[nodiscard]] std::vector<MetricModel> metrics_of(std::size_t call_path) const;
};

/// Fills in the call paths that match `pattern`: the `top` dearest at each forecast's target, or
/// at the largest run without one. 0 keeps all.
void select_rows(Listing& listing, const std::string& pattern, std::size_t top);

const char* basis_name(Basis basis);
/// One of the four words that scripts know.
const char* exactness_name(Exactness exactness);
/// How far a count's formula can be trusted, for people.
std::string exactness_text(const std::vector<std::string>& parameters, const MetricModel& model);
/// The count's slope on log-log axes in each parameter.
std::vector<std::pair<std::string, double>> slopes_of(const Experiment& experiment,
                                                      const CountModel& count);
/// The formula, or for a count that has none its slopes.
std::string formula_text(const ExpressionWriter& write, const Experiment& experiment,
                         const MetricModel& model);

/// For people: call paths by cost with their counts, priors and times, then the forecasts.
void write_text(std::ostream& out, const Listing& listing);
/// docs/json-output.md describes the members.
void write_json(std::ostream& out, const Listing& listing);
void write_csv(std::ostream& out, const Listing& listing);
/// A module whose MODELS maps (call path, metric) to a function.
void write_python(std::ostream& out, const Listing& listing);
void write_latex(std::ostream& out, const Listing& listing);

/// What `--print` takes, as in Extra-P.
const std::vector<std::string>& plain_listing_names();
void write_plain(std::ostream& out, const Listing& listing, const std::string& name);

} // namespace pm
