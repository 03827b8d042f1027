#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// From best to worst.
enum class Judgement : std::uint8_t { within, undecided, exceeds };

/// How a count and a bound grow along one line of the runs.
struct Rise {
  std::size_t parameter = 0;
  double from = 0;
  double to = 0;
  double count = 1; ///< The factors by which they grow.
  double bound = 1;
};

/// One count held against a bound.
struct GrowthFinding {
  std::size_t call_path = 0;
  std::string metric; ///< A loop's counter, where the count has those.
  Judgement judgement = Judgement::within;
  Monomial term;            ///< The term that exceeds the bound, or may.
  std::optional<Rise> rise; ///< Where the measured counts outgrow the bound most.
  bool is_predicted =
      true; ///< False if no formula exceeds the bound, and `term` is just the growth.
};

/// Where a count arises: at its loop, or else in its call path's function.
std::string location_of(const CallPath& path, const std::string& metric);

/// Judges counts of one experiment.
class GrowthCheck {
public:
  explicit GrowthCheck(const ExperimentModels& models)
      : models_(models), design_(models.experiment.points) {}

  /// A call path's count, loop by loop where it has loops, without what follows timing.
  [[nodiscard]] std::vector<const MetricModel*> parts_of(std::size_t call_path,
                                                         const std::string& metric) const;

  /// `bound` has the coefficients 1. A constant is within any bound.
  [[nodiscard]] GrowthFinding operator()(std::size_t call_path, const MetricModel& part,
                                         const NormalForm& bound) const;

private:
  const ExperimentModels& models_;
  Design design_;
};

} // namespace pm
