#pragma once

#include "laws/readings.hpp"
#include "laws/roofline/roofs.hpp"

namespace pm {

struct RooflineOptions {
  std::vector<Point> targets;
  double cores_per_rank = 1;
  /// The level whose bandwidth is the roof. Empty: for each kernel, the slowest that it is under.
  std::string level;
  std::string pattern; ///< Of the call paths to keep.
  std::size_t top = 0; ///< Kernels to keep; 0 keeps all.
};

/// One kernel at one configuration, on one rank. Rates are in Flop/s.
struct RooflinePoint {
  Point at;
  bool is_predicted = false;
  Requirements needs; ///< Its bytes are those that `level` delivers, where misses tell them.
  double asked_bytes = 0;
  double seconds = 0;
  Interval achieved;
  double peak = 0;
  Column bandwidths; ///< Of each level of the machine.
  std::size_t level = 0;
  double bound = 0; ///< min(intensity * the level's bandwidth, peak)

  [[nodiscard]] bool is_compute_bound() const { return bound >= peak; }
};

struct RooflineKernel {
  std::size_t call_path = 0;
  std::vector<RooflinePoint> points; ///< The measured ones, then the predicted.
};

struct Roofline {
  const Machine& machine;
  double cores_per_rank = 1;
  std::vector<RooflineKernel> kernels; ///< Dearest first.
  std::size_t left_out = 0;            ///< Beyond `top`.
  bool has_traffic = false;            ///< Whether simulated misses gave the bytes.
  std::vector<std::string> warnings;
};

/// Nothing where a call path's operations or bytes are neither measured nor modelled.
std::optional<Requirements> requirements_at(const Readings& readings, std::size_t path,
                                            const Point& at);

/// Throws InputError, with what to measure, if the input or the machine lacks something.
Roofline place_under_roofs(const Readings& readings, const Machine& machine,
                           const RooflineOptions& options);

} // namespace pm
