#pragma once

#include "classic/classic.hpp"
#include "classic/hypothesis_search.hpp"

namespace pm {

/// Like fit_classic, but the model is one of these hypotheses, or the constant. Its rivals are
/// still searched freely, since the truth may not be on the list.
SearchedFit fit_among(const std::vector<Hypothesis>& shortlist, const Design& design,
                      const Observations& observations, bool with_rivals);

} // namespace pm
