#include "commands.hpp"
#include "core/input_error.hpp"
#include "plan_file.hpp"
#include "probe.hpp"
#include "process.hpp"
#include "values.hpp"

#include <CLI/CLI.hpp>

#include <csignal>
#include <iostream>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

constexpr const char* description = R"(Runs a program at many configurations and prints its models.

  pm-run --param p=2:32:x2 --param n=100:500:100 -- ./app {n}
  pm-run plan.toml                 the same from a file; run it again to resume
  pm-run FOLDER --probe n=4000     runs that size briefly, to sharpen its prediction
  pm-run submit plan.toml          as Slurm batch jobs
  pm-run status FOLDER             what is done, failed and queued
  pm-run collect FOLDER            the models of what is done
)";

/// Flags override plan files wherever they stand, so their edits wait until those are read.
class PlanFlags {
public:
  using Edit = std::function<void(Plan&, const std::string&)>;

  explicit PlanFlags(CLI::App& app) : app_(app) {}

  void add(const std::string& flag, const char* value_name, const char* help, const Edit& edit) {
    CLI::Option* option = app_.add_option(flag, CLI::callback_t(), help);
    option->type_name(value_name)->take_all();
    edits_.emplace_back(option, edit);
  }
  void add(const std::string& flag, const char* value_name, const char* help,
           std::string Plan::*member) {
    add(flag, value_name, help,
        [member](Plan& plan, const std::string& text) { plan.*member = text; });
  }
  void add(const std::string& flag, const char* value_name, const char* help, Words Plan::*member) {
    add(flag, value_name, help, [member](Plan& plan, const std::string& text) {
      const Words words = split_words(text);
      (plan.*member).insert((plan.*member).end(), words.begin(), words.end());
    });
  }
  void add(const std::string& flag, const char* value_name, const char* help,
           std::map<std::string, std::string> Plan::*member) {
    add(flag, value_name, help, [member](Plan& plan, const std::string& text) {
      const auto [name, value] = parse_assignment(text);
      (plan.*member)[name] = value;
    });
  }
  void add(const std::string& flag, const char* help, std::int64_t Plan::*member) {
    add(flag, "N", help, [member](Plan& plan, const std::string& text) {
      if (!CLI::detail::lexical_cast(text, plan.*member))
        throw InputError("expected a whole number");
    });
  }

  void apply(Plan& plan) const {
    for (const auto& [option, edit] : edits_)
      for (const std::string& text : option->results()) {
        try {
          edit(plan, text);
        } catch (const InputError& error) {
          throw InputError(option->get_name() + " " + text, error.what());
        }
      }
  }

private:
  CLI::App& app_;
  std::vector<std::pair<const CLI::Option*, Edit>> edits_;
};

void add_plan_flags(PlanFlags& flags) {
  flags.add("-p,--param", "NAME=VALUES", "A parameter: n=10,20,50 or n=10:50:10 or p=2:32:x2",
            [](Plan& plan, const std::string& text) {
              const auto [name, values] = parse_assignment(text);
              plan.parameters[name] = parse_list(values);
            });
  flags.add("--point", "NAME=VALUE,...", "One configuration; may be repeated",
            [](Plan& plan, const std::string& text) { plan.points.push_back(parse_point(text)); });
  flags.add("--derive", "NAME=EXPR", "A value for placeholders: px=grid(p,2,1)", &Plan::derived);
  flags.add("--env", "NAME=TEXT", "A variable for each run", &Plan::environment);
  flags.add("--stdin", "FILE", "A template for each run's standard input", &Plan::standard_input);
  flags.add("--input", "NAME=FILE", "A file that each run gets, and its template", &Plan::inputs);
  flags.add("--design", "KIND", "full (default), sparse or points", &Plan::design);
  flags.add("--where", "EXPR", "Keep only grid points that meet it", &Plan::where);
  flags.add("-r,--repetitions", "Runs of each configuration (default 1)", &Plan::repetitions);
  flags.add("--seed", "Chooses the order of runs", &Plan::seed);
  flags.add("-t,--time-limit", "TIME", "For each run: 90, 15m, 2h",
            [](Plan& plan, const std::string& text) { plan.time_limit = parse_duration(text); });
  flags.add("--ranks", "EXPR", "Number of MPI ranks (default p)", &Plan::ranks);
  flags.add("--threads", "EXPR", "OpenMP threads of each rank, each on a core", &Plan::threads);
  flags.add("--probe", "NAME=VALUE,...", "Run this configuration briefly; may be repeated",
            [](Plan& plan, const std::string& text) { plan.probes.push_back(parse_point(text)); });
  flags.add("--probe-time", "TIME", "The most that a probe measures (default 10s)",
            [](Plan& plan, const std::string& text) { plan.probe_time = parse_duration(text); });
  flags.add("--probe-after", "FUNCTION", "A probe's time counts from its first call",
            &Plan::probe_after);
  flags.add("--launcher", "KIND", "auto (default), local, mpirun, srun or smpi", &Plan::launcher);
  flags.add("--launcher-program", "FILE", "Such as mpiexec.mpich", &Plan::launcher_program);
  flags.add("--launcher-args", "WORDS", "More arguments for the launcher", &Plan::launcher_args);
  flags.add("--sbatch-args", "WORDS", "More arguments for sbatch", &Plan::sbatch_args);
  flags.add("--model-args", "WORDS", "More arguments for pm-model", &Plan::model_args);
  flags.add("--at", "NAME=VALUE,...", "Predict at this point", [](Plan& plan, const auto& text) {
    plan.model_args.insert(plan.model_args.end(), {"--at", format_values(parse_point(text))});
  });
  flags.add("--build", "WORDS", "Command that builds the program first",
            [](Plan& plan, const std::string& text) { plan.build = split_words(text); });
  flags.add("-o,--output", "DIR", "Folder for dumps and logs (default pm-dumps)", &Plan::output);
}

