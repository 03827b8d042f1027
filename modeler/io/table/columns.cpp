#include "io/table/columns.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "io/collector.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

namespace pm::io {
namespace {

enum class Role : std::uint8_t { unknown, ignored, call_path, metric_name, parameter, values };

/// A title in lower case without punctuation, so that `Call path` is `callpath`.
std::string plain(std::string_view title) {
  std::string letters = lower_case(title);
  const auto is_punctuation = [](char c) { return (c & 0x80) == 0 && std::isalnum(c) == 0; };
  letters.erase(std::remove_if(letters.begin(), letters.end(), is_punctuation), letters.end());
  return letters;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Seconds in the unit of a title such as `time`, `Time (ms)` or `time_us`.
std::optional<double> time_unit(std::string_view title) {
  static const std::map<std::string, double> units = {
      {"", 1},      {"s", 1},     {"sec", 1},   {"seconds", 1}, {"ms", 1e-3}, {"us", 1e-6},
      {"µs", 1e-6}, {"μs", 1e-6}, {"ns", 1e-9}, {"min", 60},    {"h", 3600}};
  const std::string word = plain(title);
  const auto unit = starts_with(word, metric::time) ? units.find(word.substr(4)) : units.end();
  // `time_min` is more likely a minimum than minutes.
  const bool is_bracketed = title.find_first_of("([") != std::string_view::npos;
  if (unit == units.end() || (unit->first == "min" && !is_bracketed))
    return std::nullopt;
  return unit->second;
}

std::optional<std::string> standard_metric(std::string_view title) {
  for (const Metric& standard : Metric::known())
    if (standard.has(Metric::column) && plain(title) == plain(standard.name))
      return standard.name;
  return time_unit(title) ? std::optional<std::string>(metric::time) : std::nullopt;
}

/// The metric of a column that holds one repetition, such as `run 1` or `time_2`.
std::optional<std::string> repeated_metric(std::string_view title) {
  const std::string word = plain(title);
  const std::string stem = word.substr(0, word.find_last_not_of("0123456789") + 1);
  if (stem == word || metric::is_counter(title))
    return std::nullopt;
  if (is_one_of(stem, {"run", "rep", "repetition", "trial", "value"}))
    return std::string(default_metric);
  return standard_metric(stem);
}

Role role_by_title(const std::string& title) {
  const std::string word = plain(title);
  if (is_one_of(word, {"callpath", "region", "function", "kernel", "path"}))
    return Role::call_path;
  if (word == "metric")
    return Role::metric_name;
  if (is_one_of(word, {"", "rep", "repetition", "repeat", "run", "trial", "id", "index"}) ||
      starts_with(word, "unnamed") || word == "timestamp")
    return Role::ignored;
  if (word.size() == 1 ||
      is_one_of(word, {"np", "ranks", "procs", "nprocs", "processes", "threads", "nodes", "cores",
                       "size", "steps", "timesteps", "iterations"}))
    return Role::parameter;
  if (standard_metric(title) || repeated_metric(title) || metric::is_counter(title) ||
      starts_with(word, "papi") || ends_with(word, "time") ||
      is_one_of(word, {"value", "values", "seconds", "duration", "elapsed", "calls"}))
    return Role::values;
  return Role::unknown;
}

class ColumnAssigner {
public:
  ColumnAssigner(const std::vector<ColumnSurvey>& columns, const std::string& file,
                 std::size_t line)
      : columns_(columns), file_(file), line_(line) {
    for (const ColumnSurvey& column : columns) {
      const Role role = role_by_title(column.title);
      const bool is_empty = column.numbers + column.words == 0;
      roles_.push_back(is_empty && role == Role::unknown ? Role::ignored : role);
    }
  }

  TableLayout assign(const std::vector<std::string>& parameters) && {
    assign_text_columns();
    if (parameters.empty())
      guess_numeric_columns();
    else
      assign_named_parameters(parameters);
    for (std::size_t i = 0; i < roles_.size(); ++i)
      add_to_layout(i);
    if (layout_.parameters.empty() || layout_.values.empty())
      fail("a table needs a column for a parameter and one of values; name the parameters' "
           "columns with --parameters");
    if (layout_.metric && layout_.values.size() > 1 && !column_of_metric_.empty())
      fail("a table with a 'metric' column must have one column of values, but it has " +
           titles_with(Role::values));
    return std::move(layout_);
  }

private:
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(file_, line_, cause); }

  [[nodiscard]] bool has(Role role) const {
    return std::find(roles_.begin(), roles_.end(), role) != roles_.end();
  }

  [[nodiscard]] std::string titles_with(Role role) const {
    std::vector<std::string> titles;
    for (std::size_t i = 0; i < roles_.size(); ++i)
      if (roles_[i] == role)
        titles.push_back(quote(columns_[i].title));
    return list_some(titles, 8);
  }

  void assign_text_columns() {
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (roles_[i] != Role::unknown || columns_[i].is_numeric())
        continue;
      roles_[i] = Role::ignored;
      if (plain(columns_[i].title) == "name" && !has(Role::call_path))
        roles_[i] = Role::call_path;
      else if (columns_[i].varies)
        layout_.doubts.push_back(fmt::format(
            "column {} is not used, so rows that differ only in it count as repetitions",
            quote(columns_[i].title)));
    }
  }

