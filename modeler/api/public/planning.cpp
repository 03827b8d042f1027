// Which run to ask for, as a table and as a document.

#include "api/public/laws.hpp"
#include "api/value_list.hpp"
#include "core/names.hpp"
#include "io/duration.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <regex>

namespace priormodel {
namespace {

constexpr std::pair<const char*, std::optional<pm::Interval> pm::PlanRow::*> amounts[] = {
    {"time", &pm::PlanRow::time},
    {"core_hours", &pm::PlanRow::core_hours},
    {"work", &pm::PlanRow::work},
    {"efficiency", &pm::PlanRow::efficiency},
    {"rank_memory", &pm::PlanRow::rank_memory},
    {"node_memory", &pm::PlanRow::node_memory}};

std::optional<double> as_number(std::string_view text) {
  try {
    return pm::parse_number(std::string(text));
  } catch (const pm::InputError&) {
    return std::nullopt;
  }
}

/// Splits at the commas outside brackets, so that `n=min(p,8)` stays whole.
std::vector<std::string> assignments_in(const std::string& text) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : text) {
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    if (c == ',' && depth == 0)
      parts.emplace_back();
    else
      parts.back() += c;
  }
  return parts;
}

void set_values(const std::string& text, pm::PlanOptions& options) {
  for (const std::string& part : assignments_in(text)) {
    const auto [name, rest] = pm::parse_assignment(part);
    const std::string value(pm::trimmed(rest));
    if (options.at.count(name) + options.formulas.count(name) > 0)
      throw pm::InputError(name + " is given twice; --param takes the list of ranks");
    if (const std::optional<double> number = as_number(value))
      options.at[name] = *number;
    else
      options.formulas[name] = value;
  }
}

double parse_deadline(const std::string& text) {
  // Slurm reads `1:30` as minutes and seconds, and people often mean hours and minutes.
  if (std::count(text.begin(), text.end(), ':') == 1)
    throw pm::InputError("that could be hours or minutes; write 1:30:00 or 90min");
  const std::optional<double> bare = as_number(text);
  if (const auto seconds = bare ? bare : pm::io::parse_duration(text, as_number))
    return *seconds;
  throw pm::InputError("write seconds, or a time such as 30min, 2h or 1-12:00:00");
}

/// Prefixes are binary, as they are for Slurm.
double parse_memory(const std::string& text) {
  std::smatch match;
  const std::regex size(R"(\s*([0-9.e+]+)\s*(b|[kmgt](i?b)?)\s*)", std::regex::icase);
  if (!std::regex_match(text, match, size) || as_number(match.str(1)).value_or(0) <= 0)
    throw pm::InputError("write a size with its unit, such as 256G");
  const auto prefix = std::string_view("bkmgt").find(pm::lower_case(match.str(2)).front());
  return pm::parse_number(match.str(1)) * std::pow(1024, prefix);
}

double parse_efficiency(const std::string& text) {
  const bool has_sign = text.back() == '%';
  const double value = pm::parse_number(text.substr(0, text.size() - (has_sign ? 1 : 0)));
  return has_sign || value > 1 ? value / 100 : value;
}

Query::Names plan_options(Query::Names more) {
  more.insert(more.end(), {"at", "scaling", "deadline", "budget", "efficiency", "node-cores",
                           "node-memory", "node-ranks", "times-from"});
  return more;
}

