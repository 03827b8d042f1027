#include "modeling_options.hpp"

#include "common/output.hpp"
#include "pipeline/preparation.hpp"
#include "queries/prediction.hpp"

#include <tbb/global_control.h>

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
  command.add_option("--threads", threads, "Threads to model with (default: every core)")
      ->check(CLI::Range(1, 4096).description(""));
  input.add_to(command);
}

Experiment ModelingOptions::read(const std::string& path) const {
  if (threads > 0)
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  InputOptions reading = input;
  reading.read.statistic = stored_statistic(model.measure);
  Experiment experiment = reading.load(path);
  if (!where.empty())
    keep_points(experiment, parse_assignments(where, "--where"));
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
