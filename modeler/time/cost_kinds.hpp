#pragma once

// The kinds of cost that can explain a call path's times. Each proposes explanations with their
// evidence, and time_model.cpp compares them; no kind looks at another's.

#include "classic/classic.hpp"
#include "time/cost_curve.hpp"
#include "time/footprint.hpp"
#include "time/nodes.hpp"

namespace pm {

enum class CostKind : std::uint8_t {
  plain,   ///< The prior, with loops that cost about alike.
  uneven,  ///< The prior, with a cost of its own for each loop, as where one calls a library.
  threads, ///< Threads slow each other down, as when they share the memory's bandwidth.
  nodes,   ///< Ranks slow each other down until their node is full.
  regimes, ///< The cost per unit changes at some size.
  waiting, ///< For the rank that lags.
  searched ///< Terms found on the times alone.
};

/// A call path's times and what may explain them.
struct CostProblem {
  const Design& timed; ///< The points of `times`.
  const Observations& times;
  const Prior& prior;
  double usual_cost = 0; ///< Of one nominal unit of this kind of prior, in the whole program.
  const Footprint* footprint = nullptr;
  const Nodes* nodes = nullptr;
  std::vector<PriorPart> lags; ///< The blocks by which the last rank may be late, for each cause.
  bool with_rivals = false;
};

struct Explanation {
  CostKind kind = CostKind::plain;
  SearchedFit fit; ///< Its penalty includes the odds against its kind.
  /// The factor on all costs that is part of the model: in the footprint, or for regimes in a size.
  CostCurve curve;
};

using Explanations = std::vector<Explanation>;

/// Fits the prior's parts and any further ones, with costs that drift with the footprint. The
/// first costs of the fit are those of the prior's parts.
Explanation fit_parts(const CostProblem& problem, CostKind kind,
                      const std::vector<PriorPart>& further = {});

// These add what they find. `plain` is the plain kind's fit, which tells the dear parts.
void propose_uneven(const CostProblem& problem, const CostFit& plain, Explanations& all);
void propose_threads(const CostProblem& problem, const CostFit& plain, Explanations& all);
void propose_regimes(const CostProblem& problem, const CostFit& plain, Explanations& all);
void propose_nodes(const CostProblem& problem, const CostFit& plain, Explanations& all);
void propose_waiting(const CostProblem& problem, const CostFit& plain, Explanations& all);
void propose_searched(const CostProblem& problem, const CostFit& plain, Explanations& all);

} // namespace pm
