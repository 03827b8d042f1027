#include "io/cube/run_folder.hpp"

#include "io/text.hpp"

#include <algorithm>

namespace pm::io {
namespace {

bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
}

std::string_view take_while(std::string_view& text, bool (*belongs)(char)) {
  const auto length = std::find_if_not(text.begin(), text.end(), belongs) - text.begin();
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(taken.size());
  return taken;
}

bool take_one_of(std::string_view& text, std::string_view characters) {
  const bool found = !text.empty() && characters.find(text.front()) != std::string_view::npos;
  text.remove_prefix(found ? 1 : 0);
  return found;
}

std::optional<RunFolder> parse_pairs(std::string_view text) {
  RunFolder folder;
  while (!text.empty()) {
    const std::string_view name = take_while(text, is_letter);
    take_one_of(text, "=");
    std::string number(take_while(text, is_digit));
    if (name.empty() || number.empty())
      return std::nullopt;
    if (take_one_of(text, ".,") && !text.empty() && is_digit(text.front())) {
      number.append(".").append(take_while(text, is_digit));
      take_one_of(text, ".,");
    }
    folder.parameters.emplace_back(name);
    folder.values.push_back(parse_number(number).value_or(0));
  }
  return folder;
}

std::string_view without_repetition(std::string_view name) {
  const std::size_t mark = name.rfind(".r");
  if (mark == std::string_view::npos)
    return name;
  std::string_view rest = name.substr(mark + 2);
  return !take_while(rest, is_digit).empty() && rest.empty() ? name.substr(0, mark) : name;
}

} // namespace

RunFolder parse_run_folder(std::string_view name) {
  name = without_repetition(name);
  for (std::size_t start = 0; start < name.size();) {
    if (auto folder = parse_pairs(name.substr(start))) {
      folder->prefix = name.substr(0, start);
      return *folder;
    }
    start = std::min(name.find('.', start), name.size()) + 1;
  }
  return {};
}

} // namespace pm::io
