#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// A target whose footprint lies beyond those at which costs were measured.
struct ProbeOffer {
  double measured_bytes = 0; ///< The nearest footprint of a run or a probe.
  double bytes = 0;
  std::optional<Cache> cache;          ///< The last one that is felt between the two.
  std::map<std::string, double> probe; ///< The parameters of the probe that would settle it.
};

/// The footprint nearest to a target's at which costs were measured.
struct MeasuredFootprint {
  double size = 0;              ///< log2 of bytes.
  const Point* probe = nullptr; ///< Null if it is that of a run.
};

/// The models must have a footprint.
MeasuredFootprint nearest_footprint(const ExperimentModels& models, const Point& at);

/// Nothing where the footprint widens the intervals too little to be worth a probe.
std::optional<ProbeOffer> offer_probe(const ExperimentModels& models, const Point& at);

struct DearLoop {
  std::string counter;
  /// Above 1 where cheaper call paths have the loop too, as a set-up may: the first call that only
  /// the dearest path makes.
  double from_call = 1;
};

/// The loops that take most of the time at a point, dearest first.
std::vector<DearLoop> dear_loops(const ExperimentModels& models, const Point& at);

} // namespace pm
