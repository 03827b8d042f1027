#include "input_options.hpp"

#include "core/input_error.hpp"

#include <unistd.h>

#include <chrono>
#include <iostream>

namespace pm {
namespace {

constexpr const char* group = "Input";

/// Counts files on a terminal, once reading takes long enough to notice, and leaves no trace.
class ProgressLine {
public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (is_shown_)
      std::cerr << "\r\033[K";
  }

  void update(std::size_t done, std::size_t total) {
    if (Clock::now() < next_update_)
      return;
    next_update_ = Clock::now() + interval;
    is_shown_ = true;
    std::cerr << "\rReading files: " << done << " of " << total << std::flush;
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds interval{100};

  Clock::time_point next_update_ = Clock::now() + interval;
  bool is_shown_ = false;
};

void add_format_flags(CLI::App& command, InputFormat& format) {
  const std::vector<std::tuple<const char*, InputFormat, const char*>> formats = {
      {"--dumps", InputFormat::dumps, "PriorModel dumps"},
      {"--text", InputFormat::text, "Extra-P text"},
      {"--json", InputFormat::json, "Extra-P JSON or JSON Lines"},
      {"--talpas", InputFormat::json_lines, "TaLPas"},
      {"--cube", InputFormat::cube, "Score-P profiles"},
      {"--caliper", InputFormat::caliper, "Caliper profiles"},
      {"--experiment", InputFormat::experiment, "An .extra-p file"},
      {"--extra-p-3", InputFormat::extra_p_3, "An experiment of Extra-P 3"},
      {"--csv", InputFormat::table, "A CSV or TSV table"}};
  for (const auto& [flag, value, description] : formats) {
    const auto choose = [&format, chosen = value] {
      if (format != InputFormat::detect && format != chosen)
        throw CLI::ValidationError("give one input format at most");
      format = chosen;
    };
    command.add_flag_callback(flag, choose, description)
        ->group("Input format (detected unless given)");
  }
}

void add_reduction_options(CLI::App& command, ReadOptions& read) {
  CLI::Option* const ranks = add_choice(
      command, "--ranks", read.ranks,
      {{"mean", RankReduction::mean}, {"max", RankReduction::max}, {"sum", RankReduction::sum}},
      "How the ranks of a run become one value (default: mean)");
  ranks->group(group);
  const auto scale = [&read](const std::string& type) {
    read.ranks = type == "strong" ? RankReduction::sum : RankReduction::mean;
    read.threads =
        type == "weak_threaded" ? ThreadReduction::active_threads : ThreadReduction::all_threads;
  };
  command
      .add_option_function<std::string>(
          "--scaling", scale, "As in Extra-P: the mean of all threads, of busy ones, or their sum")
      ->transform(CLI::IsMember({"weak", "weak_threaded", "strong"}, CLI::ignore_case))
      ->type_name("")
      ->excludes(ranks)
      ->group(group);
}

void add_join_options(CLI::App& command, InputOptions& input) {
  constexpr const char* join_group = "Joining the counts of dumps with other times";
  const auto add = [&](const char* name, const char* form, const char* text,
                       void (JoinOptions::*take)(std::string_view)) {
    const auto take_all = [=, &join = input.read.join](const std::vector<std::string>& items) {
      try {
        for (const std::string& item : items)
          (join.*take)(item);
      } catch (const InputError& error) {
        throw CLI::ValidationError(name, error.what());
      }
    };
    return command.add_option_function<std::vector<std::string>>(name, take_all, text)
        ->allow_extra_args(false)
        ->type_name(form)
        ->group(join_group);
  };
  command.add_option("--counts", input.count_paths, "Take the counts from these dumps")
      ->allow_extra_args(false)
      ->type_name("DUMPS")
      ->group(join_group);
  add("--rename", "OLD=NEW,", "Give a parameter the name that it has in the dumps",
      &JoinOptions::add_renaming)
      ->delimiter(',');
  add("--given", "NAME=VALUE,", "The value of a parameter in the input that lacks it",
      &JoinOptions::add_given)
      ->delimiter(',');
  add("--match", "REGION=FUNCTION", "A timed region is this function, or the loop at FILE:LINE",
      &JoinOptions::add_match);
  add("--steps", "COUNTED:TIMED", "Scale the counts of the main loop to the timed steps",
      &JoinOptions::set_steps);
}

} // namespace

void InputOptions::add_to(CLI::App& command) {
  add_reduction_options(command, read);
  const auto add_list = [&](const char* name, std::vector<std::string>& list, const char* text) {
    return command.add_option(name, list, text)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->group(group);
  };
  add_list("--noise-free", read.count_metrics, "Metrics that are counts, and so serve as priors")
      ->type_name("METRIC,");
  command.add_flag("--include-partial", read.include_partial, "Use runs that ended early too")
      ->group(group);
  add_list("--parameters", read.parameters,
           "The parameters: columns of a table, or Caliper's metadata as KEY or NAME=KEY")
      ->type_name("NAME,");
  command
      .add_option("--ranks-per-node", read.node_ranks,
                  "Of the timed runs, if the input does not tell")
      ->check(CLI::Range(1.0, 1e6).description(""))
      ->type_name("N")
      ->group(group);
  command.add_option("--metric", read.metric, "The cost to rank and predict (default: the time)")
      ->type_name("NAME")
      ->group(group);
  add_choice(command, "--decimal", read.decimal,
             {{"point", DecimalMark::point}, {"comma", DecimalMark::comma}},
             "The decimal mark of a table (default: detected)")
      ->group(group);
  command
      .add_flag_callback(
          "--disable-progress", [this] { shows_progress = false; }, "Do not count the files read")
      ->group(group);
  // Extra-P needs this flag to keep repetitions; they are always kept here.
  command.add_flag("--keep-values")->group("");
  add_join_options(command, *this);
  add_format_flags(command, read.format);
}

void InputOptions::add_more_inputs(CLI::App& command) {
  command
      .add_option("more", more_paths,
                  "More dumps or profiles; dumps give their counts to any other input")
      ->type_name("PATH");
}

std::vector<std::filesystem::path> InputOptions::paths_with(const std::string& path) const {
  std::vector<std::filesystem::path> paths = {path};
  paths.insert(paths.end(), more_paths.begin(), more_paths.end());
  paths.insert(paths.end(), count_paths.begin(), count_paths.end());
  return paths;
}

Experiment InputOptions::load(const std::string& path) const {
  ReadOptions options = read;
  ProgressLine line;
  if (shows_progress && isatty(STDERR_FILENO) != 0)
    options.progress = [&](std::size_t done, std::size_t total) { line.update(done, total); };
  return read_experiments(paths_with(path), options);
}

void add_input_argument(CLI::App& command, std::string& path, const std::string& name) {
  command.add_option(name, path, "A folder of dumps or profiles, or a file of measurements")
      ->required()
      ->type_name("PATH");
}

} // namespace pm
