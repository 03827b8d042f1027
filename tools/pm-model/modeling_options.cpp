#include "modeling_options.hpp"

#include "common/output.hpp"
#include "core/input_error.hpp"
#include "core/names.hpp"
#include "counts/decomposition.hpp"
#include "pipeline/preparation.hpp"
#include "queries/prediction.hpp"

#include <tbb/global_control.h>

#include <fmt/format.h>

#include <regex>
#include <sstream>

namespace pm {
namespace {

StoredStatistic stored_statistic(Measure measure) {
  switch (measure) {
  case Measure::median:
    return StoredStatistic::median;
  case Measure::minimum:
    return StoredStatistic::minimum;
  case Measure::maximum:
    return StoredStatistic::maximum;
  default:
    return StoredStatistic::mean;
  }
}

std::pair<std::string, std::string> split_at_equals(const std::string& text, const char* option,
                                                    const char* example) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || trimmed(text.substr(0, equals)).empty())
    throw InputError(fmt::format("{} {}: write it as {}", option, text, example));
  return {std::string(trimmed(text.substr(0, equals))), text.substr(equals + 1)};
}

std::vector<Assumption> parse_assumptions(const std::vector<std::string>& texts) {
  std::vector<Assumption> assumptions;
  for (const std::string& text : texts) {
    auto [place, trips] = split_at_equals(text, "--assume", "solver.c:41=2000");
    assumptions.push_back({std::move(place), std::move(trips)});
  }
  return assumptions;
}

void tune(const std::vector<std::string>& texts, CountOptions& options) {
  const auto& all = CountOptions::descriptions();
  for (const std::string& text : texts)
    for (const auto& entry : parse_assignments(text, "--tune")) {
      const auto option = std::find_if(all.begin(), all.end(),
                                       [&](const auto& each) { return each.name == entry.first; });
      if (option == all.end()) {
        std::string known;
        for (const auto& each : all)
          known +=
              fmt::format("\n  {}={}  {}", each.name, CountOptions().*each.value, each.meaning);
        throw InputError(
            fmt::format("--tune: there is no constant '{}'; there are:{}", entry.first, known));
      }
      if (entry.second < 0 || entry.second > option->most)
        throw InputError(fmt::format("--tune: {} goes from 0 to {}", entry.first, option->most));
      options.*option->value = entry.second;
    }
}

/// Each may use the parameters, the input's own derived values, and those before it.
void derive(const std::vector<std::string>& texts, Experiment& experiment) {
  for (const std::string& text : texts) {
    const auto [name, definition] = split_at_equals(text, "--derive", "V=nx*ny*nz");
    Experiment varying = describe({experiment.parameters, experiment.points}, "").experiment;
    varying.derived = experiment.derived;
    const Names names = names_of(varying);
    try {
      if (names.count(name) > 0)
        throw std::invalid_argument("that name is taken by a parameter or a derived value");
      if (!std::regex_match(name, std::regex("[A-Za-z_][A-Za-z0-9_]*")))
        throw std::invalid_argument("a name is a letter, then letters, digits or '_'");
      const Expression value = parse_expression(definition, names);
      for (const Point& point : varying.points)
        if (!std::isfinite(value(point)))
          throw std::invalid_argument("it has no finite value in one of the runs");
    } catch (const std::invalid_argument& error) {
      throw InputError(fmt::format("--derive {}: {}", text, error.what()));
    }
    experiment.derived.push_back({name, definition});
  }
}

} // namespace

void ModelingOptions::add_to(CLI::App& command) {
  add_choice(command, "--method", model.method,
             {{"auto", Method::automatic}, {"prior", Method::prior}, {"classic", Method::classic}},
             "Where terms come from; auto (the default) uses priors wherever there are counts");
  add_choice(command, "--measure", model.measure,
             {{"robust", Measure::robust},
              {"mean", Measure::mean},
              {"median", Measure::median},
              {"minimum", Measure::minimum},
              {"maximum", Measure::maximum}},
             "What stands for a point's repetitions; robust (the default) uses them all");
  // Extra-P's older spelling.
  command.add_flag_callback("--median", [this] { model.measure = Measure::median; })->group("");
  add_choice(command, "--oversubscribed-times", model.oversubscribed,
             {{"auto", OversubscribedTimes::automatic},
              {"use", OversubscribedTimes::use},
              {"ignore", OversubscribedTimes::ignore}},
             "Times of runs with more ranks than cores; auto leaves them out if others suffice");
  command.add_option("--where", where, "Use only the runs with these values, such as p=8")
      ->type_name("NAME=VALUE,...");
  command
      .add_option("--ranks-parameter", model.ranks_parameter,
                  "The parameter that is the number of ranks (default: p, ranks or the like)")
      ->type_name("NAME");
  command
      .add_option_function<std::vector<std::string>>(
          "--assume", [this](const auto& all) { model.assumptions = parse_assumptions(all); },
          "Trips per entry of the loop there, a number or an expression; may be repeated")
      ->type_name("FILE:LINE=TRIPS")
      ->allow_extra_args(false);
  command
      .add_option("--derive", derived,
                  "A value that counts may follow, such as V=nx*ny*nz; may be repeated")
      ->type_name("NAME=EXPRESSION")
      ->allow_extra_args(false);
  command
      .add_option_function<std::vector<std::string>>(
          "--tune", [this](const auto& all) { tune(all, model.counts); },
          "Change constants of the search for counts' formulas, such as window=8")
      ->type_name("NAME=VALUE,...")
      ->allow_extra_args(false);
  command.add_option("--threads", threads, "Threads to model with (default: every core)")
      ->check(CLI::Range(1, 4096).description(""));
  input.add_to(command);
}

Experiment ModelingOptions::read(const std::string& path) const {
  if (threads > 0)
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  InputOptions reading = input;
  reading.read.statistic = stored_statistic(model.measure);
  std::map<std::string, double> numbers;
  std::istringstream pairs(where);
  for (std::string pair; std::getline(pairs, pair, ',');) {
    const auto [name, text] = split_at_equals(pair, "--where", "p=8 or method=cg");
    if (numbers.count(name) + reading.read.where.count(name) > 0)
      throw InputError(fmt::format("--where {}: {} is given twice", where, name));
    if (double value = 0; CLI::detail::lexical_cast(std::string(trimmed(text)), value))
      numbers.emplace(name, value);
    else
      reading.read.where.emplace(name, trimmed(text));
  }
  Experiment experiment = reading.load(path);
  keep_points(experiment, numbers);
  derive(derived, experiment);
  return experiment;
}

ExperimentModels ModelingOptions::load(const std::string& path) const {
  return fit(read(path), path);
}

ExperimentModels ModelingOptions::fit(Experiment experiment, const std::string& path) const {
  // The reader's warnings come first, as they may be why there are too few points.
  print_warnings(experiment.warnings);
  const std::size_t printed = experiment.warnings.size();
  ModelOptions options = model;
  options.source = path;
  ExperimentModels models = model_experiment(std::move(experiment), options);
  print_warnings(models.experiment.warnings, printed);
  return models;
}

void add_top_option(CLI::App& command, std::optional<std::size_t>& top) {
  command
      .add_option_function<std::size_t>(
          "--top", [&top](std::size_t rows) { top = rows; },
          "Only this many call paths; 0 is all (default: 25 as text, else all)")
      ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
}

} // namespace pm
