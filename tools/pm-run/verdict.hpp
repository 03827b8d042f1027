#pragma once

#include "schedule.hpp"

#include <filesystem>

namespace pm::run {

/// Why pm-model could not use what a run has left in `staged` as that run, or nothing. It reads
/// the dumps as pm-model does. `launcher` is the kind that started the run.
std::string fault_in_dumps(const Plan& plan, const Run& run, const std::string& launcher,
                           const std::filesystem::path& staged, const std::filesystem::path& log);

} // namespace pm::run
