#pragma once

#include "core/expression_writer.hpp"
#include "queries/prediction.hpp"

#include <iosfwd>

namespace pm {

struct ListingOptions {
  Grouping grouping;
  std::vector<Point> targets;
  std::string pattern; ///< Only the rows in whose name this regular expression finds a match.
  std::size_t top = 0; ///< Only the dearest at each target, or at the largest run; 0 is all.
  bool with_counters = false; ///< Whether each `blocks:<id>` is listed too.
  std::string input;          ///< As the user named it, for the commands that notes suggest.
};

/// The models that a user asked to see.
struct Listing {
  const ExperimentModels& models;
  ListingOptions options;
  std::vector<Group> groups;
  std::vector<std::size_t> rows;   ///< The groups to print, in order.
  std::size_t left_out = 0;        ///< Matching groups beyond the top.
  std::vector<Forecast> forecasts; ///< One for each target, over the groups.

  /// The point at which rows are ranked.
  [[nodiscard]] const Point& ranking_point() const {
    return options.targets.empty() ? models.largest_point : options.targets.front();
  }

  [[nodiscard]] std::vector<MetricModel> metrics_of(const Group& group) const {
    return models_of(models, group, options.with_counters && !options.grouping.inclusive);
  }

  /// One of the group's call paths that has the metric.
  [[nodiscard]] const CallPath& bearer_of(const Group& group, const std::string& metric) const;
};

/// Throws InputError when no row matches.
Listing make_listing(const ExperimentModels& models, ListingOptions options);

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

/// For people: the answer at each target, then the rows by cost with their counts, priors and
/// times.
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
