#include "common/design.hpp"
#include "core/input_error.hpp"
#include "generator.hpp"
#include "program.hpp"
#include "simulation.hpp"
#include "truth.hpp"

#include <CLI/CLI.hpp>

#include <filesystem>
#include <fstream>
#include <iostream>

namespace pm::benchgen {
namespace {

struct Request {
  std::string output;
  std::size_t parameter_count = 2;
  std::vector<std::string> parameters;
  std::vector<std::string> measured_values;
  std::string kind = "both";
  std::string design = "full";
  std::string noise = "uniform";
  std::string counts = "loops";
  GeneratorOptions generator;
  SimulationOptions simulation;
};

const std::map<std::string, NoiseKind>& noise_names() {
  static const std::map<std::string, NoiseKind> names = {{"uniform", NoiseKind::uniform},
                                                         {"spikes", NoiseKind::spikes},
                                                         {"lognormal", NoiseKind::lognormal}};
  return names;
}

const std::map<std::string, Counts>& counts_names() {
  static const std::map<std::string, Counts> names = {{"loops", Counts::loops},
                                                      {"blocks", Counts::blocks},
                                                      {"visits", Counts::visits},
                                                      {"none", Counts::none}};
  return names;
}

Grid grid_of(const Request& request) {
  std::vector<std::string> texts = request.parameters;
  if (texts.empty()) {
    const bool small = request.generator.runnable;
    texts = {small ? "p=2,4,8,16,32" : "p=32,64,128,256,512",
             small ? "n=100,200,300,400,500" : "n=1000,2000,3000,4000,5000", "m=4,8,16,32,64",
             "k=10,20,30,40,50"};
    texts.resize(request.parameter_count);
  }
  Grid grid;
  for (const std::string& text : texts)
    grid.parameters.push_back(parse_parameter(text, "--param"));
  return grid;
}

/// The grid with other values of some parameters.
Grid measured_grid(Grid grid, const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    const Parameter given = parse_parameter(text, "--measure-at");
    const auto place =
        std::find_if(grid.parameters.begin(), grid.parameters.end(),
                     [&](const Parameter& parameter) { return parameter.name == given.name; });
    if (place == grid.parameters.end())
      throw InputError("--measure-at " + text, given.name + " is no parameter");
    *place = given;
  }
  return grid;
}

std::vector<Point> points_of(const Grid& grid, bool sparse) {
  std::vector<std::size_t> lengths;
  double combinations = 1;
  for (const Parameter& parameter : grid.parameters) {
    lengths.push_back(parameter.values.size());
    combinations *= static_cast<double>(lengths.back());
  }
  if (combinations > 1e6)
    throw InputError("the grid has more than a million points");
  std::vector<Point> points;
  for (const GridIndex& index : sparse ? sparse_design(lengths) : full_design(lengths)) {
    Point& point = points.emplace_back();
    for (std::size_t parameter = 0; parameter < index.size(); ++parameter)
      point.push_back(grid.parameters[parameter].values[index[parameter]]);
  }
  return points;
}

template <typename Write>
void write_file(const std::filesystem::path& path, const Write& write) {
  std::ofstream out(path);
  write(out);
  if (!out.flush())
    throw InputError(path.string(), "cannot be written");
}

void execute(Request request) {
  const bool simulated = !request.generator.runnable;
  request.generator.computation = request.kind != "communication";
  request.generator.communication = request.kind != "computation";
  request.simulation.noise = noise_names().at(request.noise);
  request.simulation.counts = counts_names().at(request.counts);
  const Workload workload = generate(grid_of(request), request.generator);
  const std::vector<Point> points =
      points_of(measured_grid(workload.grid, request.measured_values), request.design == "sparse");

  const std::filesystem::path folder = request.output;
  std::filesystem::create_directories(folder);
  write_file(folder / "truth.json",
             [&](std::ostream& out) { write_truth(out, workload, points, simulated); });
  if (simulated)
    write_file(folder / "measurements.jsonl", [&](std::ostream& out) {
      write_measurements(out, workload, points, request.simulation);
    });
  else
    write_file(folder / "app.c", [&](std::ostream& out) { write_program(out, workload); });
}

void add_common_options(CLI::App& command, Request& request) {
  command.add_option("-o,--output", request.output, "Folder to write to")->required();
  command.add_option("--seed", request.generator.seed, "Chooses the functions and the noise");
  command.add_option("--functions", request.generator.functions, "Number of functions")
      ->check(CLI::Range(1, 1000000));
  command.add_option("--kind", request.kind, "What each function does")
      ->check(CLI::IsMember({"computation", "communication", "both"}));
  auto* count =
      command.add_option("--parameters", request.parameter_count, "How many of p, n, m and k vary")
          ->check(CLI::Range(1, 4));
  command.add_option("--param", request.parameters, "A parameter of your own, as n=10,20,30")
      ->excludes(count)
      ->default_str("");
  command.add_option("--design", request.design, "The whole grid, or lines and a few points")
      ->check(CLI::IsMember({"full", "sparse"}));
  command.add_flag("--strong-scaling", request.generator.strong_scaling,
                   "Share every nest's work among the ranks");
}

void add_simulation_options(CLI::App& command, Request& request) {
  command.add_option("--noise", request.noise, "How times vary")
      ->check(CLI::IsMember(noise_names()));
  command
      .add_option("--level", request.simulation.level,
                  "Half-width (uniform), share of slow runs (spikes) or sigma (lognormal)")
      ->check(CLI::Range(0.0, 1.0));
  command.add_option("--repetitions", request.simulation.repetitions, "Times at each point")
      ->check(CLI::Range(1, 1000));
  command.add_option("--counts", request.counts, "The finest counts to write besides time")
      ->check(CLI::IsMember(counts_names()));
  command
      .add_option("--measure-at", request.measured_values,
                  "Values to simulate instead of a parameter's own, for the same functions")
      ->default_str("");
  command.add_flag("--many-visits", request.generator.many_visits,
                   "Both visits and the cost of a visit grow with several parameters");
}

int run(int argc, char** argv) {
  CLI::App app("Generates benchmarks whose complexity is known.", "pm-benchgen");
  app.set_version_flag("--version", "pm-benchgen " PM_VERSION);
  app.require_subcommand(1);
  app.option_defaults()->always_capture_default();
  Request request;
  CLI::App* program = app.add_subcommand("program", "Write an MPI program, app.c, and truth.json");
  CLI::App* simulate =
      app.add_subcommand("simulate", "Write simulated measurements.jsonl and truth.json");
  add_common_options(*program, request);
  add_common_options(*simulate, request);
  add_simulation_options(*simulate, request);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  request.generator.runnable = program->parsed();
  execute(request);
  return 0;
}

} // namespace
} // namespace pm::benchgen

int main(int argc, char** argv) {
  try {
    return pm::benchgen::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "pm-benchgen: " << error.what() << '\n';
    return 2;
  }
}
