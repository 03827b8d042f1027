#include "api/settings.hpp"

#include "api/value_list.hpp"
#include "core/input_error.hpp"
#include "core/names.hpp"
#include "counts/decomposition.hpp"
#include "io/text.hpp"
#include "pipeline/preparation.hpp"
#include "queries/prediction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

using Texts = std::vector<std::string>;

struct Option {
  std::string name;
  std::function<void(Settings&, const std::string&)> set;
  /// The values that would set it as it is. Null for one that does not shape the models.
  std::function<Texts(const Settings&)> get;
};

Texts split_at_commas(const std::string& text) {
  Texts parts = split(text, ',');
  parts.erase(std::remove(parts.begin(), parts.end(), ""), parts.end());
  return parts;
}

/// `member` gives the option's place in settings that may be const.
template <typename Value, typename Member>
Option choice(const std::string& name, Member member, const Texts& words,
              const std::vector<Value>& values) {
  return {name,
          [=](Settings& settings, const std::string& word) {
            member(settings) = values[index_of_choice(name, word, words)];
          },
          [=](const Settings& settings) {
            const auto found = std::find(values.begin(), values.end(), member(settings));
            return found == values.end() ? Texts() : Texts{words[found - values.begin()]};
          }};
}

template <typename Member>
Option word(const std::string& name, Member member) {
  return {name, [=](Settings& settings, const std::string& value) { member(settings) = value; },
          [=](const Settings& settings) { return Texts{member(settings)}; }};
}

template <typename Member>
Option list(const std::string& name, Member member) {
  return {name,
          [=](Settings& settings, const std::string& value) {
            for (std::string& part : split_at_commas(value))
              member(settings).push_back(std::move(part));
          },
          [=](const Settings& settings) { return member(settings); }};
}

template <typename Pairs>
Texts with_equals(const Pairs& pairs) {
  Texts all;
  for (const auto& [name, value] : pairs)
    all.push_back(fmt::format("{}={}", name, value));
  return all;
}

void add_to_join(Settings& settings, const std::string& name,
                 void (JoinOptions::*add)(std::string_view), const std::string& text) {
  try {
    (settings.reading.join.*add)(text);
  } catch (const InputError& error) {
    throw InputError("--" + name, error.what());
  }
}

template <typename Pairs>
Option pairs(const std::string& name, Pairs JoinOptions::*member,
             void (JoinOptions::*add)(std::string_view)) {
  return {name,
          [=](Settings& settings, const std::string& value) {
            for (const std::string& part : split_at_commas(value))
              add_to_join(settings, name, add, part);
          },
          [=](const Settings& settings) { return with_equals(settings.reading.join.*member); }};
}

void set_node_ranks(Settings& settings, const std::string& text) {
  settings.reading.node_ranks = whole_number("ranks-per-node", text, 1, Settings::most_places);
}

Option not_saved(Option option) {
  option.get = nullptr;
  return option;
}

void tune(Settings& settings, const std::string& text) {
  const auto& all = CountOptions::descriptions();
  for (const auto& entry : parse_assignments(text, "--tune")) {
    const auto option = std::find_if(all.begin(), all.end(),
                                     [&](const auto& each) { return each.name == entry.first; });
    if (option == all.end()) {
      std::string known;
      for (const auto& each : all)
        known += fmt::format("\n  {}={}  {}", each.name, CountOptions().*each.value, each.meaning);
      throw InputError(
          fmt::format("--tune: there is no constant '{}'; there are:{}", entry.first, known));
    }
    if (entry.second < 0 || entry.second > option->most)
      throw InputError(fmt::format("--tune: {} goes from 0 to {}", entry.first, option->most));
    settings.model.counts.*option->value = entry.second;
  }
}

Texts tuned(const Settings& settings) {
  Texts changes;
  for (const auto& each : CountOptions::descriptions())
    if (const double value = settings.model.counts.*each.value; value != CountOptions().*each.value)
      changes.push_back(fmt::format("{}={}", each.name, value));
  return changes;
}

void assume(Settings& settings, const std::string& text) {
  auto [place, trips] = split_at_equals(text, "--assume", "solver.c:41=2000");
  settings.model.assumptions.push_back({std::move(place), std::move(trips)});
}

Texts assumed(const Settings& settings) {
  Texts all;
  for (const Assumption& each : settings.model.assumptions)
    all.push_back(each.place + "=" + each.trips);
  return all;
}

/// Extra-P's way to say how ranks and threads become one value.
Option scaling() {
  const Texts words{"weak", "weak_threaded", "strong"};
  return {"scaling",
          [=](Settings& settings, const std::string& word) {
            const std::string& type = words[index_of_choice("scaling", word, words)];
            settings.reading.ranks = type == "strong" ? RankReduction::sum : RankReduction::mean;
            settings.reading.threads = type == "weak_threaded" ? ThreadReduction::active_threads
                                                               : ThreadReduction::all_threads;
          },
          [](const Settings& settings) -> Texts {
            if (settings.reading.threads == ThreadReduction::per_rank)
              return {};
            if (settings.reading.threads == ThreadReduction::active_threads)
              return {"weak_threaded"};
            return {settings.reading.ranks == RankReduction::sum ? "strong" : "weak"};
          }};
}

