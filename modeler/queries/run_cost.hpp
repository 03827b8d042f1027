#pragma once

#include "pipeline/experiment_models.hpp"
#include "queries/run_size.hpp"

namespace pm {

/// What one run costs a rank.
struct RunCost {
  std::vector<Interval> paths; ///< For each call path.
  Interval total;
  /// The part of the total that no time stands behind: counts at the price of other call paths.
  Interval untimed;
};

/// The cost of a run at any point, as the seconds of a rank or as the work of the busiest.
class RunCosts {
public:
  enum class Unit : std::uint8_t { seconds, work };

  RunCosts(const ExperimentModels& models, const RunSizes& sizes, Unit unit);

  /// Whether anything has a model in this unit.
  [[nodiscard]] bool is_known() const;
  /// The time's metric; for work `blocks`, or else the cost if it is no time.
  [[nodiscard]] const std::string& metric() const { return metric_; }

  [[nodiscard]] RunCost operator()(const Point& at) const { return cost(at, nullptr); }
  /// The total at one point over that at another. The doubt that both share cancels, such as
  /// what a block costs with more data than any run had.
  [[nodiscard]] Interval ratio(const Point& over, const Point& under) const;
  /// Whether a count divides by a quotient that is 0 there and in no run, such as a rank's cells.
  [[nodiscard]] bool breaks_down(const Point& at) const;
  /// A call path's blocks in the mean over ranks; 0 without any.
  [[nodiscard]] double mean_blocks(std::size_t path, const Point& at) const;

private:
  [[nodiscard]] const MetricModel* model(std::size_t path, const std::string& metric) const;
  [[nodiscard]] RunCost cost(const Point& at, const Point* other) const;
  [[nodiscard]] Interval imbalance(std::size_t path, double ranks) const;
  [[nodiscard]] Interval counted_units(std::size_t path, Predictor& predictor) const;
  void price_untimed(const Point& at, RunCost& cost) const;

  const ExperimentModels& models_;
  const RunSizes& sizes_;
  Unit unit_;
  std::string metric_;
  bool has_timed_messages_ = false;
};

/// The product of two values that are not negative, with both at their bounds together.
Interval product_of(const Interval& a, const Interval& b);

} // namespace pm
