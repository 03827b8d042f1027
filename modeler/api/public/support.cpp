#include "api/public/support.hpp"

#include "queries/prediction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace priormodel {
namespace {

const Table::Cell& cell_at(const Table& table, std::size_t row, const std::string& column) {
  const auto found = std::find(table.columns.begin(), table.columns.end(), column);
  if (found == table.columns.end())
    throw Error(fmt::format("there is no column '{}'; there are {}", column,
                            fmt::join(table.columns, ", ")));
  if (row >= table.rows.size())
    throw Error(fmt::format("there is no row {}; the table has {}", row, table.rows.size()));
  return table.rows[row].at(found - table.columns.begin());
}

} // namespace

std::string version() {
  return PM_VERSION;
}

double Table::number(std::size_t row, const std::string& column) const {
  const Cell& found = cell_at(*this, row, column);
  if (std::holds_alternative<std::string>(found))
    throw Error(fmt::format("the column '{}' holds text", column));
  if (std::holds_alternative<bool>(found))
    return std::get<bool>(found) ? 1 : 0;
  return std::holds_alternative<double>(found) ? std::get<double>(found) : std::nan("");
}

std::string Table::text(std::size_t row, const std::string& column) const {
  const Cell& found = cell_at(*this, row, column);
  if (std::holds_alternative<double>(found))
    return fmt::to_string(std::get<double>(found));
  if (std::holds_alternative<bool>(found))
    return fmt::to_string(std::get<bool>(found));
  return std::holds_alternative<std::string>(found) ? std::get<std::string>(found) : "";
}

std::vector<std::string> as_utf8(std::vector<std::string> texts) {
  for (std::string& text : texts)
    text = pm::io::to_utf8(text);
  return texts;
}

bool contains(const std::vector<std::string>& texts, const std::string& text) {
  return std::find(texts.begin(), texts.end(), text) != texts.end();
}

void parse_option(const char* option, const std::string& text, const std::function<void()>& parse) {
  try {
    parse();
  } catch (const pm::InputError& error) {
    throw pm::InputError(fmt::format("{} {}", option, text), error.what());
  }
}

void require_finite(const Point& at) {
  for (const auto& [name, value] : at)
    if (!std::isfinite(value))
      throw pm::InputError(fmt::format("{} must be a finite number, not {}", name, value));
}

pm::Point point_of(const pm::ExperimentModels& models, const Point& at) {
  require_finite(at);
  return pm::target_of(models, at);
}

Table table_with(const std::vector<std::string>& parameters, const std::vector<std::string>& rest) {
  Table table;
  for (std::string name : parameters) {
    while (contains(rest, name) || contains(table.columns, name))
      name += '_';
    table.columns.push_back(std::move(name));
  }
  table.columns.insert(table.columns.end(), rest.begin(), rest.end());
  return table;
}

void add_row(Table& table, const pm::Point& at, std::vector<Table::Cell> rest) {
  rest.insert(rest.begin(), at.begin(), at.end());
  table.rows.push_back(std::move(rest));
}

Table::Cell cell(std::string_view text) {
  return text.empty() ? Table::Cell() : Table::Cell(pm::io::to_utf8(text));
}

} // namespace priormodel
