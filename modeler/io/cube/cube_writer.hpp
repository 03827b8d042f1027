#pragma once

#include "core/experiment.hpp"

#include <functional>

namespace pm {

/// Takes the name of a run's folder, such as `run.p4.n10.r1`, and the bytes of its profile.
using CubexSink = std::function<void(const std::string& folder, const std::string& profile)>;

/// Makes a `.cubex` profile of each repetition of each point, as Extra-P expects them of Score-P.
/// Returns warnings for the user. Throws InputError before the first profile, if at all.
std::vector<std::string> write_cubex_series(const Experiment& experiment, const CubexSink& sink);

} // namespace pm
