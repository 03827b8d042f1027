#pragma once

#include "io/input_file.hpp"
#include "io/read_experiment.hpp"

/// One reader a format. Each throws InputError.
namespace pm::io {

/// Extra-P's JSON Lines and TaLPas.
Experiment read_json_lines(InputFile& file);

} // namespace pm::io
