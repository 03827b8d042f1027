#pragma once

#include "time/cost_kinds.hpp"

namespace pm {

/// The values on a design that ignores a parameter, whose runs become repetitions.
Observations pooled(Observations values, const Design::Projection& projection);

/// Explanations of a time without counts as a searched function of the other parameters, times a
/// law in the ranks that machines are known to cause. `timed` holds the points of the times.
Explanations fit_rank_laws(const Design& timed, const Observations& times, const Nodes& nodes,
                           bool with_rivals);

/// Whether it grows faster than p log p in the ranks, which no machine causes by itself.
bool outgrows_ranks(const Expression& model, std::size_t ranks);

/// The classic search. With `nodes`, a power of the ranks needs strong evidence.
SearchedFit search_in_ranks(const Design& timed, const Observations& times, const Nodes* nodes,
                            bool with_rivals);

/// Whether one fit comes so much closer to the times that an F-test rejects the other.
bool refutes(const SearchedFit& better, const SearchedFit& other, const Observations& times);

/// Replaces a search's doubt about unseen terms in the ranks by what a cluster can hide: a term
/// that is linear in them and no larger than the noise of the largest runs.
void bound_unseen_ranks(const Design& timed, std::size_t ranks, double error, FittedModel& time);

} // namespace pm
