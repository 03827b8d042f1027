#pragma once

#include <CLI/App.hpp>

namespace pm {

/// Adds the subcommands, whose callbacks do the work.
void add_commands(CLI::App& app);

} // namespace pm
