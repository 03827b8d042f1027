#include "common/output.hpp"
#include "input_options.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm {
namespace {

void write_matches(std::ostream& out, Joined joined) {
  std::stable_sort(joined.paths.begin(), joined.paths.end(),
                   [](const auto& a, const auto& b) { return a.time_share > b.time_share; });
  const auto list = [&](const char* label, const std::vector<std::string>& names) {
    for (const std::string& name : names)
      out << fmt::format("{:>7}  {}\n", label, name);
  };
  out << "Each timed call path with its share of the time, the counted call paths that match it "
         "(=),\nand those whose counts are added to it (+).\n";
  for (const JoinedPath& path : joined.paths) {
    out << fmt::format("\n{:5.1f} %  {}{}\n", 100 * path.time_share, path.name,
                       path.matched.empty() && path.added.empty() ? "  (no counts)" : "");
    list("=", path.matched);
    list("+", path.added);
  }
  if (!joined.left_out.empty())
    out << "\nLeft out, since no timed call path holds them:\n";
  list("-", joined.left_out);
}

} // namespace

void add_join_command(CLI::App& app) {
  struct Options {
    std::string path;
    std::string out;
    InputOptions input;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand(
      "join", "Show how the counts of dumps are matched with the times of another input");
  add_input_argument(command, options->path);
  options->input.add_more_inputs(command);
  command.add_option("-o,--out", options->out, "Write to this file")->type_name("FILE");
  options->input.add_to(command);
  command.callback([options] {
    const Joined joined =
        read_joined(options->input.paths_with(options->path), options->input.read);
    print_warnings(joined.experiment.warnings);
    write_output(options->out, [&](std::ostream& out) { write_matches(out, joined); });
  });
}

} // namespace pm
