#pragma once

#include "core/machine.hpp"

#include <filesystem>
#include <iosfwd>

namespace pm {

/// Reads the format of docs/machine.md. Throws InputError, with what to measure, for a file that
/// is malformed or describes an impossible machine. Members it does not know give warnings.
Machine read_machine(const std::filesystem::path& path, std::vector<std::string>& warnings);

/// Rounds to four digits, which is more than a measurement holds and easy to edit.
void write_machine(std::ostream& out, const Machine& machine);

} // namespace pm
