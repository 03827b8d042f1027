#pragma once

#include "classic/classic.hpp"
#include "counts/choice.hpp"
#include "time/cost_curve.hpp"
#include "time/cost_share.hpp"
#include "time/footprint.hpp"

namespace pm {

/// Where a model's terms come from.
enum class Basis : std::uint8_t {
  counts,  ///< The metric is a count, and this is its formula.
  prior,   ///< The call path's counts.
  classic, ///< A search on the metric's own values.
  sum      ///< Other models, added up.
};

/// How closely a model follows the median of each point's repetitions.
struct Quality {
  std::size_t points = 0;
  double mean_error = 0; ///< Relative.
  double largest_error = 0;
};

struct MetricModel {
  std::string metric;
  Basis basis = Basis::classic;
  FittedModel fitted;
  /// The leading terms, each with the coefficient 1. Under a prior they come from the counts.
  NormalForm growth;
  std::optional<Exactness> exactness; ///< For a count.
  std::vector<Expression> prior;
  std::optional<double> noise; ///< Relative standard deviation of a run; not for a count.
  double variation = 0;        ///< Of a count between repetitions.
  bool is_guessed = false;     ///< Its growth comes from a search, not from exact counts.
  bool is_unsteady = false;    ///< A count that follows timing, as polling does.
  bool exceeds_prior = false;  ///< The times forced terms or regimes that the prior lacks.
  bool is_assumed = false;     ///< The user set the trips of a loop in it.
  Quality quality;
  /// For one count: its values, and the formulas that were in the running.
  std::shared_ptr<const CountModel> count;
  std::vector<CostShare> shares;          ///< For a time under a prior.
  std::optional<Sensitivity> sensitivity; ///< For a time whose costs follow the footprint.
};

/// Something that the user should know before trusting a call path's models.
struct Diagnostic {
  std::string kind;    ///< A stable word for scripts; docs/modeling.md lists them.
  std::string message; ///< A sentence for people.
};

/// What a probe did to a call path's time.
struct Probing {
  Point at;
  double factor = 1;                  ///< On the time that the runs alone give there.
  std::vector<std::string> unreached; ///< The places of the dear loops that it could not price.
};

struct CallPathModels {
  std::vector<MetricModel> metrics; ///< One with too few points is left out.
  std::vector<Diagnostic> diagnostics;
  /// False for a call path that stops running as a parameter grows; sums leave it out.
  bool persists = true;
  std::vector<Probing> probings;

  [[nodiscard]] const MetricModel* find(const std::string& metric) const;
  /// What each counter adds to a time by its prior.
  [[nodiscard]] std::map<std::string, double> seconds_by_counter(const MetricModel& time,
                                                                 const Point& at) const;
};

/// An experiment and all its models.
struct ExperimentModels {
  /// The parameters that never vary are fixed. Its warnings include the modeler's.
  Experiment experiment;

  /// The metric that call paths are ranked by: time, or what stands in for it.
  std::string cost_metric;
  std::vector<CallPathModels> call_paths; ///< As in the experiment.
  /// The largest measured value of each parameter: "now", as against a prediction.
  Point largest_point;
  std::optional<MetricModel> heap; ///< The whole program's.
  std::optional<Footprint> footprint;
  std::pair<double, double> timed_sizes; ///< The range of the footprint's size in the timed runs.
  std::vector<Point> probed_points;

  /// The exclusive models of a metric that add up to a call path's inclusive one, or, without a
  /// call path, to the whole program's.
  [[nodiscard]] std::vector<const MetricModel*>
  summands(const std::string& metric, std::optional<std::size_t> root = std::nullopt) const;

  /// Their sum, if there are any.
  [[nodiscard]] std::optional<MetricModel>
  inclusive(const std::string& metric, std::optional<std::size_t> root = std::nullopt) const;

  /// The sums of every metric. Those that make no sense summed, such as visits, stay a call
  /// path's own.
  [[nodiscard]] std::vector<MetricModel> all_inclusive(std::optional<std::size_t> root) const;

  /// The end of the call paths under `root`, which follow it directly.
  [[nodiscard]] std::size_t subtree_end(std::size_t root) const;

  /// A call path's exclusive cost; 0 if it has no model or no longer runs.
  [[nodiscard]] double cost(std::size_t call_path, const Point& at) const;
};

/// The medians of a metric over a range of call paths, added up at each point.
Observations summed_medians(const Experiment& experiment, const std::string& metric,
                            std::size_t begin, std::size_t end);

Quality quality_of(const Expression& model, const std::vector<Point>& points,
                   const Observations& observations);

} // namespace pm