/// An output folder stands for the plan that last ran into it.
void apply_source(Plan& plan, const std::string& source) {
  if (source != "-" && !fs::exists(source))
    throw InputError(source, "no such plan or output folder; a command belongs after --");
  if (!fs::is_directory(source)) {
    apply_plan_file(plan, source);
    return;
  }
  const Folder folder(source);
  if (!fs::exists(folder.state("plan.toml")))
    throw InputError(source, "is neither a plan nor a folder that pm-run has written to");
  apply_plan_file(plan, folder.state("plan.toml"));
  plan.output = folder.root();
}

std::string take_subcommand(Words& arguments) {
  for (const char* name : {"run", "submit", "status", "collect"})
    if (!arguments.empty() && arguments.front() == name) {
      arguments.erase(arguments.begin());
      return name;
    }
  return "run";
}

int dispatch(const std::string& subcommand, const Plan& plan, const Switches& switches) {
  if (!plan.directory.empty()) {
    std::error_code error;
    fs::current_path(plan.directory, error);
    if (error)
      throw InputError(plan.directory, "cannot be the plan's directory: " + error.message());
  }
  if (subcommand == "submit")
    return submit_command(plan, switches);
  if (subcommand == "status")
    return status_command(plan);
  return subcommand == "collect" ? collect_command(plan, switches) : run_command(plan, switches);
}

int run_program(Words arguments) {
  const std::string subcommand = take_subcommand(arguments);
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  const Words command(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());

  CLI::App app(description, "pm-run");
  app.footer("The command follows --. In it, {n} or {2*n} stands for a value.");
  app.set_version_flag("--version", "pm-run " PM_VERSION);
  Words sources;
  app.add_option("plan", sources, "Plan files (- is standard input) or an output folder");
  PlanFlags flags(app);
  add_plan_flags(flags);
  Switches switches;
  const auto* pilot = app.add_flag("--pilot", "Write a filter from one small run first");
  const auto* mix = app.add_flag("--mix", "Add to runs of another command or build");
  const auto* print_plan = app.add_flag("--print-plan", "Print the plan as TOML and run nothing");
  app.add_flag("-n,--dry-run", switches.dry_run, "Print the commands and run nothing");
  app.add_flag("--no-model", switches.no_model, "Do not print the models");
  app.add_flag("--wait", switches.wait, "With submit and collect: wait for the jobs");
  app.add_option("--job-ranks", switches.job.ranks)->group("");
  app.add_option("--job-threads", switches.job.threads)->group("");
  app.add_flag("--job-probes", switches.job.probes)->group("");
  try {
    app.parse(Words(std::make_reverse_iterator(dashes), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  Plan plan;
  if (sources.empty() && command.empty() &&
      (subcommand == "status" || subcommand == "collect" || app.count("--probe") > 0)) {
    flags.apply(plan);
    sources = {std::exchange(plan, {}).output};
  }
  for (const std::string& source : sources)
    apply_source(plan, source);
  if (app.count("--point") > 0 && app.count("--param") == 0) {
    plan.design = "points";
    plan.points.clear();
  } else if (app.count("--param") > 0 && plan.design == "points") {
    plan.design = "full";
  }
  if (app.count("--probe") > 0) {
    plan.probes.clear();
    switches.probes_only = app.count("--param") + app.count("--point") == 0 &&
                           (sources.empty() || fs::is_directory(sources.back()));
  }
  flags.apply(plan);
  if (plan.probes.empty() && app.count("--probe-time") + app.count("--probe-after") > 0)
    throw InputError("there is no probe to time; name one, as in --probe n=4000");
  plan.pilot = plan.pilot || pilot->count() > 0;
  plan.mix = plan.mix || mix->count() > 0;
  if (!command.empty())
    plan.command = command;
  if (print_plan->count() == 0)
    return dispatch(subcommand, plan, switches);
  validate(plan);
  std::cout << plan_text(plan);
  return 0;
}

} // namespace
} // namespace pm::run

int main(int argc, char** argv) {
  try {
    pm::run::forget_inherited_probe();
    return pm::run::run_program({argv + 1, argv + argc});
  } catch (const pm::run::Interrupted& stop) {
    std::cerr << "\npm-run: interrupted; the same command goes on from here\n";
    // A shell loop around us stops only if we end by the signal.
    std::raise(stop.signal);
    return 128 + stop.signal;
  } catch (const std::exception& error) {
    std::cerr << "pm-run: " << error.what() << '\n';
    return 2;
  }
}
