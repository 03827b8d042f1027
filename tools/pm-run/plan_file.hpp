#pragma once

#include "plan.hpp"

namespace pm::run {

inline constexpr int plan_version = 1;

/// Lays a TOML plan over `plan`: its keys replace those given so far, and its tables add to theirs.
/// A file with points but neither parameters nor design selects those points alone.
/// Throws InputError with file and line.
void apply_plan_text(Plan& plan, const std::string& text, const std::string& file);
/// The same for a file; `-` is standard input.
void apply_plan_file(Plan& plan, const std::string& file);

std::string plan_text(const Plan& plan);

} // namespace pm::run
