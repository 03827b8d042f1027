#include "io/text.hpp"

#include "core/names.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <system_error>

namespace pm::io {
namespace {

constexpr std::array<std::string_view, 2> wide_spaces = {"\xC2\xA0", "\xEF\xBB\xBF"};

/// Length of the space that `text` starts with, or 0.
std::size_t leading_space(std::string_view text) {
  if (text.empty() || is_space(text.front()))
    return text.empty() ? 0 : 1;
  if (static_cast<unsigned char>(text.front()) >= 0x80)
    for (const std::string_view space : wide_spaces)
      if (starts_with(text, space))
        return space.size();
  return 0;
}

std::size_t trailing_space(std::string_view text) {
  if (text.empty() || is_space(text.back()))
    return text.empty() ? 0 : 1;
  for (const std::string_view space : wide_spaces)
    if (ends_with(text, space))
      return space.size();
  return 0;
}

void skip_spaces(std::string_view& text) {
  while (const std::size_t length = leading_space(text))
    text.remove_prefix(length);
}

} // namespace

std::string_view trim(std::string_view text) {
  skip_spaces(text);
  while (const std::size_t length = trailing_space(text))
    text.remove_suffix(length);
  return text;
}

std::string_view take_word(std::string_view& text) {
  skip_spaces(text);
  std::size_t end = 0;
  while (end < text.size() && leading_space(text.substr(end)) == 0)
    ++end;
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(end);
  return word;
}

std::optional<double> parse_number(std::string_view text) {
  constexpr std::string_view typographic_minus = "\xE2\x88\x92";
  const bool negated = starts_with(text, typographic_minus);
  if (negated || starts_with(text, "+")) {
    text.remove_prefix(negated ? typographic_minus.size() : 1);
    if (starts_with(text, "-"))
      return std::nullopt;
  }
  double value = 0;
  const char* const begin = text.data();
  const auto [end, error] = std::from_chars(begin, begin + text.size(), value);
  if (error == std::errc::invalid_argument || end != begin + text.size())
    return std::nullopt;
  if (error == std::errc::result_out_of_range)
    value = std::strtod(std::string(text).c_str(), nullptr);
  return negated ? -value : value;
}

std::optional<std::string> recode(std::string_view bytes, const char* from, const char* to) {
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(errno, std::generic_category(), fmt::format("cannot decode {}", from));
  std::string text(4 * bytes.size(), '\0');
  char* input = const_cast<char*>(bytes.data()); // iconv does not write to it.
  char* output = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &input, &unread, &output, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? std::optional(std::move(text)) : std::nullopt;
}

std::string to_utf8(std::string_view text) {
  std::string bytes(text);
  const auto is_ascii = [](char c) { return (c & 0x80) == 0; };
  if (std::all_of(text.begin(), text.end(), is_ascii) || recode(text, "UTF-8", "UTF-32LE"))
    return bytes;
  constexpr std::string_view unassigned = "\x81\x8D\x8F\x90\x9D";
  std::replace_if(
      bytes.begin(), bytes.end(),
      [&](char c) { return unassigned.find(c) != std::string_view::npos; }, '?');
  return recode(bytes, "WINDOWS-1252").value();
}

std::string as_one_region(std::string_view name) {
  name = trim(name);
  return name.empty() ? "<unnamed>" : fmt::format("{}", fmt::join(split_call_path(name), "→"));
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::size_t end = std::min(text.size(), longest);
  const auto continues_character = [](char c) {
    return (static_cast<unsigned char>(c) & 0xC0U) == 0x80;
  };
  while (end > 0 && end < text.size() && continues_character(text[end]))
    --end;
  std::string shown = to_utf8(text.substr(0, end));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return fmt::format("'{}{}'", shown, end < text.size() ? "..." : "");
}

std::string list_some(const std::vector<std::string>& items, std::size_t most) {
  std::string list;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i)
    list += (i == 0 ? "" : ", ") + items[i];
  return items.size() > most ? fmt::format("{} and {} more", list, items.size() - most) : list;
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace pm::io
