#include "input_options.hpp"

namespace pm {

void InputOptions::add_to(CLI::App& command) {
  add_choice(
      command, "--ranks", read.ranks,
      {{"mean", RankReduction::mean}, {"max", RankReduction::max}, {"sum", RankReduction::sum}},
      "How the ranks of a run become one value (default: mean)");
}

Experiment InputOptions::load(const std::string& path) const {
  return read_experiment(path, read);
}

void add_input_argument(CLI::App& command, std::string& path, const std::string& name) {
  command.add_option(name, path, "A folder of dumps, or a file of measurements")
      ->required()
      ->type_name("PATH");
}

} // namespace pm
