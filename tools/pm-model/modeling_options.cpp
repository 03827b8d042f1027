#include "modeling_options.hpp"

#include "common/output.hpp"
#include "core/input_error.hpp"

#include <tbb/global_control.h>

namespace pm {
namespace {

/// For the commands that speak of the formulas of counts.
void require_counts(const ExperimentModels& models, const std::string& source) {
  for (const CallPathModels& path : models.call_paths)
    for (const MetricModel& model : path.metrics)
      if (model.basis == Basis::counts)
        return;
  throw InputError(source, "this needs formulas of counts, and these saved models have none; fit "
                           "measurements with counts, by the default method");
}

} // namespace

void ModelingOptions::add_to(CLI::App& command) {
  const auto add = [&](const std::string& name, const char* type, const char* description) {
    CLI::Option* const option = command.add_option_function<std::string>(
        "--" + name, [this, name](const std::string& value) { set(name, value); }, description);
    if (const std::vector<std::string> words = choices(name); !words.empty())
      option->transform(CLI::IsMember(words, CLI::ignore_case));
    option->type_name(type);
  };
  const auto add_repeated = [&](const std::string& name, const char* type, const char* text) {
    const auto set_all = [this, name](const std::vector<std::string>& values) {
      for (const std::string& value : values)
        set(name, value);
    };
    command.add_option_function<std::vector<std::string>>("--" + name, set_all, text)
        ->type_name(type)
        ->allow_extra_args(false);
  };
  add("method", "",
      "Where terms come from; auto (the default) uses priors wherever there are counts");
  add("measure", "", "What stands for a point's repetitions; robust (the default) uses them all");
  // Extra-P's older spelling.
  command.add_flag_callback("--median", [this] { set("measure", "median"); })->group("");
  add("oversubscribed-times", "",
      "Times of runs with more ranks than cores; auto leaves them out if others suffice");
  add_repeated("where", "NAME=VALUE,...",
               "Use only the runs with these values, such as p=8 or method=cg");
  add("ranks-parameter", "NAME",
      "The parameter that is the number of ranks (default: p, ranks or the like)");
  add_repeated("assume", "FILE:LINE=TRIPS",
               "Trips per entry of the loop there, a number or an expression; may be repeated");
  add_repeated("derive", "NAME=EXPRESSION",
               "A value that counts may follow, such as V=nx*ny*nz; may be repeated");
  add_repeated("tune", "NAME=VALUE,...",
               "Change constants of the search for counts' formulas, such as window=8");
  add("threads", "N", "Threads to model with (default: every core)");
  input.add_to(command);
  for (const std::string& name : names())
    if (CLI::Option* const option = command.get_option_no_throw("--" + name))
      option->each([this, name](const std::string&) { stated.insert(name); });
  command.parse_complete_callback([this, &command] { open_saved_inputs(command); });
}

void ModelingOptions::add_save_option(CLI::App& command) {
  command.add_option("--save", save_to_, "Also save the models; the file can be a later input")
      ->type_name("FILE")
      ->check([](const std::string& file) {
        return file.empty() || file == "-" ? "needs the name of a file" : "";
      });
}

/// Before any input is read, since the options of a saved one hold for the others too.
void ModelingOptions::open_saved_inputs(const CLI::App& command) {
  if (threads > 0)
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  reading = input.read;
  for (const CLI::Option* option : command.get_options())
    if (option->get_type_name() == "PATH")
      for (const std::string& path : option->results())
        if (auto saved = load_saved(path)) {
          if (option->get_positional() || option->check_lname("against"))
            adopt(saved->origin.options);
          saved_.emplace(path, *std::move(saved));
        }
  input.read = reading;
  if (!saved_.empty() && input.paths_with("").size() > 1)
    throw InputError(saved_.begin()->first,
                     "saved models cannot be joined with more runs; fit all the runs together");
}

Settings ModelingOptions::settings() const {
  Settings all = static_cast<const Settings&>(*this);
  all.reading = input.read;
  return all;
}

const SavedModels* ModelingOptions::saved_at(const std::string& path) const {
  const auto found = saved_.find(path);
  if (found == saved_.end())
    return nullptr;
  settings().require_agreement(found->second.origin.options, path);
  return &found->second;
}

void ModelingOptions::save(const ExperimentModels& models, const Origin& origin) const {
  if (!save_to_.empty())
    write_output(save_to_, [&](std::ostream& out) { out << saved_text(models, origin); });
}

Experiment ModelingOptions::read(const std::string& path) const {
  if (const SavedModels* saved = saved_at(path))
    return measurements_of(saved->models);
  return read_measurements(settings(), [&](const ReadOptions& options) {
    InputOptions files = input;
    files.read = options;
    return files.load(path);
  });
}

ExperimentModels ModelingOptions::load(const std::string& path) const {
  std::error_code missing;
  for (const std::filesystem::path& each : input.paths_with(path))
    if (saved_.empty() && std::filesystem::equivalent(each, save_to_, missing))
      throw InputError(save_to_, "--save would replace the measurements; name another file");
  return fit(read(path), path);
}

ExperimentModels ModelingOptions::fit(Experiment experiment, const std::string& path) const {
  // The reader's warnings come first, as they may be why there are too few points.
  print_warnings(experiment.warnings);
  const SavedModels* saved = saved_at(path);
  if (saved != nullptr && saved->models.experiment.points.size() == experiment.points.size()) {
    if (model.method == Method::prior)
      require_counts(saved->models, path);
    save(saved->models, saved->origin);
    return saved->models;
  }
  const std::size_t printed = experiment.warnings.size();
  ModelOptions options = model;
  options.source = path;
  options.for_predictions = options.for_predictions || !save_to_.empty();
  ExperimentModels models = model_experiment(std::move(experiment), options);
  print_warnings(models.experiment.warnings, printed);
  save(models, {path, settings().to_save()});
  return models;
}

std::string ModelingOptions::origin_of(const std::string& path) const {
  const SavedModels* saved = saved_at(path);
  return saved != nullptr ? saved->origin.input : path;
}

void add_top_option(CLI::App& command, std::optional<std::size_t>& top) {
  command
      .add_option_function<std::size_t>(
          "--top", [&top](std::size_t rows) { top = rows; },
          "Only this many call paths; 0 is all (default: 25 as text, else all)")
      ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
}

} // namespace pm
