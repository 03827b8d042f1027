#pragma once

#include "plan.hpp"

/// Numbers as users type them. The parsers throw InputError.
namespace pm::run {

bool is_name(const std::string& text);

/// Whole numbers have no point or exponent, also when rounding left them slightly off.
std::string format_number(double value);
/// `n=100,p=4`, as PM_PARAMS takes it.
std::string format_values(const Values& values);
/// `45 s`, `3 min 20 s`, `2 h 5 min`.
std::string format_duration(double seconds);

/// Splits `name=rest`.
std::pair<std::string, std::string> parse_assignment(const std::string& text);
/// Numbers and ranges between commas: `1,2`, `10:50:10` (a step), `2:32:x2` (a factor).
std::vector<double> parse_list(const std::string& text);
/// `n=100,p=4`.
Values parse_point(const std::string& text);
/// Seconds from `90`, `90s`, `15m` or `2h`.
double parse_duration(const std::string& text);

/// Splits at spaces outside quotes. Nothing else has a meaning: there is no shell.
Words split_words(const std::string& text);
/// The words quoted so that a POSIX shell reads them back unchanged.
std::string quote_words(const Words& words);

} // namespace pm::run
