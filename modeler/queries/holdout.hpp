#pragma once

#include "core/experiment.hpp"

namespace pm {

/// An experiment in two parts: one to model, and one to test the models on.
struct Holdout {
  Experiment training;
  Experiment left_out;
  /// A run is left out if it has any of these values.
  std::vector<std::pair<std::string, double>> largest;
};

/// Leaves out the runs with the largest value of a parameter, for each parameter where enough
/// values remain to model. Throws InputError, which names `source`, if there is no such parameter.
Holdout leave_out_largest(Experiment experiment, const std::string& source);

} // namespace pm
