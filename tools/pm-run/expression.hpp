#pragma once

#include "plan.hpp"

/// Arithmetic on a configuration's values. Everything here throws InputError.
namespace pm::run {

double evaluate(const std::string& expression, const Values& values);

/// The configuration with its derived values, which may use each other.
Values with_derived(Values values, const std::map<std::string, std::string>& derived);

/// Replaces each `{expression}` by its value; `{{` and `}}` are plain braces.
std::string expand(const std::string& text, const Values& values);

} // namespace pm::run
