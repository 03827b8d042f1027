#include "common/output.hpp"
#include "core/input_error.hpp"
#include "modeling_options.hpp"
#include "queries/prediction.hpp"
#include "queries/selection.hpp"
#include "report/explanation.hpp"
#include "report/text_layout.hpp"
#include "report/trust_text.hpp"

namespace pm {
namespace {

struct ExplainOptions {
  std::string path;
  std::string name;
  std::string target;
  ModelingOptions modeling;
  std::size_t top = 8;
  std::string out;
};

void explain(ExplainOptions& options) {
  options.modeling.model.method = Method::prior;
  options.modeling.model.for_predictions = !options.target.empty();
  const ExperimentModels models = options.modeling.load(options.path);
  Point target = models.largest_point;
  for (double& value : target)
    value *= 8;
  if (!options.target.empty())
    target = parse_target(models, options.target);
  std::vector<std::size_t> paths = select_call_paths(models, "", target, false);
  if (options.name.empty()) {
    paths.resize(1);
  } else {
    const std::vector<bool> matches = match_name(models.experiment, options.name);
    paths.erase(std::remove_if(paths.begin(), paths.end(), [&](auto i) { return !matches[i]; }),
                paths.end());
  }
  write_output(options.out, [&](std::ostream& out) {
    if (!options.target.empty())
      if (const Trust trust = trust_at(models, target); trust.cannot_tell()) {
        write_paragraphs(out, trust_text(models, trust, options.modeling.origin_of(options.path)));
        out << '\n';
      }
    write_explanation(out, models, paths, target, options.top);
  });
}

} // namespace

void add_explain_command(CLI::App& app) {
  const auto options = std::make_shared<ExplainOptions>();
  CLI::App& command = *app.add_subcommand("explain", "Show why counts have their formulas");
  add_input_argument(command, options->path);
  command
      .add_option("name", options->name,
                  "A function, the end of a call path, or /a regular expression/ (default: the "
                  "dearest call path)")
      ->type_name("NAME");
  command
      .add_option("--at", options->target,
                  "Compare the formulas here (default: eight times the largest values)")
      ->type_name("NAME=VALUE,...");
  command.add_option("--top", options->top, "Counts to show of a call path; 0 is all (default: 8)")
      ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
  command.add_option("-o,--out", options->out, "Write to this file")->type_name("FILE");
  options->modeling.add_to(command);
  command.callback([options] { explain(*options); });
}

} // namespace pm
