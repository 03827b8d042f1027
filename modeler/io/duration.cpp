#include "io/duration.hpp"

#include "core/title.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>

namespace pm::io {
namespace {

bool is_digits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

/// `[[days-]hours:]minutes:seconds`
std::optional<double> parse_clock(std::string_view text, const NumberParser& number) {
  const auto colons = std::count(text.begin(), text.end(), ':');
  double days = 0;
  if (const std::size_t dash = text.find('-'); dash != std::string_view::npos) {
    if (colons != 2 || !is_digits(text.substr(0, dash)))
      return std::nullopt;
    days = *parse_number(text.substr(0, dash));
    text.remove_prefix(dash + 1);
  }
  double seconds = 0;
  for (int field = 0; field <= colons; ++field) {
    const std::string_view digits = text.substr(0, text.find(':'));
    text.remove_prefix(std::min(text.size(), digits.size() + 1));
    const std::string_view whole =
        field == colons ? digits.substr(0, digits.find_first_of(".,")) : digits;
    const auto value = is_digits(whole) ? number(digits) : std::nullopt;
    if (!value || colons > 2 || (field > 0 && (whole.size() != 2 || *value >= 60)))
      return std::nullopt;
    seconds = 60 * seconds + *value;
  }
  return 86400 * days + seconds;
}

bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Where the first unit starts. The `e` of an exponent is none, and `µ` is one.
std::size_t unit_start(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size() && (!is_letter(text[at]) || text[at] == 'e' || text[at] == 'E') &&
         !starts_with(text.substr(at), "µ") && !starts_with(text.substr(at), "μ"))
    ++at;
  return at;
}

/// Numbers with ever smaller units.
std::optional<double> parse_with_units(std::string_view text, const NumberParser& number) {
  double seconds = 0;
  double last_unit = HUGE_VAL;
  while (!text.empty()) {
    const std::size_t start = unit_start(text);
    const std::size_t end = std::min(text.find_first_of("0123456789", start), text.size());
    const std::string_view name = trim(text.substr(start, end - start));
    // Alone, `5m` may be metres or millions, and `3D` is no three days.
    const bool is_alone = end == text.size() && last_unit == HUGE_VAL;
    if (is_alone && (name == "m" || name == "d" || name == "D"))
      return std::nullopt;
    const auto unit = name == "m" ? 60 : time_unit(name);
    const auto value = unit ? number(trim(text.substr(0, start))) : std::nullopt;
    if (!value || !std::isfinite(*value) || *unit >= last_unit)
      return std::nullopt;
    seconds += to_seconds(*value, *unit);
    last_unit = *unit;
    text.remove_prefix(end);
  }
  return seconds;
}

} // namespace

std::optional<double> parse_duration(std::string_view text, const NumberParser& number) {
  text = trim(text);
  if (text.empty() || (!is_digit(text.front()) && text.front() != '.'))
    return std::nullopt;
  return text.find(':') != std::string_view::npos ? parse_clock(text, number)
                                                  : parse_with_units(text, number);
}

std::optional<double> parse_duration_of(std::string_view metric, std::string_view text) {
  const auto seconds = parse_duration(text, parse_number);
  return seconds ? std::optional(*seconds / Title(metric).unit.value_or(1)) : std::nullopt;
}

} // namespace pm::io
