#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// A model's formula for people. Costs and shares that change with size are taken at one point,
/// and a long formula that is not exact keeps only its main terms.
struct ShortFormula {
  ShortFormula(const ExperimentModels& models, const MetricModel& model, const Point& at);

  Expression terms;
  const char* ending = ""; ///< ` + ...` where terms were left out.
};

/// A loop that could have gone on, and never did, is not worth a name.
Expression without_single_iterations(const Expression& model);

} // namespace pm
