#include "common/output.hpp"
#include "io/input_file.hpp"
#include "modeling_options.hpp"
#include "report/findings.hpp"

namespace pm {
namespace {

struct CheckOptions {
  std::string path;
  std::string expectations;
  ModelingOptions modeling;
  decltype(&write_verdicts_text) write = write_verdicts_text;
  std::string out;
  bool is_strict = false;
};

void check(CheckOptions& options) {
  io::InputFile file(options.expectations);
  std::vector<std::string> lines;
  while (const auto line = file.next_line())
    lines.emplace_back(*line);
  options.modeling.model.method = Method::prior;
  const ExperimentModels models = options.modeling.load(options.path);
  const std::vector<Expectation> expectations = parse_expectations(file.name(), lines, models);
  const std::vector<Verdict> verdicts = check_expectations(file.name(), expectations, models);
  write_output(options.out,
               [&](std::ostream& out) { options.write(out, models, verdicts, options.is_strict); });
  for (const Verdict& verdict : verdicts)
    if (verdict.fails(options.is_strict))
      throw CheckFailed();
}

} // namespace

void add_check_command(CLI::App& app) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& command = *app.add_subcommand("check", "Fail when a count grows faster than expected");
  add_input_argument(command, options->path);
  command
      .add_option("expectations,--expect", options->expectations,
                  "A file of lines such as 'solve: O(n log n)'")
      ->required()
      ->type_name("FILE");
  add_choice(command, "--format", options->write,
             {{"text", write_verdicts_text}, {"json", write_verdicts_json}},
             "How to print the verdicts (default: text)");
  command.add_flag("--strict", options->is_strict, "Also fail a bound that the runs cannot decide");
  command.add_option("-o,--out", options->out, "Write to this file")->type_name("FILE");
  options->modeling.add_to(command);
  command.callback([options] { check(*options); });
}

} // namespace pm
