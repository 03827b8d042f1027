#include "values.hpp"

#include "core/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

namespace pm::run {
namespace {

constexpr std::size_t max_range_length = 10000;

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

Words split(const std::string& text, char separator) {
  Words parts(1);
  for (const char c : text)
    if (c == separator)
      parts.emplace_back();
    else
      parts.back() += c;
  std::transform(parts.begin(), parts.end(), parts.begin(), trimmed);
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

void append_range(std::vector<double>& values, const std::string& text) {
  const Words parts = split(text, ':');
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

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

} // namespace

bool is_name(const std::string& text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::all_of(text.begin(), text.end(), is_word_character);
}

std::string format_number(double value) {
  const double whole = std::round(value) + 0.0;
  const bool is_whole =
      std::abs(value - whole) <= 1e-14 * std::abs(value) && std::abs(whole) < 1e19;
  return is_whole ? fmt::format("{:.0f}", whole) : fmt::format("{:.15g}", value);
}

std::string format_values(const Values& values) {
  std::string text;
  for (const auto& [name, value] : values)
    text += (text.empty() ? "" : ",") + name + "=" + format_number(value);
  return text;
}

std::string format_duration(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 10)
    return fmt::format("{:.1f} s", seconds);
  if (whole < 60)
    return fmt::format("{} s", whole);
  return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                      : fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::pair<std::string, std::string> parse_assignment(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw InputError("expected name=value, not '" + text + "'");
  return {trimmed(text.substr(0, equals)), text.substr(equals + 1)};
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

Values parse_point(const std::string& text) {
  Values point;
  for (const std::string& item : split(text, ',')) {
    const auto [name, value] = parse_assignment(item);
    if (!point.emplace(name, parse_number(trimmed(value))).second)
      throw InputError(fmt::format("the point {} names {} twice", text, name));
  }
  return point;
}

double parse_duration(const std::string& text) {
  static const std::map<std::string, double> units = {
      {"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
  const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto unit = units.find(trimmed(text.substr(end)));
  if (end == 0 || unit == units.end())
    throw InputError("'" + text + "' is no duration; write 90, 90s, 15m or 2h");
  return parse_number(text.substr(0, end)) * unit->second;
}

Words split_words(const std::string& text) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (const char c : text) {
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true))
      words.emplace_back();
    if (quote == 0 && (c == '\'' || c == '"'))
      quote = c;
    else if (c == quote)
      quote = 0;
    else
      words.back() += c;
  }
  if (quote != 0)
    throw InputError("a quote is not closed in: " + text);
  return words;
}

std::string quote_words(const Words& words) {
  const auto is_plain = [](char c) {
    return is_word_character(c) || std::string_view("+,-./:=@%").find(c) != std::string_view::npos;
  };
  std::string text;
  for (const std::string& word : words) {
    if (!text.empty())
      text += ' ';
    if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) {
      text += word;
      continue;
    }
    text += '\'';
    for (const char c : word)
      text += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    text += '\'';
  }
  return text;
}

} // namespace pm::run
