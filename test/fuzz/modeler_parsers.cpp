#include "parsers.hpp"

#include "../unit/io/reader_contract.hpp"
#include "api/saved/saved_models.hpp"
#include "api/value_list.hpp"
#include "core/expression_parser.hpp"
#include "core/expression_writer.hpp"
#include "io/cube/run_folder.hpp"
#include "io/machine/machine_file.hpp"
#include "pm-run/expression.hpp"
#include "pm-run/plan_file.hpp"
#include "pm-run/values.hpp"
#include "queries/expectations.hpp"
#include "queries/prediction.hpp"

namespace pm::fuzz {
namespace {

template <typename Error = InputError, typename Parse>
auto attempt(const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool are_finite(const std::vector<double>& values) {
  return std::all_of(values.begin(), values.end(), [](double v) { return std::isfinite(v); });
}

} // namespace

bool readers(const std::string& text) {
  bool is_read = false;
  require(test::keeps_reader_contract(text, &is_read), "the readers keep their contract");
  require(!is_read || test::can_be_passed_on(parse_experiment("in", text)),
          "it can be joined, and written as profiles");
  return is_read;
}

bool saved_models(const std::string& text) {
  const auto saved = attempt([&] { return parse_saved("in", text); });
  require(!saved || is_saved(saved_text(saved->models, saved->origin)), "it can be saved again");
  return saved.has_value();
}

bool run_folders(const std::string& text) {
  const io::RunFolder folder = io::parse_run_folder(text);
  require(folder.values.size() == folder.parameters.size(), "each parameter has a value");
  return !folder.parameters.empty();
}

bool expressions(const std::string& text) {
  const std::vector<std::string> variables = {"n", "p"};
  const Names names = names_of(variables);
  bool is_read = false;
  for (const Syntax syntax : {Syntax::arithmetic, Syntax::mathematical}) {
    const auto expression =
        attempt<std::invalid_argument>([&] { return parse_expression(text, names, syntax); });
    if (!expression)
      continue;
    is_read = true;
    (void)(*expression)(Point{100, 4});
    (void)expression->normal_form();
    for (const Notation notation : {Notation::whole, Notation::readable, Notation::latex})
      require(!ExpressionWriter(variables, notation)(*expression).empty(), "it can be written");
  }
  return is_read;
}

bool expectations(const std::string& text) {
  ExperimentModels models;
  models.experiment.parameters = Parameters({"n", "p"});
  models.largest_point = {100, 4};
  const auto read = attempt([&] { return parse_expectations("in", split(text, '\n'), models); });
  for (const Expectation& expectation : read.value_or(std::vector<Expectation>()))
    require(!expectation.bound.is_zero(), "an expectation has a bound");
  return read.has_value();
}

bool machine_files(const std::string& text) {
  std::vector<std::string> warnings;
  const auto machine = attempt([&] { return read_machine(as_file(text), warnings); });
  if (machine) {
    std::ostringstream written;
    write_machine(written, *machine);
  }
  return machine.has_value();
}

bool plans(const std::string& text) {
  const auto plan_of = [](const std::string& toml) {
    run::Plan plan;
    plan.command = {"app"};
    run::apply_plan_text(plan, toml, "in");
    run::validate(plan);
    return plan;
  };
  const auto plan = attempt([&] { return plan_of(text); });
  if (plan)
    require(plan_of(run::plan_text(*plan)).parameters == plan->parameters, "a plan reads back");
  return plan.has_value();
}

bool value_lists(const std::string& text) {
  const auto list = attempt([&] { return parse_list(text); });
  const auto seconds = attempt([&] { return run::parse_duration(text); });
  require(!list || are_finite(*list), "a list's values are finite");
  require(!seconds || std::isfinite(*seconds), "a duration is finite");
  const auto point = attempt([&] { return run::parse_point(text); });
  const auto target = attempt([&] { return parse_assignments(text, "--at"); });
  return list || seconds || point || target;
}

bool commands(const std::string& text) {
  const auto words = attempt([&] { return run::split_words(text); });
  return attempt([&] { return run::expand(text, {{"n", 100}, {"p", 4}}); }) && words;
}

} // namespace pm::fuzz
