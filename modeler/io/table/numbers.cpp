#include "io/table/numbers.hpp"

#include "core/input_error.hpp"
#include "io/duration.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace pm::io {
namespace {

bool means_missing(std::string_view cell) {
  const std::string word = lower_case(cell);
  return word == "na" || word == "n/a" || word == "#n/a" || word == "null" || word == "none" ||
         word == "-";
}

/// Length of the separator of thousands that `text` starts with, or 0.
std::size_t separator_length(std::string_view text, char other_mark) {
  for (const std::string_view space : {" ", "'", "’", "\u00A0", "\u202F", "\u2009"})
    if (starts_with(text, space))
      return space.size();
  return text.front() == other_mark ? 1 : 0;
}

std::size_t digits_at_start(std::string_view text) {
  return std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
}

/// Takes the separators out of an integer part that is grouped in threes.
std::string without_grouping(std::string_view cell, char other_mark) {
  const std::size_t start = std::min(cell.find_first_of("0123456789"), cell.size());
  const std::size_t digits = digits_at_start(cell.substr(start));
  std::string plain(cell.substr(0, start + digits));
  std::string_view rest = cell.substr(plain.size());
  const bool is_integer_part = plain.find_first_of(".,") == std::string::npos;
  if (is_integer_part && digits >= 1 && digits <= 3 && cell[start] != '0') {
    for (std::size_t length = 0;
         !rest.empty() && (length = separator_length(rest, other_mark)) > 0 &&
         digits_at_start(rest.substr(length)) == 3;
         rest.remove_prefix(length + 3))
      plain += rest.substr(length, 3);
  }
  // Nobody groups the digits before an exponent.
  return rest.find_first_of("eE") == std::string_view::npos ? plain.append(rest)
                                                            : std::string(cell);
}

std::optional<double> parse_quantity(std::string_view cell, DecimalMark mark) {
  const auto number = parse_cell(cell, mark);
  return number ? number : parse_duration_cell(cell, mark);
}

} // namespace

std::optional<double> parse_cell(std::string_view cell, DecimalMark mark) {
  const char other_mark = mark == DecimalMark::comma ? '.' : ',';
  if (cell.find(other_mark) == std::string_view::npos)
    if (const auto value = parse_number(cell))
      return value;
  if (means_missing(cell))
    return std::numeric_limits<double>::quiet_NaN();
  std::string plain = without_grouping(cell, other_mark);
  if (plain.find(other_mark) != std::string::npos)
    return std::nullopt;
  std::replace(plain.begin(), plain.end(), ',', '.');
  return parse_number(plain);
}

std::optional<double> parse_duration_cell(std::string_view cell, DecimalMark mark) {
  return parse_duration(cell, [mark](std::string_view number) { return parse_cell(number, mark); });
}

bool looks_like_number(const std::string& cell) {
  auto value = parse_quantity(cell, DecimalMark::point);
  if (!value)
    value = parse_quantity(cell, DecimalMark::comma);
  return value && !std::isnan(*value);
}

void DecimalEvidence::add(const std::string& cell, std::size_t line) {
  if (cell.find_first_of(".,") == std::string::npos)
    return;
  const bool with_point = parse_quantity(cell, DecimalMark::point).has_value();
  const bool with_comma = parse_quantity(cell, DecimalMark::comma).has_value();
  if (!with_point && !with_comma)
    return;
  auto& doubtful = cell.find(',') == std::string::npos ? doubtful_point_ : doubtful_comma_;
  auto& example = !with_comma ? only_point_ : !with_point ? only_comma_ : doubtful;
  if (!example || line < example->line)
    example = {cell, line};
}

DecimalMark DecimalEvidence::decide(const std::string& file, char delimiter) const {
  if (only_point_ && only_comma_)
    throw InputError(file, only_comma_->line,
                     fmt::format("{} has a decimal comma, but {} on line {} has a decimal point",
                                 quote(only_comma_->cell), quote(only_point_->cell),
                                 only_point_->line));
  if (only_point_ || only_comma_)
    return only_point_ ? DecimalMark::point : DecimalMark::comma;
  // Semicolons go with decimal commas by convention, other delimiters with points.
  const std::optional<Example>& against = delimiter == ';' ? doubtful_point_ : doubtful_comma_;
  if (against)
    throw InputError(file, against->line,
                     fmt::format("{} may have a decimal mark or a separator of thousands; give "
                                 "--decimal point or --decimal comma",
                                 quote(against->cell)));
  return delimiter == ';' ? DecimalMark::comma : DecimalMark::point;
}

} // namespace pm::io