  void assign_named_parameters(const std::vector<std::string>& parameters) {
    const bool is_long = has(Role::metric_name);
    for (Role& role : roles_)
      if (role == Role::unknown || role == Role::parameter)
        role = is_long && has(Role::values) ? Role::ignored : Role::values;
    for (const std::string& name : parameters) {
      const auto found = std::find_if(columns_.begin(), columns_.end(),
                                      [&](const auto& column) { return column.title == name; });
      if (found == columns_.end())
        fail(fmt::format("there is no column {}", quote(name)));
      roles_[found - columns_.begin()] = Role::parameter;
    }
  }

  /// Parameters stand before values, as a rule.
  void guess_numeric_columns() {
    bool is_guess = !has(Role::values);
    if (is_guess) {
      const auto last = std::find_if(roles_.rbegin(), roles_.rend(), [](Role role) {
        return role == Role::unknown || role == Role::parameter;
      });
      if (last != roles_.rend())
        *last = Role::values;
    }
    const bool is_long = has(Role::metric_name);
    bool past_parameters = false;
    bool has_parameter = false;
    for (Role& role : roles_) {
      if (role == Role::unknown) {
        is_guess = is_guess || past_parameters;
        role = past_parameters && !is_long ? Role::values : Role::parameter;
      }
      has_parameter = has_parameter || role == Role::parameter;
      past_parameters = past_parameters || (has_parameter && role == Role::values);
    }
    if (is_guess)
      layout_.doubts.push_back(
          fmt::format("took {} for parameters and {} for values; --parameters says otherwise",
                      titles_with(Role::parameter), titles_with(Role::values)));
  }

  void set_once(std::optional<std::size_t>& slot, std::size_t column) const {
    if (slot)
      fail(fmt::format("columns {} and {} mean the same; rename or remove one",
                       quote(columns_[*slot].title), quote(columns_[column].title)));
    slot = column;
  }

  void add_to_layout(std::size_t column) {
    const std::string& title = columns_[column].title;
    if (roles_[column] == Role::call_path) {
      set_once(layout_.call_path, column);
    } else if (roles_[column] == Role::metric_name) {
      set_once(layout_.metric, column);
    } else if (roles_[column] == Role::parameter) {
      layout_.parameters.push_back(column);
    } else if (roles_[column] == Role::values && repeated_metric(title)) {
      layout_.values.push_back({column, *repeated_metric(title)});
    } else if (roles_[column] == Role::values) {
      const std::string name = starts_with(plain(title), "value")
                                   ? std::string(default_metric)
                                   : standard_metric(title).value_or(title);
      set_once(column_of_metric_[name], column);
      layout_.values.push_back({column, name, time_unit(title).value_or(1)});
    }
  }

  const std::vector<ColumnSurvey>& columns_;
  const std::string& file_;
  std::size_t line_;
  std::vector<Role> roles_;
  std::map<std::string, std::optional<std::size_t>> column_of_metric_;
  TableLayout layout_;
};

} // namespace

TableLayout assign_columns(const std::vector<ColumnSurvey>& columns,
                           const std::vector<std::string>& parameters, const std::string& file,
                           std::size_t line) {
  return ColumnAssigner(columns, file, line).assign(parameters);
}

} // namespace pm::io
