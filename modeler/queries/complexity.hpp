#pragma once

#include "core/normal_form.hpp"

#include <string_view>

namespace pm {

/// Reads a bound as people write it inside O(): `n log n`, `n^2/p + log(p)`, `G·Z^(2/3)`, `√n`.
/// Only the terms' shapes mean anything. Names in `constants` stand for 1.
/// Throws std::invalid_argument with the cause.
NormalForm parse_complexity(std::string_view text, const std::vector<std::string>& parameters,
                            const std::vector<std::string>& constants = {});

} // namespace pm
