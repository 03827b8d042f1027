#include "api/public/source.hpp"

#include "pipeline/preparation.hpp"

#include <tbb/task_arena.h>

namespace priormodel {
namespace {

/// For the commands that speak of the formulas of counts.
void require_counts(const pm::ExperimentModels& models, const std::string& source) {
  for (const pm::CallPathModels& path : models.call_paths)
    for (const pm::MetricModel& model : path.metrics)
      if (model.basis == pm::Basis::counts)
        return;
  throw pm::InputError(source, "this needs formulas of counts, and these saved models have none; "
                               "fit measurements with counts, by the default method");
}

} // namespace

Source::Source(Input input, const Options& options, documents::Listener listener)
    : input_(std::move(input)), listener_(std::move(listener)) {
  for (const auto& [name, value] : options)
    if (name == "counts")
      counts_.emplace_back(value);
    else if (name != "save")
      settings_.set(name, value);
    else if (value.empty() || value == "-")
      throw pm::InputError("--save needs the name of a file");
    else
      save_to_ = value;
  settings_.reading.progress = listener_.progress;
  open();
}

std::vector<std::string> Source::option_names() {
  std::vector<std::string> names = pm::Settings::names();
  names.insert(names.end(), {"counts", "save"});
  return names;
}

/// Finds out whether the input holds models, and takes over their options.
void Source::open() {
  const Input::Data& input = Access::data(input_);
  saved_ = input.models;
  std::string holder = name();
  if (pm::is_saved(input.contents))
    saved_ = Access::make<Models>({pm::parse_saved(name(), input.contents)});
  for (const std::filesystem::path& path : input.paths)
    if (std::optional<pm::SavedModels> saved = pm::load_saved(path)) {
      saved_ = Access::make<Models>({*std::move(saved)});
      holder = path.string();
    }
  if (saved_ && (input.paths.size() > 1 || !counts_.empty()))
    throw pm::InputError(holder,
                         "saved models cannot be joined with more runs; fit all the runs together");
  follow(*this);
}

const std::string& Source::origin() const {
  return saved_ ? Access::data(*saved_).origin.input : name();
}

std::vector<std::filesystem::path> Source::paths() const {
  std::vector<std::filesystem::path> all = Access::data(input_).paths;
  all.insert(all.end(), counts_.begin(), counts_.end());
  return all;
}

Source Source::beside(Input other) const {
  Source source = *this;
  source.input_ = std::move(other);
  source.counts_.clear();
  source.save_to_.clear();
  source.open();
  return source;
}

void Source::follow(const Source& other) {
  if (other.saved_)
    settings_.adopt(Access::data(*other.saved_).origin.options);
}

const Models& Source::saved() const {
  settings_.require_agreement(Access::data(*saved_).origin.options, name());
  warn(models_in(*saved_).experiment.warnings);
  return *saved_;
}

pm::Joined Source::join(const pm::ReadOptions& options) const {
  const Input::Data& input = Access::data(input_);
  return input.paths.empty() ? pm::parse_joined(name(), input.contents, counts_, options)
                             : pm::read_joined(paths(), options);
}

pm::Experiment Source::read() const {
  if (saved_)
    return pm::measurements_of(models_in(saved()));
  const Input::Data& input = Access::data(input_);
  pm::Experiment runs = pm::read_measurements(settings_, [&](const pm::ReadOptions& options) {
    if (!input.paths.empty())
      return pm::read_experiments(paths(), options);
    return counts_.empty() ? pm::parse_experiment(name(), input.contents, options)
                           : join(options).experiment;
  });
  warn(runs.warnings);
  return runs;
}

pm::Joined Source::read_joined() const {
  pm::Joined joined = join(settings_.reading);
  warn(joined.experiment.warnings);
  return joined;
}

Models Source::describe() const {
  return Access::make<Models>(
      {{pm::describe(read(), settings_.model.ranks_parameter), {origin()}}});
}

Models Source::models(bool for_predictions) const {
  std::error_code missing;
  for (const std::filesystem::path& path : paths())
    if (!saved_ && std::filesystem::equivalent(path, save_to_, missing))
      throw pm::InputError(save_to_, "--save would replace the measurements; name another file");
  Models models = saved_ ? saved() : fit(read(), for_predictions || !save_to_.empty());
  if (saved_ && settings_.model.method == pm::Method::prior)
    require_counts(models_in(models), name());
  if (!save_to_.empty())
    models.save(save_to_);
  return models;
}

Models Source::fit(pm::Experiment runs, bool for_predictions) const {
  const std::size_t told = runs.warnings.size();
  pm::ModelOptions options = settings_.model;
  options.source = name();
  options.for_predictions = for_predictions;
  pm::ExperimentModels models = pm::model_experiment(std::move(runs), options);
  warn(models.experiment.warnings, told);
  return Access::make<Models>({{std::move(models), {name(), settings_.to_save()}}});
}

void Source::warn(const std::vector<std::string>& warnings, std::size_t first) const {
  for (std::size_t i = first; listener_.warning && i < warnings.size(); ++i)
    listener_.warning(pm::io::to_utf8(prefix_ + warnings[i]));
}

void Source::on_threads(const std::function<void()>& work) const {
  if (settings_.threads == 0)
    work();
  else
    tbb::task_arena(static_cast<int>(settings_.threads)).execute(work);
}

std::vector<pm::Point> targets_of(const Query& query, const pm::ExperimentModels& models) {
  std::vector<pm::Point> points;
  for (const std::string& target : query.all("at"))
    points.push_back(pm::parse_target(models, target));
  return points;
}

std::optional<pm::Point> target_of(const Query& query, const pm::ExperimentModels& models) {
  const std::string target = query.text("at").value_or("");
  return target.empty() ? std::nullopt : std::optional(pm::parse_target(models, target));
}

} // namespace priormodel
