// Each command's own options, and the function of the library that answers it.

#include "commands.hpp"

#include "command.hpp"

namespace pm {
namespace {

namespace documents = priormodel::documents;

constexpr const char* point = "NAME=VALUE,...";
constexpr const char* text_or_json = "{text,json}";

void add_inputs(Command& command) {
  command.input();
  command.more_inputs();
}

void add_top(Command& command) {
  command.value("--top", "N",
                "Only this many call paths; 0 is all (default: 25 as text, else all)");
}

void add_machine(Command& command) {
  command.value("--machine", "FILE", "A machine file, as pm-machine writes it");
  command.value("--cores-per-rank", "N", "Cores that a rank's threads use");
}

void add_machines(Command& command) {
  add_machine(command);
  command.value("--measured-on", "FILE",
                "The machine file of the runs, to keep their waiting and carry over their kernels");
}

void add_node_cores(Command& command) {
  command.value("--node-cores", "N", "Cores of the node to run on; runs pay for whole nodes");
}

void add_law_options(Command& command,
                     const char* targets = "Also predict at this point; may be repeated") {
  add_inputs(command);
  command.values("--at", point, targets);
  command.value("--format", text_or_json, "How to print the result (default: text)");
  command.out();
  command.modeling_options();
}

void describe_study(CLI::App& app, const char* command) {
  app.get_subcommand(command)
      ->get_option("--scaling")
      ->description("strong: the problem's size is fixed; weak: a rank's is (default: detected)")
      ->group("Options");
}

void add_fit(CLI::App& app) {
  Command command(app, "fit", "Print models, predictions and bottlenecks");
  add_inputs(command);
  command.values("--at", point, "Predict at this point; may be repeated");
  command.value("--select", "REGEX", "Only the rows whose name matches");
  command.value("--top", "N",
                "Only this many rows; 0 is all (default as text: 25, or 10 with --at; else all)");
  command.value(
      "--by", "{callpath,function,loop}",
      "What a row is; a function or a loop is summed over its call paths (default: callpath)");
  command.flag("--inclusive", "Add to each row all that runs inside it");
  command.flag("--loops", "Also list each loop's blocks:<id>");
  command.value("--format", "{text,json,csv,python,latex}",
                "How to print the models (default: text)");
  command.value("--print",
                "{all,all-python,all-latex,functions,functions-python,functions-latex,callpaths,"
                "metrics,parameters}",
                "Print one of Extra-P's listings instead");
  command.out();
  command.value("--save", "FILE", "Also save the models; the file can be a later input");
  add_machines(command);
  command.modeling_options();
  command.answers(documents::listing);
}

void add_report(CLI::App& app) {
  Command command(app, "report", "Write an interactive report as one HTML file");
  add_inputs(command);
  command.out("The file to write, or - for standard output (default: pm-report.html)",
              "pm-report.html");
  command.value("--at", point,
                "The target scale to start at (default: four times the largest values)");
  command.value("--title", "TEXT", "The heading (default: the input's name)");
  add_machines(command);
  command.modeling_options();
  command.answers(documents::report);
}

void add_plan(CLI::App& app) {
  Command command(app, "plan",
                  "Print time, core hours, efficiency and memory for each number of ranks");
  command.value("--param", "NAME=VALUES",
                "The ranks or threads to compare, such as p=64:65536:x2 (default: those measured, "
                "and on to 8 times as many)");
  command.value("--deadline", "TIME", "The longest that a run may take, such as 2h");
  command.value("--budget", "HOURS", "The most core hours that a run may cost");
  command.value("--efficiency", "PERCENT",
                "The least parallel efficiency (default without deadline and budget: 70%)");
  add_node_cores(command);
  command.value("--node-ranks", "N",
                "Ranks to put on that node (default: as many as its cores hold)");
  command.value("--node-memory", "SIZE", "Memory of that node, such as 256G");
  command.value("--times-from", "PATH",
                "Timed runs of the same program, for an input that has only counts");
  add_law_options(command,
                  "The other parameters, as numbers or as formulas of the ranks, such as n=1000*p");
  describe_study(app, "plan");
  command.answers(documents::plan);
}

void add_laws(CLI::App& app) {
  Command amdahl(app, "amdahl", "Print speedup and serial fraction, by Amdahl or Gustafson");
  add_law_options(amdahl);
  amdahl.value("--select", "REGEX", "Count only call paths that match");
  describe_study(app, "amdahl");
  amdahl.answers(documents::amdahl);

  Command roofline(app, "roofline", "Print how near each kernel comes to a machine's limits");
  add_machine(roofline);
  roofline.value("--level", "NAME",
                 "The level whose bandwidth is the roof (default: the slowest above a kernel)");
  roofline.value("--select", "REGEX", "Only call paths that match");
  roofline.value("--top", "N",
                 "Only the dearest kernels; 0 is all (default: 25 as text, else all)");
  add_law_options(roofline);
  roofline.answers(documents::roofline);

  Command loggp(app, "loggp", "Print the whole program's time on a machine's network");
  add_machines(loggp);
  add_law_options(loggp);
  loggp.answers(documents::loggp);
}

void add_validate(CLI::App& app) {
  Command command(app, "validate",
                  "Predict runs that the models have not seen, and show the errors");
  add_inputs(command);
  command.value("--against", "PATH", "Predict these runs (default: leave out the input's largest)");
  command.value("--select", "REGEX", "Only call paths that match");
  add_top(command);
  command.flag("--loops", "Also validate each loop's blocks:<id>");
  command.value("--format", text_or_json, "How to print the errors (default: text)");
  command.out();
  command.modeling_options();
  command.answers(documents::validate);
}

void add_explain(CLI::App& app) {
  Command command(app, "explain", "Show why counts have their formulas");
  command.input();
  command.value("name", "NAME",
                "A function, the end of a call path, or /a regular expression/ (default: the "
                "dearest call path)");
  command.value("--at", point,
                "Compare the formulas here (default: eight times the largest values)");
  command.value("--top", "N", "Counts to show of a call path; 0 is all (default: 8)");
  command.out();
  command.modeling_options();
  command.answers(documents::explain);
}

void add_check(CLI::App& app) {
  Command command(app, "check", "Fail when a count grows faster than expected");
  command.input();
  command.value("expectations,--expect", "FILE", "A file of lines such as 'solve: O(n log n)'")
      ->required();
  command.value("--format", text_or_json, "How to print the verdicts (default: text)");
  command.flag("--strict", "Also fail a bound that the runs cannot decide");
  command.out();
  command.modeling_options();
  command.answers(documents::check);
}

void add_compare(CLI::App& app) {
  Command command(app, "compare", "Show what changed in growth and cost between two experiments");
  command.input("before");
  command.input("after");
  command.value("--at", point, "Compare costs here (default: the largest values)");
  add_top(command);
  command.value("--format", text_or_json, "How to print the changes (default: text)");
  command.out();
  command.modeling_options();
  command.answers([](Arguments& given, const documents::Listener& listener) {
    return documents::compare(given.paths.front(), given.paths.back(), given.options, listener);
  });
}

void add_advise(CLI::App& app) {
  Command command(app, "advise", "Choose the next runs, as a plan for pm-run");
  command.input();
  command.value("--at", point, "The point that you want to predict")->required();
  command.value("--budget", "HOURS", "Core hours to spend on further runs")->required();
  command.value("--runs", "N", "At most this many runs (default: 20)");
  command.values("--allow", "NAME=VALUES",
                 "Values that runs may have besides those measured, such as n=50,100 or "
                 "p=2:1024:x2; may be repeated");
  add_node_cores(command);
  command.value("--format", "{toml,json}", "How to print the advice (default: toml)");
  command.out();
  command.modeling_options();
  command.answers(documents::advise);
}

void add_dear_loops(CLI::App& app) {
  Command command(app, "dear-loops", "List the loops that a probe at a target should price");
  command.input();
  command.value("--at", point, "The target")->required();
  command.modeling_options();
  command.answers(documents::dear_loops);
}

void add_join(CLI::App& app) {
  Command command(app, "join",
                  "Show how the counts of dumps are matched with the times of another input");
  add_inputs(command);
  command.out();
  command.reading_options();
  command.answers(documents::join);
}

/// Profiles are a folder, which takes the place of the output file.
documents::Document export_input(Arguments& given, const documents::Listener& listener) {
  priormodel::Options reading;
  bool wants_profiles = false;
  for (const auto& [name, value] : given.options)
    if (name == "format")
      wants_profiles = value == "cubex";
    else if (name != "no-padding")
      reading.emplace_back(name, value);
  if (!wants_profiles)
    return documents::measurements(given.input(), given.options, listener);
  documents::write_profiles(given.input(), std::exchange(given.out, ""), reading, listener);
  return {};
}

void add_export(CLI::App& app) {
  Command command(app, "export", "Write the measurements in the formats of Extra-P and Score-P");
  add_inputs(command);
  command.value("--format", "", "The format to write (default: jsonl)")
      ->transform(CLI::IsMember({"jsonl", "text", "cubex"}, CLI::ignore_case));
  command.out("Write to this file, or for cubex to this folder");
  command.flag("--no-padding",
               "In JSON Lines, do not fill in missing points; Extra-P then refuses the file");
  command.reading_options();
  command.answers(export_input);
}

void add_filter(CLI::App& app) {
  Command command(app, "filter", "Write a PM_FILTER file that cuts a pilot run's overhead");
  command.more_inputs("dumps")->description("The pilot's dumps, or their folder")->required();
  command.value("--budget", "PERCENT", "What timers may add to the time outside MPI (default: 1)");
  command.out();
  command.answers(documents::filter, "pm-model: ");
}

} // namespace

void add_commands(CLI::App& app) {
  for (const auto add :
       {add_fit, add_report, add_plan, add_laws, add_validate, add_explain, add_check, add_compare,
        add_advise, add_dear_loops, add_join, add_export, add_filter})
    add(app);
}

} // namespace pm
