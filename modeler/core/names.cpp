#include "core/names.hpp"

#include <fmt/format.h>

#include <array>

#include <cctype>

namespace pm {
namespace {

bool starts_at(std::string_view text, std::size_t at, std::string_view word) {
  return text.substr(at, word.size()) == word;
}

bool is_identifier_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Length of the `operator<<` or the like that starts at `at`, or 0.
std::size_t operator_length(std::string_view text, std::size_t at) {
  constexpr std::string_view keyword = "operator";
  if (text[at] != 'o' || !starts_at(text, at, keyword) ||
      (at > 0 && is_identifier_character(text[at - 1])))
    return 0;
  const std::size_t end = at + keyword.size();
  // In `operator->name` the arrow follows a function that is simply called "operator".
  if (starts_at(text, end, "->") && end + 2 < text.size() && is_identifier_character(text[end + 2]))
    return 0;
  // In `operator-->name` the second dash belongs to the separator.
  if (starts_at(text, end, "-->"))
    return keyword.size() + 1;
  for (const std::string_view symbol :
       {"->*", "<=>", "<<=", ">>=", "->", "<<", ">>", "<=", ">=", "--", "()", "<", ">"})
    if (starts_at(text, end, symbol))
      return keyword.size() + symbol.size();
  return 0;
}

std::vector<std::string_view> split(std::string_view name, bool mind_parentheses, int& depth) {
  std::vector<std::string_view> regions;
  std::size_t start = 0;
  depth = 0;
  for (std::size_t at = 0; at < name.size();) {
    if (const std::size_t length = operator_length(name, at)) {
      at += length;
    } else if (starts_at(name, at, "->") && (depth == 0 || !mind_parentheses)) {
      regions.push_back(name.substr(start, at - start));
      start = at += 2;
    } else {
      depth += static_cast<int>(name[at] == '(') - static_cast<int>(name[at] == ')');
      ++at;
    }
  }
  regions.push_back(name.substr(start));
  return regions;
}

/// No parameter's type starts with a digit or holds `=`, as in `phase(1)` and `sweep(dir=x)`.
bool has_values_in_brackets(std::string_view region) {
  const std::size_t open = region.find_first_of("(<");
  if (open == std::string_view::npos || region[open] != '(')
    return false;
  const std::string_view inside =
      trimmed(region.substr(open + 1, region.find_first_of(")<(", open + 1) - open - 1));
  return inside.find_first_of("0123456789+-'\"") == 0 || inside.find('=') != std::string_view::npos;
}

/// Only demangled signatures are shortened: a label such as "Exchange (w/ RMA)" stays whole.
bool looks_like_cxx(std::string_view region) {
  const std::size_t bracket = region.find_first_of("(<");
  return region.find("::") != std::string_view::npos ||
         (bracket != std::string_view::npos && bracket > 0 &&
          is_identifier_character(region[bracket - 1]));
}

} // namespace

std::vector<std::string_view> split_call_path(std::string_view name) {
  int unclosed = 0;
  auto regions = split(name, true, unclosed);
  return unclosed == 0 ? regions : split(name, false, unclosed);
}

std::string short_region_name(std::string_view region) {
  if (!looks_like_cxx(region) || has_values_in_brackets(region))
    return std::string(region);
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  std::string name;
  int depth = 0;
  bool past_return_type = false;
  for (std::size_t at = 0; at < region.size();) {
    if (starts_at(region, at, anonymous)) {
      at += anonymous.size();
      continue;
    }
    if (const std::size_t length = operator_length(region, at)) {
      if (depth == 0)
        name += region.substr(at, length);
      at += length;
      continue;
    }
    const char c = region[at++];
    if (c == '(' || c == '<') {
      past_return_type = past_return_type || (depth == 0 && c == '(');
      ++depth;
    } else if ((c == ')' || c == '>') && depth > 0) {
      --depth;
    } else if (depth == 0 && c == ' ' && name.find("operator") == std::string::npos &&
               !past_return_type) {
      name.clear();
    } else if (depth == 0) {
      name += c;
    }
  }
  for (std::size_t found = 0; (found = name.find(" const")) != std::string::npos;)
    name.erase(found, std::string_view(" const").size());
  name.erase(name.find_last_not_of(' ') + 1);
  return name.empty() ? std::string(region) : name;
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == std::string_view::npos
             ? std::string_view()
             : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower)
    if (c >= 'A' && c <= 'Z')
      c = static_cast<char>(c - 'A' + 'a');
  return lower;
}

std::string bytes_text(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit)
    bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

} // namespace pm
