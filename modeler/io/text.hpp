#pragma once

#include "core/names.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Small pieces of text handling that the readers share.
namespace pm::io {

inline bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

inline bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

inline bool ends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

/// Without white space, no-break spaces and byte order marks at either end.
std::string_view trim(std::string_view text);

/// Removes the first word from `text` and returns it; empty at the end.
std::string_view take_word(std::string_view& text);

/// The whole text as a number with a decimal point, `nan` and `inf` included.
/// A magnitude that no double can hold is infinite, or 0.
std::optional<double> parse_number(std::string_view text);

/// Converts between two of iconv's encodings; nothing if the bytes are not in the first.
std::optional<std::string> recode(std::string_view bytes, const char* from,
                                  const char* to = "UTF-8");

/// Valid UTF-8 stays as it is; anything else is taken for Windows-1252.
std::string to_utf8(std::string_view text);

/// A region's name, never empty, with `→` in place of the arrows that would split a call path.
std::string as_one_region(std::string_view name);

/// The user's text for a message: quoted, cut short, without control characters.
std::string quote(std::string_view text);

/// "a, b, c and 4 more".
std::string list_some(const std::vector<std::string>& items, std::size_t most = 3);

/// "1 run", "2 runs".
std::string count_of(std::size_t count, std::string_view noun);

} // namespace pm::io
