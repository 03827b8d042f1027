#pragma once

#include "pipeline/model_experiment.hpp"
#include "time/nodes.hpp"

namespace pm {

/// A series' times as the fit takes them.
struct Times {
  Observations observations;
  bool are_oversubscribed = false;
};

/// A call path that was not visited took no time, which says nothing about its costs.
Series where_visited(const CallPath& path, Series times);

/// The times that may set a model's costs. `design` holds all the experiment's points.
Times usable_times(const Experiment& experiment, const Design& design, const Series& series,
                   bool has_prior, const ModelOptions& options);

/// Runs inside one node say nothing about a network, so they go where the others can give a model.
void prefer_several_nodes(const Nodes& nodes, const Design& design, bool has_prior,
                          Observations& times);

} // namespace pm
