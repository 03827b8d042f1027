#pragma once

#include "core/experiment.hpp"
#include "numerics/cost_fit.hpp"
#include "numerics/fitted_model.hpp"

namespace pm {

/// What makes a call path's blocks sensitive to where their data lies.
struct Sensitivity {
  double seconds_a_block = 0; ///< 0 if unknown.
  double strided_a_block = 0; ///< Accesses that use one value of a cache line.
  double unpriced_share = 1;  ///< Of the blocks, in loops whose waits the model lacks.
};

/// A rank's bytes in use, and how far costs can change with them. Sizes are log2 of bytes.
class Footprint {
public:
  Footprint(const Expression& bytes, const Experiment& experiment);

  [[nodiscard]] const Expression& size() const { return size_; }
  [[nodiscard]] const Expression& bytes() const { return bytes_; }
  /// The last cache that a change of size outgrows or comes to fit, in whole or in part.
  [[nodiscard]] const Cache* cache_between(double size, double other) const;

  /// The share of so many bytes that come from memory when they are swept again. Needs a cache.
  [[nodiscard]] Expression share_beyond_caches(const Expression& bytes) const;

  struct Levels {
    Drift drift;
    Column sizes; ///< Of each level, rising.
  };
  /// Groups points by size, for a fit in which the costs drift.
  [[nodiscard]] Levels levels_of(const std::vector<Point>& points) const;

  /// The leeways of a cost that was measured in a range of sizes.
  [[nodiscard]] std::vector<Leeway> leeways(double smallest, double largest,
                                            const Sensitivity& sensitivity) const;

private:
  [[nodiscard]] Expression exposure(const Expression& size) const;

  Expression bytes_;
  Expression size_;
  std::vector<Cache> caches_;
  double last_reach_; ///< Without known caches, the size beyond which none can matter.
  Expression exposure_;
};

} // namespace pm
