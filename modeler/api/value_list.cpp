#include "api/value_list.hpp"

#include "core/input_error.hpp"
#include "core/names.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace pm {
namespace {

constexpr std::size_t max_range_length = 10000;

void append_range(std::vector<double>& values, const std::string& text) {
  const std::vector<std::string> parts = split(text, ':');
  if (parts.size() != 3)
    throw InputError("'" + text + "' is no range; write first:last:step or first:last:xfactor");
  const bool geometric = parts[2].rfind('x', 0) == 0;
  const double first = parse_number(parts[0]);
  const double last = parse_number(parts[1]);
  const double step = parse_number(parts[2].substr(geometric ? 1 : 0));
  if (last < first || (geometric ? step <= 1 || first <= 0 : step <= 0))
    throw InputError("the range " + text + " does not ascend to its end");
  const double steps = geometric ? std::log(last / first) / std::log(step) : (last - first) / step;
  if (steps >= max_range_length)
    throw InputError(fmt::format("the range {} has more than {} values", text, max_range_length));
  for (int index = 0; index <= steps + 1e-9; ++index)
    values.push_back(parse_number(
        format_number(geometric ? first * std::pow(step, index) : first + step * index)));
}

} // namespace

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text)
    if (c == separator)
      parts.emplace_back();
    else
      parts.back() += c;
  for (std::string& part : parts)
    part = std::string(trimmed(part));
  return parts;
}

double parse_number(const std::string& text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value))
    throw InputError("'" + text + "' is not a number");
  return value;
}

std::string format_number(double value) {
  const double whole = std::round(value) + 0.0;
  const bool is_whole =
      std::abs(value - whole) <= 1e-14 * std::abs(value) && std::abs(whole) < 1e19;
  return is_whole ? fmt::format("{:.0f}", whole) : fmt::format("{:.15g}", value);
}

std::pair<std::string, std::string> parse_assignment(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw InputError("expected name=value, not '" + text + "'");
  return {std::string(trimmed(text.substr(0, equals))), text.substr(equals + 1)};
}

std::vector<double> parse_list(const std::string& text) {
  std::vector<double> values;
  for (const std::string& item : split(text, ','))
    if (item.find(':') == std::string::npos)
      values.push_back(parse_number(item));
    else
      append_range(values, item);
  return values;
}

} // namespace pm
