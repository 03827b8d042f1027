#include "values.hpp"

#include "core/input_error.hpp"
#include "core/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string_view>
#include <utility>

namespace pm::run {
namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// The bytes of the space that `text` starts with, or 0. Text pasted from a web page may have
/// no-break spaces, which look like any other.
std::size_t space_length(std::string_view text) {
  for (const std::string_view space : {"\u00A0", "\u2007", "\u202F"})
    if (text.substr(0, space.size()) == space)
      return space.size();
  return std::isspace(static_cast<unsigned char>(text.front())) != 0 ? 1 : 0;
}

} // namespace

bool is_name(const std::string& text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::all_of(text.begin(), text.end(), is_word_character);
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

std::string format_seconds(double seconds) {
  std::string text = fmt::format("{:.6f}", seconds);
  text.erase(text.find_last_not_of('0') + 1);
  return text.substr(0, text.find_last_not_of('.') + 1);
}

std::string count_of(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Values parse_point(const std::string& text) {
  Values point;
  for (const std::string& item : split(text, ',')) {
    const auto [name, value] = parse_assignment(item);
    if (!point.emplace(name, parse_number(std::string(trimmed(value)))).second)
      throw InputError(fmt::format("the point {} names {} twice", text, name));
  }
  return point;
}

double parse_duration(const std::string& text) {
  static const std::map<std::string, double> units = {{"", 1},   {"ms", 1e-3}, {"s", 1},
                                                      {"m", 60}, {"min", 60},  {"h", 3600}};
  const std::size_t end = std::min(text.find_first_not_of("0123456789.e-"), text.size());
  const auto unit = units.find(std::string(trimmed(text.substr(end))));
  if (end == 0 || text[0] == '-' || unit == units.end())
    throw InputError("'" + text + "' is no duration; write 90, 90s, 15m or 2h");
  return parse_number(text.substr(0, end)) * unit->second;
}

Words split_words(const std::string& text) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (std::string_view rest = text; !rest.empty();) {
    if (const std::size_t space = space_length(rest); quote == 0 && space > 0) {
      rest.remove_prefix(space);
      in_word = false;
      continue;
    }
    const char c = rest.front();
    rest.remove_prefix(1);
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