void set_threads(Settings& settings, const std::string& text) {
  settings.threads = whole_number("threads", text, 1, Settings::most_threads);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name of a member.
#define MEMBER(name)                                                                               \
  [](auto& settings) -> auto& {                                                                    \
    return settings.name;                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

const std::vector<Option>& options() {
  static const std::vector<Option> all{
      choice<Method>("method", MEMBER(model.method), {"auto", "prior", "classic", "dnn"},
                     {Method::automatic, Method::prior, Method::classic, Method::dnn}),
      choice<Measure>(
          "measure", MEMBER(model.measure), {"robust", "mean", "median", "minimum", "maximum"},
          {Measure::robust, Measure::mean, Measure::median, Measure::minimum, Measure::maximum}),
      choice<OversubscribedTimes>(
          "oversubscribed-times", MEMBER(model.oversubscribed), {"auto", "use", "ignore"},
          {OversubscribedTimes::automatic, OversubscribedTimes::use, OversubscribedTimes::ignore}),
      {"where",
       [](Settings& settings, const std::string& text) {
         settings.where += (settings.where.empty() ? "" : ",") + text;
       },
       [](const Settings& settings) { return split_at_commas(settings.where); }},
      word("ranks-parameter", MEMBER(model.ranks_parameter)),
      {"assume", assume, assumed},
      {"derive",
       [](Settings& settings, const std::string& text) { settings.derived.push_back(text); },
       [](const Settings& settings) { return settings.derived; }},
      {"tune", tune, tuned},
      {"threads", set_threads},
      scaling(),
      choice<RankReduction>("ranks", MEMBER(reading.ranks), {"mean", "max", "sum"},
                            {RankReduction::mean, RankReduction::max, RankReduction::sum}),
      word("metric", MEMBER(reading.metric)),
      list("noise-free", MEMBER(reading.count_metrics)),
      list("parameters", MEMBER(reading.parameters)),
      {"ranks-per-node", set_node_ranks,
       [](const Settings& settings) {
         const std::optional<double>& ranks = settings.reading.node_ranks;
         return ranks ? Texts{fmt::format("{}", *ranks)} : Texts();
       }},
      pairs("rename", &JoinOptions::renamed, &JoinOptions::add_renaming),
      pairs("given", &JoinOptions::given, &JoinOptions::add_given),
      {"match",
       [](Settings& settings, const std::string& text) {
         add_to_join(settings, "match", &JoinOptions::add_match, text);
       },
       [](const Settings& settings) { return with_equals(settings.reading.join.matches); }},
      {"steps",
       [](Settings& settings, const std::string& text) {
         add_to_join(settings, "steps", &JoinOptions::set_steps, text);
       },
       [](const Settings& settings) {
         const auto& steps = settings.reading.join.steps;
         return steps ? Texts{fmt::format("{}:{}", steps->counted, steps->timed)} : Texts();
       }},
      choice<bool>("include-partial", MEMBER(reading.include_partial), {"false", "true"},
                   {false, true}),
      not_saved(choice<DecimalMark>("decimal", MEMBER(reading.decimal), {"point", "comma"},
                                    {DecimalMark::point, DecimalMark::comma})),
      not_saved(choice<InputFormat>(
          "input-format", MEMBER(reading.format),
          {"dumps", "text", "json", "talpas", "cube", "experiment", "csv", "caliper", "extra-p-3"},
          {InputFormat::dumps, InputFormat::text, InputFormat::json, InputFormat::json_lines,
           InputFormat::cube, InputFormat::experiment, InputFormat::table, InputFormat::caliper,
           InputFormat::extra_p_3}))};
  return all;
}

#undef MEMBER

const Option& option_named(const std::string& name) {
  for (const Option& option : options())
    if (option.name == name)
      return option;
  throw InputError(fmt::format("there is no option {}; there are {}", io::quote(name),
                               fmt::join(Settings::names(), ", ")));
}

/// An option's values among the saved ones, or else its default.
Texts saved_values(const Option& option, const OptionValues& saved) {
  Texts values;
  for (const auto& [name, value] : saved)
    if (name == option.name)
      values.push_back(value);
  return values.empty() ? option.get({}) : values;
}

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

bool is_identifier(const std::string& name) {
  const auto is_allowed = [](char c) {
    return io::is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  return !io::is_digit(name.front()) && std::all_of(name.begin(), name.end(), is_allowed);
}

/// It may use the parameters, the input's own derived values, and those before it.
void derive(const std::string& text, Experiment& experiment) {
  const auto [name, definition] = split_at_equals(text, "--derive", "V=nx*ny*nz");
  Experiment varying = describe({experiment.parameters, experiment.points}, "").experiment;
  varying.derived = experiment.derived;
  const Names names = names_of(varying);
  try {
    if (names.count(name) > 0)
      throw std::invalid_argument("that name is taken by a parameter or a derived value");
    if (!is_identifier(name))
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

} // namespace

void Settings::set(const std::string& name, const std::string& value) {
  const InputFormat format = reading.format;
  option_named(name).set(*this, value);
  if (format != InputFormat::detect && format != reading.format)
    throw InputError("give one input format at most");
  stated.insert(name);
  if (stated.count("ranks") > 0 && stated.count("scaling") > 0)
    throw InputError("--ranks excludes --scaling");
}

Texts Settings::names() {
  Texts all;
  for (const Option& option : options())
    all.push_back(option.name);
  return all;
}

OptionValues Settings::to_save() const {
  OptionValues saved;
  for (const Option& option : options())
    if (option.get && option.get(*this) != option.get({}))
      for (std::string& value : option.get(*this))
        saved.emplace_back(option.name, std::move(value));
  return saved;
}

void Settings::adopt(const OptionValues& saved) {
  const bool states_ranks = stated.count("ranks") + stated.count("scaling") > 0;
  for (const Option& option : options()) {
    const bool is_about_ranks = option.name == "ranks" || option.name == "scaling";
    if (!option.get || stated.count(option.name) > 0 || (is_about_ranks && states_ranks) ||
        option.get(*this) != option.get({}))
      continue;
    for (const auto& [name, value] : saved)
      if (name == option.name)
        option.set(*this, value);
  }
}

void Settings::require_agreement(const OptionValues& saved, const std::string& source) const {
  for (const std::string& name : stated) {
    const Option& option = option_named(name);
    if (!option.get || option.get(*this) == saved_values(option, saved))
      continue;
    std::string used;
    for (const auto& [saved_name, value] : saved)
      used += fmt::format(" --{} {}", saved_name, value);
    throw InputError(source, fmt::format("these saved models were fitted with{}, and --{} cannot "
                                         "change them; fit the measurements again",
                                         used.empty() ? " the default options" : used, name));
  }
}

std::pair<std::string, std::string> split_at_equals(const std::string& text, const char* option,
                                                    const char* example) {
  if (text.find('=') == std::string::npos || trimmed(text).front() == '=')
    throw InputError(fmt::format("{} {}: write it as {}", option, text, example));
  return parse_assignment(text);
}

std::size_t index_of_choice(const std::string& name, const std::string& value,
                            const Texts& choices) {
  const auto found = std::find(choices.begin(), choices.end(), lower_case(value));
  if (found == choices.end())
    throw InputError(
        fmt::format("--{}: {} is not one of {}", name, io::quote(value), fmt::join(choices, ", ")));
  return found - choices.begin();
}

std::size_t whole_number(const std::string& name, const std::string& value, std::size_t least,
                         std::size_t most) {
  const double number = io::parse_number(value).value_or(-1);
  if (number < static_cast<double>(least) || number > static_cast<double>(most) ||
      number != std::round(number))
    throw InputError(fmt::format("--{}: {} is not a whole number from {} to {}", name,
                                 io::quote(value), least, most));
  return static_cast<std::size_t>(number);
}

Experiment read_measurements(const Settings& settings,
                             const std::function<Experiment(const ReadOptions&)>& read) {
  ReadOptions reading = settings.reading;
  reading.statistic = stored_statistic(settings.model.measure);
  // Numbers select points in any input; texts select the rows of a table.
  std::map<std::string, double> numbers;
  for (const std::string& pair : split_at_commas(settings.where)) {
    const auto [name, text] = split_at_equals(pair, "--where", "p=8 or method=cg");
    if (numbers.count(name) + reading.where.count(name) > 0)
      throw InputError(fmt::format("--where {}: {} is given twice", settings.where, name));
    if (const auto value = io::parse_number(trimmed(text)); value && std::isfinite(*value))
      numbers.emplace(name, *value);
    else
      reading.where.emplace(name, trimmed(text));
  }
  Experiment experiment = read(reading);
  keep_points(experiment, numbers);
  for (const std::string& text : settings.derived)
    derive(text, experiment);
  return experiment;
}

Experiment measurements_of(const ExperimentModels& models) {
  Experiment experiment = models.experiment;
  const Parameters& varying = models.experiment.parameters;
  std::vector<std::string> names = varying.names();
  for (const auto& [name, value] : varying.fixed()) {
    names.push_back(name);
    for (Point& point : experiment.points)
      point.push_back(value);
  }
  experiment.parameters = Parameters(std::move(names));
  experiment.parameters.set_ranks(varying.ranks());
  experiment.parameters.set_threads(varying.threads());
  experiment.parameters.fixed_ranks = varying.fixed_ranks;
  experiment.parameters.fixed_threads = varying.fixed_threads;
  return experiment;
}

} // namespace pm
