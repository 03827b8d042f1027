#pragma once

#include <string>
#include <utility>
#include <vector>

/// A parameter's values as users type them. The parsers throw InputError.
namespace pm {

/// The parts between separators, without the blanks around them.
std::vector<std::string> split(const std::string& text, char separator);

double parse_number(const std::string& text);
/// Whole numbers have no point or exponent, also when rounding left them slightly off.
std::string format_number(double value);

/// Splits `name=rest`.
std::pair<std::string, std::string> parse_assignment(const std::string& text);
/// Numbers and ranges between commas: `1,2`, `10:50:10` (a step), `2:32:x2` (a factor).
std::vector<double> parse_list(const std::string& text);

} // namespace pm
