#include "common/value_list.hpp"
#include "core/input_error.hpp"
#include "core/names.hpp"
#include "io/duration.hpp"
#include "law_options.hpp"

#include <fmt/format.h>

#include <cmath>
#include <regex>

namespace pm {
namespace {

struct PlanCommand {
  LawOptions law;
  PlanOptions plan;
  std::string parameter;
  std::string deadline;
  std::string efficiency;
  std::string memory;
  std::string times_from;
};

std::optional<double> as_number(std::string_view text) {
  try {
    return parse_number(std::string(text));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Splits at the commas outside brackets, so that `n=min(p,8)` stays whole.
std::vector<std::string> assignments_in(const std::string& text) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : text) {
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    if (c == ',' && depth == 0)
      parts.emplace_back();
    else
      parts.back() += c;
  }
  return parts;
}

void set_values(const std::string& text, PlanOptions& options) {
  for (const std::string& part : assignments_in(text)) {
    const auto [name, rest] = parse_assignment(part);
    const std::string value(trimmed(rest));
    if (options.at.count(name) + options.formulas.count(name) > 0)
      throw InputError(name + " is given twice; --param takes the list of ranks");
    if (const std::optional<double> number = as_number(value))
      options.at[name] = *number;
    else
      options.formulas[name] = value;
  }
}

double parse_deadline(const std::string& text) {
  // Slurm reads `1:30` as minutes and seconds, and people often mean hours and minutes.
  if (std::count(text.begin(), text.end(), ':') == 1)
    throw InputError("that could be hours or minutes; write 1:30:00 or 90min");
  const std::optional<double> bare = as_number(text);
  if (const auto seconds = bare ? bare : io::parse_duration(text, as_number))
    return *seconds;
  throw InputError("write seconds, or a time such as 30min, 2h or 1-12:00:00");
}

/// Prefixes are binary, as they are for Slurm.
double parse_memory(const std::string& text) {
  std::smatch match;
  const std::regex size(R"(\s*([0-9.e+]+)\s*([kmgt])(i?b)?\s*)", std::regex::icase);
  if (!std::regex_match(text, match, size) || as_number(match.str(1)).value_or(0) <= 0)
    throw InputError("write a size with its unit, such as 256G");
  const auto prefix =
      std::string_view("kmgt").find(static_cast<char>(std::tolower(match.str(2)[0])));
  return parse_number(match.str(1)) * std::pow(1024, prefix + 1);
}

double parse_efficiency(const std::string& text) {
  const bool has_sign = text.back() == '%';
  const double value = parse_number(text.substr(0, text.size() - (has_sign ? 1 : 0)));
  return has_sign || value > 1 ? value / 100 : value;
}

template <typename Parse>
void parse_option(const char* option, const std::string& text, const Parse& parse) {
  try {
    if (!text.empty())
      parse();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}", option, text), error.what());
  }
}

void make_plan(PlanCommand& command) {
  PlanOptions& options = command.plan;
  parse_option("--param", command.parameter, [&] {
    const auto [name, values] = parse_assignment(command.parameter);
    options.parameter = name;
    options.values = parse_list(values);
  });
  for (const std::string& text : command.law.targets)
    parse_option("--at", text, [&] { set_values(text, options); });
  parse_option("--deadline", command.deadline,
               [&] { options.goal.deadline = parse_deadline(command.deadline); });
  parse_option("--efficiency", command.efficiency,
               [&] { options.goal.efficiency = parse_efficiency(command.efficiency); });
  parse_option("--node-memory", command.memory,
               [&] { options.node.memory = parse_memory(command.memory); });

  ModelingOptions& modeling = command.law.modeling;
  modeling.model.for_predictions = true;
  const ExperimentModels models = modeling.load(command.law.path);
  std::optional<ExperimentModels> timed;
  if (!command.times_from.empty()) {
    // What selects or steers the counts, such as --where and --assume, is not about these runs.
    ModelingOptions plain = modeling;
    plain.input.more_paths.clear();
    plain.input.count_paths.clear();
    plain.where.clear();
    plain.derived.clear();
    plain.model.assumptions.clear();
    options.times_from = &timed.emplace(plain.load(command.times_from));
  }
  command.law.print(models, plan(models, options));
}

} // namespace

void add_plan_command(CLI::App& app) {
  const auto options = std::make_shared<PlanCommand>();
  CLI::App& command = *app.add_subcommand(
      "plan", "Print time, core hours, efficiency and memory for each number of ranks");
  command
      .add_option("--param", options->parameter,
                  "The ranks or threads to compare, such as p=64:65536:x2 (default: those "
                  "measured, and on to 8 times as many)")
      ->type_name("NAME=VALUES");
  command
      .add_option("--deadline", options->deadline, "The longest that a run may take, such as 2h")
      ->type_name("TIME");
  command
      .add_option_function<double>(
          "--budget", [options](double hours) { options->plan.goal.budget = hours; },
          "The most core hours that a run may cost")
      ->type_name("HOURS");
  command
      .add_option("--efficiency", options->efficiency,
                  "The least parallel efficiency (default without deadline and budget: 70%)")
      ->type_name("PERCENT");
  add_node_cores_option(command, options->plan.node);
  command
      .add_option("--node-ranks", options->plan.node.ranks,
                  "Ranks to put on that node (default: as many as its cores hold)")
      ->type_name("N")
      ->check(CLI::Range(1, 1000000).description(""));
  command.add_option("--node-memory", options->memory, "Memory of that node, such as 256G")
      ->type_name("SIZE");
  command
      .add_option("--times-from", options->times_from,
                  "Timed runs of the same program, for an input that has only counts")
      ->type_name("PATH");
  options->law.add_to(command);
  options->law.take_scaling(command, options->plan.scaling);
  command.get_option("--at")->description(
      "The other parameters, as numbers or as formulas of the ranks, such as n=1000*p");
  command.callback([options] { make_plan(*options); });
}

} // namespace pm
