// From inputs to models, to files and back, and validation.

#include "api/output_file.hpp"
#include "api/public/support.hpp"
#include "api/settings.hpp"
#include "queries/holdout.hpp"
#include "queries/validation.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <array>
#include <ostream>

namespace priormodel {

struct Input::Data {
  std::string name;
  std::vector<std::filesystem::path> paths; ///< None for a text.
  std::string contents;

  [[nodiscard]] std::optional<pm::SavedModels> saved() const {
    if (paths.empty() && pm::is_saved(contents))
      return pm::parse_saved(name, contents);
    return paths.size() == 1 ? pm::load_saved(paths.front()) : std::nullopt;
  }
};

namespace {

/// An input, with the settings that hold for it.
class Source {
public:
  Source(const Input& input, const Options& options) : input_(Access::data(input)) {
    for (const auto& [name, value] : options)
      settings_.set(name, value);
    saved_ = input_.saved();
    if (saved_) {
      settings_.require_agreement(saved_->origin.options, name());
      settings_.adopt(saved_->origin.options);
    }
  }

  [[nodiscard]] const std::string& name() const { return input_.name; }
  [[nodiscard]] pm::Settings& settings() { return settings_; }

  [[nodiscard]] pm::Experiment read() const {
    if (saved_)
      return pm::measurements_of(saved_->models);
    return on_threads([&] {
      return pm::read_measurements(settings_, [&](const pm::ReadOptions& options) {
        return input_.paths.empty() ? pm::parse_experiment(name(), input_.contents, options)
                                    : pm::read_experiments(input_.paths, options);
      });
    });
  }

  [[nodiscard]] pm::ExperimentModels fit(pm::Experiment experiment) const {
    pm::ModelOptions options = settings_.model;
    options.source = name();
    options.for_predictions = true;
    return on_threads([&] { return pm::model_experiment(std::move(experiment), options); });
  }

  [[nodiscard]] pm::SavedModels models() && {
    if (saved_)
      return *std::move(saved_);
    return {with_runs([&](pm::Experiment runs) { return fit(std::move(runs)); }),
            {name(), settings_.to_save()}};
  }

  /// An error carries the reader's warnings, as they may be why there are too few runs.
  template <typename Work>
  [[nodiscard]] std::invoke_result_t<Work, pm::Experiment> with_runs(const Work& work) const {
    pm::Experiment runs = read();
    std::string warnings;
    for (const std::string& warning : runs.warnings)
      warnings += "\nwarning: " + warning;
    try {
      return work(std::move(runs));
    } catch (const pm::InputError& error) {
      throw pm::InputError(error.what() + warnings);
    }
  }

private:
  template <typename Work>
  [[nodiscard]] std::invoke_result_t<Work> on_threads(const Work& work) const {
    return settings_.threads == 0
               ? work()
               : tbb::task_arena(static_cast<int>(settings_.threads)).execute(work);
  }

  const Input::Data& input_;
  pm::Settings settings_;
  std::optional<pm::SavedModels> saved_;
};

Validation validation_of(const pm::ExperimentModels& models, const pm::Experiment& runs,
                         const std::string& source) {
  pm::ValidationOptions options;
  options.source = source;
  const pm::Validation found = pm::validate(models, runs, options);
  const auto table = [&](std::vector<std::string> columns) {
    columns.insert(columns.end(), {"metric", "measured", "value", "low", "high", "error", "held",
                                   "weighted_error"});
    return table_with(found.parameters, columns);
  };
  const auto add = [&](Table& to, std::vector<Table::Cell> row, const auto& of,
                       const pm::Outcome& outcome) {
    const pm::Interval& predicted = outcome.predicted;
    row.insert(row.end(), {cell(of.metric), outcome.measured, predicted.value, predicted.low,
                           predicted.high, outcome.error(), outcome.held(), of.weighted_error});
    add_row(to, found.points[outcome.point], std::move(row));
  };
  Validation result{table({}), table({"name", "location", "claim"})};
  for (const pm::MetricValidation& metric : found.metrics)
    for (const pm::Outcome& outcome : metric.totals)
      add(result.totals, {}, metric, outcome);
  constexpr std::array claims{"exact", "approximate", "polling", "none"};
  for (const pm::PathValidation& path : found.paths)
    for (const pm::Outcome& outcome : path.outcomes)
      add(result.call_paths,
          {cell(path.call_path), cell(path.location),
           cell(claims.at(static_cast<std::size_t>(path.claim)))},
          path, outcome);
  return result;
}

} // namespace

Input::Input(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
Input::Input(const std::filesystem::path& path) : Input(paths({path})) {}
Input::Input(const std::string& path) : Input(std::filesystem::path(path)) {}
Input::Input(const char* path) : Input(std::filesystem::path(path)) {}

Input Input::paths(std::vector<std::filesystem::path> paths) {
  if (paths.empty())
    throw Error("the input is empty");
  std::string name = paths.front().string();
  return Access::make<Input>({std::move(name), std::move(paths)});
}

Input Input::text(std::string contents, std::string name) {
  return Access::make<Input>({std::move(name), {}, std::move(contents)});
}

Models fit(const Input& input, const Options& options) {
  return guarded([&] { return Access::make<Models>({Source(input, options).models()}); });
}

Models load(const std::filesystem::path& file) {
  return guarded([&] {
    std::optional<pm::SavedModels> saved = pm::load_saved(file);
    std::error_code missing;
    if (!saved)
      throw pm::InputError(file.string(), std::filesystem::exists(file, missing)
                                              ? "this is no file of saved models; measurements "
                                                "have to be fitted"
                                              : "there is no such file");
    return Access::make<Models>({*std::move(saved)});
  });
}

void Models::save(const std::filesystem::path& file) const {
  guarded([&] {
    pm::write_file(file.string(),
                   [&](std::ostream& out) { out << pm::saved_text(data_->models, data_->origin); });
  });
}

Table read(const Input& input, const Options& options) {
  return guarded([&] {
    Source source(input, options);
    source.settings().reading.needs_cost = false;
    const pm::Experiment experiment = source.read();
    Table table =
        table_with(experiment.parameters, {"callpath", "metric", "value", "oversubscribed"});
    for (const pm::CallPath& path : experiment.call_paths)
      for (const auto& [metric, series] : path.metrics)
        for (const pm::Sample& sample : series)
          add_row(table, experiment.points[sample.point],
                  {cell(path.name), cell(metric), sample.value, sample.oversubscribed});
    table.notes = as_utf8(experiment.warnings);
    return table;
  });
}

Validation validate(const Input& input, const Options& options) {
  return guarded([&] {
    const Source source(input, options);
    return source.with_runs([&](pm::Experiment all) {
      pm::Holdout runs = pm::leave_out_largest(std::move(all), source.name());
      const pm::ExperimentModels models = source.fit(std::move(runs.training));
      Validation result = validation_of(models, runs.left_out, source.name());
      result.totals.notes = as_utf8(models.experiment.warnings);
      return result;
    });
  });
}

Validation Models::validate(const Input& runs, const Options& options) const {
  return guarded([&] {
    Source source(runs, options);
    source.settings().adopt(data_->origin.options);
    source.settings().reading.expected_parameters = parameters();
    return source.with_runs([&](const pm::Experiment& others) {
      Validation result = validation_of(data_->models, others, source.name());
      result.totals.notes = as_utf8(others.warnings);
      return result;
    });
  });
}

} // namespace priormodel
