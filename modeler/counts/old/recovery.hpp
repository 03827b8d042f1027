#pragma once

#include "counts/old/count_model.hpp"

namespace pm {

/// A formula that was found by exact means, and how far it can be trusted.
struct Recovered {
  FittedModel fitted;
  Exactness exactness = Exactness::exact;
};

/// The counts without the zeros that no smaller run exceeds: a loop that has not started yet says
/// nothing of its growth. Nothing if there are no such zeros, or too few counts would be left.
std::optional<Observations> once_started(const Design& experiment, const Observations& counts);

/// The simplest formula that meets the counts, with its rivals if the points leave any.
/// A loop may make no trips at the smallest sizes, whatever its formula gives there.
std::optional<Recovered> recover(const Design& experiment, const Observations& counts);

/// The exact formula of all but the smallest values of a parameter, which programs often treat
/// apart, as they do a single rank.
std::optional<FittedModel> recover_beyond_smallest(const Design& experiment,
                                                   const Observations& counts);

bool agree_far_out(const NormalForm& a, const NormalForm& b, const Range& range);

} // namespace pm
