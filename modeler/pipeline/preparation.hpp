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

/// Where the parameters changed together in every run, the factor by which a point departs from
/// that, which is at least 1. Any of them may be the one that matters.
std::optional<Expression> distance_from_runs(const Design& design);

/// Adds warnings about what the points cannot tell.
void warn_about_design(const Design& design, Experiment& experiment);

} // namespace pm
