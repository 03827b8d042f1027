#pragma once

#include "core/expression.hpp"

#include <map>
#include <string_view>

namespace pm {

/// What names stand for. A name may stand for a number, and an expression of those is one.
using Names = std::map<std::string, Expression, std::less<>>;

Names names_of(const std::vector<std::string>& parameters);

enum class Syntax : std::uint8_t {
  /// As in C, with `^` for powers: plans, assumptions and loop bounds.
  arithmetic,
  /// Also as people write inside O(): `n log n`, `3np²`, `√n`. Every logarithm is binary.
  mathematical
};

/// Throws std::invalid_argument with the cause.
Expression parse_expression(std::string_view text, const Names& names,
                            Syntax syntax = Syntax::arithmetic);

} // namespace pm
