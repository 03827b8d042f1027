#pragma once

#include "plan.hpp"

/// Arithmetic on a configuration's values. Everything here throws InputError.
namespace pm::run {

double evaluate(const std::string& expression, Values values);

/// The configuration with its derived values, which may use each other.
Values with_derived(Values values, const std::map<std::string, std::string>& derived);

/// Replaces each `{expression}` by its value; `{{` and `}}` are plain braces.
std::string expand(const std::string& text, const Values& values);

/// The most even factorisation of `ranks` into that many factors, the largest first.
std::vector<long> process_grid(long ranks, int dimensions);

} // namespace pm::run
