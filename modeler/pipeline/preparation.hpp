#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// Keeps the points at which each of the named parameters has the given value.
void keep_points(Experiment& experiment, const std::map<std::string, double>& where);

/// The experiment without its fixed parameters, and with no models yet. Throws InputError, which
/// names `source`, when the points cannot support any model.
ExperimentModels prepare(Experiment experiment, const std::string& source,
                         const std::string& ranks_parameter);

/// The same for any points, however few.
ExperimentModels describe(Experiment experiment, const std::string& ranks_parameter);

/// Adds warnings about what the points cannot tell.
void warn_about_design(const Design& design, Experiment& experiment);

} // namespace pm
