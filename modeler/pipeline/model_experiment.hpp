#pragma once

#include "counts/options.hpp"
#include "pipeline/experiment_models.hpp"

namespace pm {

enum class Method : std::uint8_t {
  automatic, ///< Priors wherever there are counts.
  prior,     ///< The same, but an input without counts is an error.
  classic,
  dnn ///< As classic, but a network proposes the exponents.
};

inline bool uses_counts(Method method) {
  return method == Method::automatic || method == Method::prior;
}

/// What becomes of times measured with more ranks than cores.
enum class OversubscribedTimes : std::uint8_t {
  automatic, ///< Left out wherever enough other times remain.
  use,
  ignore
};

struct ModelOptions {
  Method method = Method::automatic;
  Measure measure = Measure::robust;
  OversubscribedTimes oversubscribed = OversubscribedTimes::automatic;
  /// The parameter that is the number of ranks. Empty: `p`, `ranks` or the like.
  std::string ranks_parameter;
  /// Also keep rival hypotheses, without which intervals lack the doubt about terms. The models
  /// are the same either way.
  bool for_predictions = false;
  CountOptions counts;
  std::vector<Assumption> assumptions;
  std::string source = "input"; ///< The input's name, for messages.
};

/// Models every metric of every call path, on all cores; the result does not depend on their
/// number. Throws InputError when the points cannot support any model.
ExperimentModels model_experiment(Experiment experiment, const ModelOptions& options = {});

} // namespace pm
