#include "io/table/layout.hpp"

#include "core/metrics.hpp"
#include "io/collector.hpp"
#include "io/table/cost.hpp"
#include "io/table/design.hpp"
#include "io/table/levels.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace pm::io {
namespace {

using Kind = TableColumn::Kind;
using Values = TableLayout::Values;

template <typename List, typename Item>
bool contains(const List& list, const Item& item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

/// The metric that a title such as `Visits` or `Time (ms)` names.
std::optional<std::string> standard_metric(const std::vector<std::string>& words) {
  const std::string joined = fmt::format("{}", fmt::join(words, "_"));
  if (joined == "value" || joined == "values")
    return std::string(default_metric);
  for (const Metric& standard : Metric::known())
    if ((standard.has(Metric::column) || standard.name == metric::time) && joined == standard.name)
      return standard.name;
  return std::nullopt;
}

/// The metric of a column that holds one repetition, such as `run 1` or `time_2`.
std::optional<std::string> repeated_metric(const TableColumn& column) {
  std::vector<std::string> stem = column.meaning.words;
  if (stem.size() < 2 || !is_digit(stem.back().front()) || metric::is_counter(column.title))
    return std::nullopt;
  stem.pop_back();
  if (stem.size() == 1 &&
      (stem[0] == "run" || stem[0] == "rep" || stem[0] == "repetition" || stem[0] == "trial"))
    return std::string(column.meaning.unit ? metric::time : default_metric);
  return standard_metric(stem);
}

std::string metric_of(const TableColumn& column) {
  if (const auto repeated = repeated_metric(column))
    return *repeated;
  const auto standard =
      column.meaning.is_rate ? std::nullopt : standard_metric(column.meaning.words);
  if (standard == default_metric && column.meaning.unit)
    return metric::time;
  // `bytes_ms` would be neither.
  return standard && (standard == metric::time || !column.meaning.unit) ? *standard : column.title;
}

bool is_units(const TableColumn& column) {
  return column.kind != Kind::number && (column.meaning.has("unit") || column.meaning.has("units"));
}

/// `solve_unit` goes with `solve_value`, `time_unit` with `cpu_time`, and `unit` with the column
/// before it.
bool gives_unit(const Table& table, std::size_t units, std::size_t column) {
  const Title& title = table.columns[column].meaning;
  const std::vector<std::string>& words = table.columns[units].meaning.words;
  if (words.size() == 1)
    return column + 1 == units || table.columns[column].plain_title() == "value";
  if (words.size() == 2 && words[0] == "time")
    return title.is_time && !title.unit;
  const std::vector<std::string> stem(words.begin(), words.end() - 1);
  return title.words == stem ||
         (title.words.size() == words.size() && title.words.back() == "value" &&
          std::equal(stem.begin(), stem.end(), title.words.begin()));
}

/// Such as `2024-01-31T10:00`, `1/31/24` or `31.01.2024`.
bool looks_like_date(std::string_view text) {
  const std::string_view start = text.substr(0, text.find_first_not_of("0123456789-/."));
  return std::count_if(start.begin(), start.end(), [](char c) { return !is_digit(c); }) == 2;
}

/// `10:00:00` after a date is no duration.
bool is_time_of_day(const Table& table, std::size_t column) {
  return column > 0 && looks_like_date(table.columns[column - 1][0].text) &&
         table.columns[column].plain_title() == "time" &&
         table.columns[column][0].text.find(':') != std::string::npos;
}

/// Where no column could be a parameter, one may be inside the names.
void split_names(Table& table) {
  for (const TableColumn& column : table.columns)
    if (column.is_numeric() && column.varies() && !column.meaning.is_time && !column.numbers_runs())
      if (const Levels levels(column); levels.is_whole && (levels.is_round || levels.is_regular))
        return;
  for (std::size_t i = 0; i < table.columns.size(); ++i)
    if (table.columns[i].kind == Kind::text && !looks_like_date(table.columns[i][0].text) &&
        table.split_arguments(i))
      return;
}

class LayoutFinder {
public:
  LayoutFinder(Table& table, const ReadOptions& options) : table_(table), options_(options) {}

  TableLayout find() && {
    split_names(table_);
    find_keys();
    apply_options();
    for (std::size_t i = 0; i < table_.columns.size(); ++i)
      if (is_units(table_.columns[i]) && table_.columns[i].kind == Kind::text)
        units_.push_back(i);
    for (std::size_t i = 0; i < table_.columns.size(); ++i)
      classify(i);
    suggest_cost();
    const TableDesign design = find_design(table_, open_);
    layout_.parameters = design.parameters;
    layout_.series = design.series;
    collect_values(design);
    if (layout_.parameters.empty() || layout_.values.empty())
      table_.fail("a table needs a column for a parameter and one of values; name the parameters' "
                  "columns with --parameters");
    if (layout_.metric)
      keep_one_metric();
    explain(design);
    if (!layout_.metric && options_.needs_cost)
      settle_cost(design);
    return std::move(layout_);
  }

private:
  void set_once(std::optional<std::size_t>& slot, std::size_t column) const {
    if (slot)
      table_.fail(fmt::format("columns {} and {} mean the same; rename or remove one",
                              table_.titles({*slot}), table_.titles({column})));
    slot = column;
  }

  void find_keys() {
    std::optional<std::size_t> name;
    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
      const TableColumn& column = table_.columns[i];
      const std::string title = column.plain_title();
      if (contains(options_.parameters, column.title))
        continue;
      if (title == "callpath" || title == "region" || title == "function" || title == "kernel" ||
          title == "path")
        set_once(layout_.call_path, i);
      else if (title == "metric")
        set_once(layout_.metric, i);
      else if (title == "oversubscribed")
        set_once(layout_.oversubscribed, i);
      // A name that no two rows share is a run's.
      else if (title == "name" && column.kind == Kind::text &&
               (column.cells.size() < column.rows.size() || column.rows.size() < 3))
        name = i;
    }
    if (!layout_.call_path)
      layout_.call_path = name;
    for (const auto& key : {layout_.call_path, layout_.metric})
      if (key)
        open_.keys.push_back(*key);
  }

  void apply_options() {
    open_.is_all_given = !options_.parameters.empty();
    const auto give = [&](std::size_t column) {
      if (!contains(open_.given, column))
        open_.given.push_back(column);
    };
    for (const std::string& name : options_.parameters)
      give(table_.require(name));
    for (const auto& [name, wanted] : options_.where) {
      const std::size_t column = table_.require(name);
      table_.keep_rows(column, wanted);
      if (table_.columns[column].is_numeric() && !contains(open_.keys, column))
        give(column);
    }
    if (!options_.metric.empty() && !layout_.metric)
      named_cost_ = find_values(options_.metric);
  }

  /// By the column's title or by its metric's name.
  [[nodiscard]] std::size_t find_values(const std::string& name) const {
    for (std::size_t i = 0; i < table_.columns.size() && !table_.find(name); ++i)
      if (const TableColumn& column = table_.columns[i];
          metric_of(column) == name || column.meaning.in_seconds == name)
        return i;
    return table_.require(name);
  }

  [[nodiscard]] Values values_of(std::size_t column) const {
    Values values{column, metric_of(table_.columns[column]), std::nullopt};
    for (const std::size_t units : units_)
      if (gives_unit(table_, units, column))
        values.units = units;
    return values;
  }

  [[nodiscard]] bool is_count(const Values& values) const {
    return Metric::of(values.metric).is_count() ||
           table_.columns[values.column].meaning.has("papi") ||
           contains(options_.count_metrics, values.metric);
  }

  void classify(std::size_t i) {
    const TableColumn& column = table_.columns[i];
    if (contains(open_.keys, i) || contains(open_.given, i) || is_units(column) ||
        i == layout_.oversubscribed ||
        (i != named_cost_ && (column.numbers_runs() || is_time_of_day(table_, i))))
      return;
    const Values values = values_of(i);
    // A time that cannot be read must not give way to another column.
    const bool is_required =
        i == named_cost_ || values.metric == default_metric ||
        (column.meaning.is_time && column.meaning.scope == Title::Scope::whole &&
         !looks_like_date(column[0].text) && !is_run_label(column));
    if (column.kind == Kind::text && !is_required)
      open_.texts.push_back(i);
    if (!column.is_numeric() && !is_required)
      return;
    values_.push_back(values);
    open_.numbers.push_back(i);
    if (is_required || holds_times(table_, values) || is_count(values) || column.meaning.is_rate ||
        column.meaning.is_statistic || repeated_metric(column))
      open_.results.insert(i);
  }

  /// Text under a title such as `timing`, in which no cell starts with a digit.
  static bool is_run_label(const TableColumn& column) {
    return column.kind == Kind::text && std::none_of(column.cells.begin(), column.cells.end(),
                                                     [](const TableColumn::Cell& cell) {
                                                       return !cell.text.empty() &&
                                                              is_digit(cell.text.front());
                                                     });
  }

  /// The search for parameters needs one result, before the cost can be chosen among them all.
  void suggest_cost() {
    open_.cost = named_cost_;
    if (open_.cost)
      return;
    for (const Values& values : likeliest_costs(table_, values_))
      if (!open_.cost || Levels(table_.columns[*open_.cost]).look_designed())
        open_.cost = values.column;
  }

  void collect_values(const TableDesign& design) {
    std::map<std::string, std::optional<std::size_t>> column_of_metric;
    std::map<std::string, std::vector<std::size_t>> repetitions;
    for (const Values& values : values_) {
      if (contains(design.parameters, values.column) || contains(design.running, values.column))
        continue;
      layout_.values.push_back(values);
      if (repeated_metric(table_.columns[values.column]))
        repetitions[values.metric].push_back(values.column);
      else
        set_once(column_of_metric[values.metric], values.column);
    }
    const auto number = [&](std::size_t i) {
      return *parse_number(table_.columns[i].meaning.words.back());
    };
    for (const auto& [metric, columns] : repetitions)
      if (std::abs(number(columns.back()) - number(columns.front())) + 1 !=
          static_cast<double>(columns.size()))
        layout_.doubts.push_back(
            fmt::format("took {} for repetitions; if the numbers are a parameter's values, give "
                        "that parameter a column, and each value its rows",
                        table_.titles(columns)));
  }

  /// Beside a column that names the metric, only one column, or its repetitions, holds values.
  void keep_one_metric() {
    const auto is_default = [](const Values& values) { return values.metric == default_metric; };
    std::vector<Values> kept;
    std::copy_if(layout_.values.begin(), layout_.values.end(), std::back_inserter(kept),
                 is_default);
    if (kept.empty())
      kept = likeliest_costs(table_, layout_.values);
    if (kept.empty())
      kept = layout_.values;
    std::vector<std::size_t> columns;
    for (const Values& values : kept)
      columns.push_back(values.column);
    if (kept.front().metric != kept.back().metric)
      table_.fail("a table with a 'metric' column must have one column of values, but it has " +
                  table_.titles(columns));
    std::vector<std::size_t> others;
    for (const Values& values : layout_.values)
      if (!contains(columns, values.column) && table_.columns[values.column].varies())
        others.push_back(values.column);
    if (!others.empty() && !open_.is_all_given)
      layout_.doubts.push_back(fmt::format("left out {}, since the values are in {}",
                                           table_.titles(others), table_.titles(columns)));
    layout_.values = std::move(kept);
  }

  void settle_cost(const TableDesign& design) {
    if (named_cost_) {
      if (contains(layout_.parameters, *named_cost_))
        table_.fail(table_.titles({*named_cost_}) + " cannot be both a parameter and the cost");
      layout_.cost = metric_of(table_.columns[*named_cost_]);
      return;
    }
    std::vector<Values> rivals;
    for (const Values& values : layout_.values)
      if (holds_times(table_, values) ||
          (!is_count(values) && design.followers.count(values.column) == 0))
        rivals.push_back(values);
    choose_cost(table_, rivals, layout_);
  }

  void explain(const TableDesign& design) {
    for (const std::size_t column : design.unused)
      layout_.doubts.push_back(fmt::format("column {} is taken for no parameter, so rows that "
                                           "differ only in it count as repetitions",
                                           table_.titles({column})));
    for (const std::size_t column : design.series)
      layout_.doubts.push_back(fmt::format(
          "column {} separates {} series, which a total adds up; --where {} takes one alone",
          table_.titles({column}), Partition(table_.columns[column]).count,
          quote(table_.columns[column].title + "=" + table_.columns[column][0].text)));
    if (!design.is_guess)
      return;
    std::vector<std::size_t> varying;
    std::vector<std::size_t> others;
    for (const std::size_t column : open_.numbers)
      if (table_.columns[column].varies() && contains(design.parameters, column))
        varying.push_back(column);
      else if (table_.columns[column].varies() && open_.results.count(column) == 0)
        others.push_back(column);
    layout_.doubts.push_back(
        fmt::format("took {} for the parameter{}{}; --parameters says otherwise",
                    table_.titles(varying), varying.size() == 1 ? "" : "s",
                    others.empty() ? "" : ", and not " + table_.titles(others)));
  }

  Table& table_;
  const ReadOptions& options_;
  OpenColumns open_;
  std::vector<Values> values_; ///< For each of `open_.numbers`, in case it is a result.
  std::vector<std::size_t> units_;
  std::optional<std::size_t> named_cost_;
  TableLayout layout_;
};

} // namespace

TableLayout lay_out(Table& table, const ReadOptions& options) {
  return LayoutFinder(table, options).find();
}

} // namespace pm::io
