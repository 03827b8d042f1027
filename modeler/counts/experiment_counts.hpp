#pragma once

#include "core/expression_parser.hpp"
#include "counts/choice.hpp"

namespace pm {

/// Models the counts of one experiment, whose points are `design`.
class CountModeler {
public:
  CountModeler(const Experiment& experiment, const Design& design, Names names,
               const CountOptions& options);

  /// Those of every call path. Throws InputError for an assumption that fits no loop.
  [[nodiscard]] std::vector<PathCounts>
  model_call_paths(const std::vector<Assumption>& assumptions) const;

  /// The blocks by which the busiest rank leads the mean, which the others spend waiting; nothing
  /// when the load is even.
  [[nodiscard]] std::optional<CountModel> model_imbalance() const;
  /// The blocks of the whole program on a rank, as one short formula.
  [[nodiscard]] std::optional<CountModel> model_work() const;

  /// For a count that stands alone.
  [[nodiscard]] const Chooser& chooser() const { return chooser_; }

private:
  const Experiment& experiment_;
  Names names_;
  Search search_;
  Column ranks_;
  Chooser chooser_;
};

} // namespace pm
