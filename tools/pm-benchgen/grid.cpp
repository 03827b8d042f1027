#include "grid.hpp"

#include "core/input_error.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <sstream>

namespace pm::benchgen {
namespace {

bool has_ratio(const std::vector<double>& values, double ratio) {
  return std::adjacent_find(values.begin(), values.end(), [&](double a, double b) {
           return std::abs(b / a - ratio) > 1e-9;
         }) == values.end();
}

} // namespace

double Parameter::next_value() const {
  const double last = values.back();
  const double before = values[values.size() - 2];
  return has_ratio(values, last / before) ? std::round(last * last / before) : 2 * last - before;
}

bool Parameter::doubles() const {
  return has_ratio(values, 2);
}

Parameter parse_parameter(const std::string& text, const std::string& flag) {
  const std::string where = flag + " " + text;
  if (text.size() < 2 || text[1] != '=' || std::islower(static_cast<unsigned char>(text[0])) == 0)
    throw InputError(where, "expected a lower-case letter and its values, such as n=10,20,30");
  Parameter parameter{text.substr(0, 1), {}};
  std::istringstream list(text.substr(2));
  for (std::string item; std::getline(list, item, ',');) {
    int value = 0;
    const char* end = item.data() + item.size();
    if (std::from_chars(item.data(), end, value).ptr != end || value < 2)
      throw InputError(where, "'" + item + "' is not a whole number from 2 to 2147483647");
    if (!parameter.values.empty() && value <= parameter.values.back())
      throw InputError(where, "the values must ascend");
    parameter.values.push_back(value);
  }
  if (parameter.values.size() < 3)
    throw InputError(where, "give at least three values");
  return parameter;
}

std::optional<std::size_t> Grid::ranks() const {
  for (std::size_t index = 0; index < parameters.size(); ++index)
    if (parameters[index].name == "p")
      return index;
  return std::nullopt;
}

Point Grid::corner(double times) const {
  Point point;
  for (const Parameter& parameter : parameters)
    point.push_back(times * parameter.values.back());
  return point;
}

Point Grid::next_point() const {
  Point point;
  for (const Parameter& parameter : parameters)
    point.push_back(parameter.next_value());
  return point;
}

} // namespace pm::benchgen