/// Adds the query's options to what is wanted.
std::pair<Models, pm::Plan> make_plan(Source& source, const Query& query, pm::PlanOptions wanted) {
  const auto parsed = [&](const std::string& name, double (*parse)(const std::string&)) {
    std::optional<double> value;
    if (const std::string text = query.text(name).value_or(""); !text.empty())
      parse_option(("--" + name).c_str(), text, [&] { value = parse(text); });
    return value;
  };
  for (const std::string& text : query.all("at"))
    parse_option("--at", text, [&] { set_values(text, wanted); });
  wanted.scaling = take_scaling(source, query);
  wanted.goal = {parsed("deadline", parse_deadline), parsed("budget", pm::parse_number),
                 parsed("efficiency", parse_efficiency)};
  wanted.node = {query.places("node-cores").value_or(0),
                 parsed("node-memory", parse_memory).value_or(0),
                 query.places("node-ranks").value_or(0)};

  Models models = source.models();
  std::optional<Models> timed;
  if (const std::optional<std::string> path = query.text("times-from")) {
    // What selects or steers the counts, such as --where and --assume, is not about these runs.
    Source plain = source;
    plain.settings().where.clear();
    plain.settings().derived.clear();
    plain.settings().model.assumptions.clear();
    wanted.times_from = &models_in(timed.emplace(plain.beside(*path).models()));
  }
  pm::Plan plan = pm::plan(models_in(models), wanted);
  return {std::move(models), std::move(plan)};
}

Table table_of(const pm::Parameters& parameters, const pm::Plan& plan) {
  std::vector<std::string> columns{"cores", "nodes"};
  for (const auto& [name, amount] : amounts)
    for (const char* suffix : {"", "_low", "_high"})
      columns.push_back(std::string(name) + suffix);
  columns.insert(columns.end(), {"fits", "cannot_tell", "obstacle", "best"});
  Table table = table_with(parameters, columns);

  constexpr std::array fits{"", "yes", "perhaps", "no"};
  constexpr std::array obstacles{"", "no_model", "memory", "deadline", "budget", "efficiency"};
  for (std::size_t i = 0; i < plan.rows.size(); ++i) {
    const pm::PlanRow& row = plan.rows[i];
    std::vector<Table::Cell> cells{row.size.cores(),
                                   row.size.nodes > 0 ? row.size.nodes : Table::Cell()};
    for (const auto& [name, amount] : amounts)
      if (const std::optional<pm::Interval>& own = row.*amount)
        cells.insert(cells.end(), {own->value, own->low, own->high});
      else
        cells.resize(cells.size() + 3);
    cells.insert(cells.end(),
                 {cell(fits.at(static_cast<std::size_t>(row.fit))),
                  !row.cost() || pm::is_too_wide(*row.cost()),
                  cell(obstacles.at(static_cast<std::size_t>(row.obstacle))), plan.best == i});
    add_row(table, row.at, std::move(cells));
  }
  return table;
}

} // namespace

Table Models::plan(const std::string& parameter, const std::vector<double>& values, const Point& at,
                   const Options& options) const {
  return answer(*this, options, {}, plan_options({}), [&](Source& source, const Query& query) {
    const pm::ExperimentModels& models = data_->models;
    for (const double value : values)
      require_finite({{parameter, value}});
    require_finite(at);
    const pm::Plan plan = make_plan(source, query, {parameter, values, at}).second;
    Table table = table_of(models.experiment.parameters, plan);
    std::vector<std::string> notes = pm::doubt_text(models, plan, data_->origin.input);
    for (const pm::ReportSection& section : pm::sections_of(models, plan))
      notes.insert(notes.end(), section.paragraphs.begin(), section.paragraphs.end());
    notes.insert(notes.end(), plan.warnings.begin(), plan.warnings.end());
    table.notes = as_utf8(std::move(notes));
    return table;
  });
}

documents::Document documents::plan(const Input& input, const Options& options,
                                    const Listener& listener) {
  const Query::Names own = plan_options({"param", "format"});
  return answer(input, options, listener, own, [](Source& source, const Query& query) {
    const bool as_json = query.wants_json();
    pm::PlanOptions wanted;
    if (const std::optional<std::string> text = query.text("param"))
      parse_option("--param", *text, [&] {
        const auto [name, values] = pm::parse_assignment(*text);
        wanted.parameter = name;
        wanted.values = pm::parse_list(values);
      });
    const auto [models, plan] = make_plan(source, query, std::move(wanted));
    return law_document(source, as_json, models_in(models), plan);
  });
}

} // namespace priormodel
