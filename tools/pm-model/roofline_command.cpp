#include "law_options.hpp"

#include <climits>

namespace pm {

void add_roofline_command(CLI::App& app) {
  constexpr std::size_t default_kernels = 25;
  struct Options {
    LawOptions law;
    MachineOptions machine;
    RooflineOptions roofline;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("roofline", "Print how near each kernel comes to a machine's limits");
  options->machine.add_one_to(command);
  command
      .add_option("--level", options->roofline.level,
                  "The level whose bandwidth is the roof (default: the slowest above a kernel)")
      ->type_name("NAME");
  command.add_option("--select", options->roofline.pattern, "Only call paths that match")
      ->type_name("REGEX");
  const CLI::Option* const top =
      command
          .add_option("--top", options->roofline.top,
                      "Only the dearest kernels; 0 is all (default: 25 as text, else all)")
          ->check(CLI::Range(0, INT_MAX).description(""));
  options->law.add_to(command);
  command.callback([options, top] {
    const Machine machine = load_machine(options->machine.file);
    const ExperimentModels models = options->law.load();
    RooflineOptions& roofline = options->roofline;
    roofline.targets = options->law.target_points(models);
    roofline.cores_per_rank = options->machine.cores_per_rank;
    if (top->count() == 0 && !options->law.as_json)
      roofline.top = default_kernels;
    options->law.print(
        models, place_under_roofs(readings_of(models, options->law.modeling), machine, roofline));
  });
}

} // namespace pm
