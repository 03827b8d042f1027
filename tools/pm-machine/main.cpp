#include "common/output.hpp"
#include "core/input_error.hpp"
#include "io/machine/machine_file.hpp"
#include "network.hpp"
#include "node.hpp"
#include "pm-run/process.hpp"
#include "report/laws/sections.hpp"
#include "report/text_layout.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>

namespace pm::machine {
namespace {

constexpr int bad_input = 2;
constexpr int signal_status = 128;
constexpr double least_idle_share = 0.85;

struct Options {
  std::string out;
  std::string show;
  std::vector<std::string> parts;
  double seconds = 15;
  std::string probe;
  std::vector<std::string> launcher;

  [[nodiscard]] bool wants(const char* part) const {
    return parts.empty() || std::find(parts.begin(), parts.end(), part) != parts.end();
  }
  [[nodiscard]] bool writes_file() const { return !out.empty() && out != "-"; }
};

void say(const std::string& message) {
  std::cerr << "pm-machine: " << message << '\n';
}

void warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings)
    say("warning: " + warning);
}

Machine load(const std::string& file) {
  std::vector<std::string> warnings;
  Machine machine = read_machine(file, warnings);
  warn(warnings);
  return machine;
}

void warn_if_busy() {
  if (const double idle = idle_share(read_topology()); idle < least_idle_share)
    say("warning: other jobs take " + percent_text(1 - idle) +
        " of the cores' time, so memory and large messages will seem too slow; measure on an "
        "idle node");
}

void measure_node(const Options& options, Machine& machine) {
  const Topology topology = read_topology();
  const Kernels kernels = native_kernels();
  const auto cores = static_cast<double>(topology.cpus.size());
  const bool keeps_roofs = (!options.wants("compute") && !machine.compute.empty()) ||
                           (!options.wants("memory") && !machine.memory.empty());
  if (keeps_roofs && machine.cores != cores)
    throw InputError(options.out, "its other roofs are of another number of cores; measure both "
                                  "with --only compute,memory");
  machine.cores = cores;
  if (machine.name.empty())
    machine.name = topology.processor + ", " + kernels.instructions;
  if (options.wants("compute")) {
    say("measuring peak Flop/s");
    machine.compute = measure_compute(topology, kernels, 0.15 * options.seconds);
  }
  if (options.wants("memory")) {
    say("measuring caches and memory");
    if (topology.caches.empty())
      say("warning: the system describes no caches, so only memory is measured");
    machine.memory = measure_memory(topology, kernels, 0.5 * options.seconds);
  }
}

void save(const Options& options, const Machine& machine) {
  try {
    write_output(options.out, [&](std::ostream& out) { write_machine(out, machine); });
  } catch (const InputError&) {
    write_machine(std::cout, machine);
    throw;
  }
  if (options.writes_file()) {
    write_sections(std::cout, sections_of(machine));
    say("wrote " + options.out);
  }
}

int measure(const Options& options) {
  const bool updates = !options.parts.empty() && options.writes_file() &&
                       std::filesystem::is_regular_file(options.out);
  Machine machine = updates ? load(options.out) : Machine{};
  const bool wants_node = options.wants("compute") || options.wants("memory");
  if (wants_node || options.launcher.empty())
    warn_if_busy();
  if (wants_node)
    measure_node(options, machine);
  bool has_failed = false;
  if (options.wants("network")) {
    say("measuring messages between two ranks");
    try {
      std::vector<std::string> warnings;
      machine.network =
          measure_network(options.launcher, options.probe, 0.35 * options.seconds, warnings);
      warn(warnings);
    } catch (const InputError& error) {
      if (!wants_node)
        throw;
      // A machine without MPI still has a roofline.
      has_failed = !options.parts.empty() || !options.launcher.empty() || !options.probe.empty();
      say((has_failed ? "error" : "warning") + std::string(": the network is left out: ") +
          error.what());
    }
  }
  save(options, machine);
  return has_failed ? bad_input : 0;
}

void add_options(CLI::App& app, Options& options) {
  app.set_version_flag("--version", "pm-machine (PriorModel) " PM_VERSION);
  CLI::Option* const out =
      app.add_option("-o,--out", options.out, "The file to write (default: standard output)")
          ->type_name("FILE");
  app.add_option("--only", options.parts, "Measure these parts, and keep the file's others")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"compute", "memory", "network"}))
      ->type_name("");
  app.add_option("--seconds", options.seconds, "Time for all parts together (default: 15)")
      ->check(CLI::Range(0, 3600).description(""))
      ->type_name("N");
  app.add_option("--probe", options.probe, "A build of probe.c for another MPI library")
      ->type_name("PROGRAM");
  app.add_option("--show", options.show, "Check a machine file and print it; measure nothing")
      ->type_name("FILE")
      ->excludes(out);
  app.add_option("launcher", options.launcher, "After '--': what starts 2 ranks (mpirun -n 2)")
      ->type_name("");
  app.footer("  pm-machine -o machine.json                                     this node\n"
             "  pm-machine -o machine.json --only network -- srun -N 2 -n 2    between nodes");
}

} // namespace
} // namespace pm::machine

int main(int argc, char** argv) {
  using namespace pm::machine;
  CLI::App app("Measures peak Flop/s, bandwidths and LogGP's parameters into a machine file.",
               "pm-machine");
  Options options;
  add_options(app, options);
  try {
    app.parse(argc, argv);
    if (!options.launcher.empty() &&
        std::find(argv, argv + argc, std::string_view("--")) == argv + argc)
      throw pm::InputError("unexpected '" + options.launcher.front() +
                           "'; the file to write follows -o, and a launcher follows '--'");
    if (options.show.empty())
      return measure(options);
    pm::write_sections(std::cout, pm::sections_of(load(options.show)));
    return 0;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const pm::run::Interrupted& stop) {
    return signal_status + stop.signal;
  } catch (const std::exception& error) {
    say(std::string("error: ") + error.what());
  }
  return bad_input;
}
