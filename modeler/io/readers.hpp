#pragma once

#include "io/input_file.hpp"
#include "io/read_experiment.hpp"

/// One reader a format. Each throws InputError.
namespace pm::io {

struct RunSet;

/// The call path of what ran outside all others, as the runtime names it.
inline constexpr std::string_view outside_regions = "(outside timed functions)";

Experiment experiment_from_runs(RunSet set, const std::string& source, const ReadOptions& options);

Experiment read_extra_p_text(InputFile& file);

/// Both the current layout and the older one with identifiers.
Experiment read_extra_p_json(InputFile& file);

/// Extra-P's JSON Lines and TaLPas.
Experiment read_json_lines(InputFile& file);

/// A ZIP archive that Extra-P saved.
Experiment read_extra_p_experiment(InputFile& file, const ReadOptions& options);

/// The binary file that Extra-P 3 saved.
Experiment read_extra_p_3(InputFile& file, const ReadOptions& options);
bool looks_like_extra_p_3(std::string_view head);

Experiment read_table(InputFile& file, const ReadOptions& options);

/// Score-P profiles, each in a folder whose name gives its parameters.
Experiment read_cube_series(const std::vector<std::filesystem::path>& paths,
                            const std::string& source, const ReadOptions& options);

/// One profile. Unless its folder names parameters, the only one is `p`, its number of ranks.
Experiment read_cube_profile(InputFile& file, const ReadOptions& options);

/// Caliper files in any of its formats, one a run, whose metadata gives the parameters.
Experiment read_caliper_series(const std::vector<std::filesystem::path>& paths,
                               const std::string& source, const ReadOptions& options);
Experiment read_caliper_file(InputFile& file, const ReadOptions& options);

} // namespace pm::io
