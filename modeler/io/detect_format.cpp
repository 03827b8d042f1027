#include "io/detect_format.hpp"

#include "io/cube/tar.hpp"
#include "io/readers.hpp"
#include "io/table/rows.hpp"
#include "io/text.hpp"

namespace pm::io {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view without_leading_comments(std::string_view text) {
  for (text = trim(text); starts_with(text, "#") || starts_with(text, "//"); text = trim(text))
    take_line(text);
  return text;
}

/// Removes a JSON string from the start of `text`, and gives what stands between its quotes.
std::string_view take_string(std::string_view& text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"')
    end += text[end] == '\\' ? 2 : 1;
  const std::string_view inside = text.substr(1, end - 1);
  text.remove_prefix(std::min(end + 1, text.size()));
  return inside;
}

/// `value` is the text from the member's value on.
std::optional<InputFormat> format_with_member(const std::string& key, std::string_view value) {
  if ((key == "format" && starts_with(value, "\"priormodel-dump")) || key == "first_rank" ||
      key == "counters")
    return InputFormat::dumps;
  if (key == "params" || key == "value" || key == "callpath" || key == "metric")
    return InputFormat::json_lines;
  if (key == "measurements" || key == "callpaths" || key == "coordinates" ||
      (key == "parameters" && starts_with(value, "[")))
    return InputFormat::json;
  return std::nullopt;
}

/// Caliper's rows come first, and may be all that the head of the file holds.
bool is_caliper_member(const std::string& key, std::string_view value) {
  return key == "column_metadata" || key.find("time.duration") != std::string::npos ||
         key.find("time.inclusive.duration") != std::string::npos || key == "mpi.rank" ||
         (key == "data" && starts_with(value, "[") && starts_with(trim(value.substr(1)), "[")) ||
         (key == "records" && starts_with(value, "["));
}

/// Goes by the names of the first object's members. `text` may end anywhere, so no parser can.
std::optional<InputFormat> detect_json(std::string_view text) {
  bool is_caliper = false;
  for (int depth = 0; !text.empty();) {
    const char c = text.front();
    if (c != '"') {
      depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
      if (c == '}' && depth == 0)
        break;
      text.remove_prefix(1);
      continue;
    }
    const std::string_view key = take_string(text);
    if (depth != 1 || !starts_with(trim(text), ":"))
      continue;
    const std::string member = lower_case(trim(key));
    const std::string_view value = trim(trim(text).substr(1));
    if (const auto format = format_with_member(member, value))
      return format;
    is_caliper = is_caliper || is_caliper_member(member, value);
  }
  return is_caliper ? std::optional(InputFormat::caliper) : std::nullopt;
}

bool has_text_keywords(std::string_view text) {
  std::set<std::string> keywords;
  while (!text.empty() && keywords.size() < 2) {
    std::string_view line = take_line(text);
    const std::string_view word = take_word(line);
    const std::string keyword = lower_case(word.substr(0, word.find('(')));
    if (keyword == "parameter" || keyword == "parameters" || keyword == "points" ||
        keyword == "point" || keyword == "data")
      keywords.insert(keyword);
  }
  return keywords.size() >= 2;
}

} // namespace

std::optional<InputFormat> detect_format(std::string_view head) {
  if (starts_with(head, "PK\x03\x04") || starts_with(head, "PK\x05\x06"))
    return InputFormat::experiment;
  if (looks_like_extra_p_3(head))
    return InputFormat::extra_p_3;
  if (looks_like_tar(head))
    return InputFormat::cube;
  const std::string_view text = without_leading_comments(head);
  if (starts_with(text, "__rec="))
    return InputFormat::caliper;
  if (starts_with(text, "{") || (starts_with(text, "[") && starts_with(trim(text.substr(1)), "{")))
    return detect_json(text);
  if (head.find('\0') != std::string_view::npos)
    return std::nullopt;
  if (has_text_keywords(text) || starts_with(text, "PARAMETER "))
    return InputFormat::text;
  return find_header(head) ? std::optional(InputFormat::table) : std::nullopt;
}

} // namespace pm::io
