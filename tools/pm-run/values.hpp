#pragma once

#include "api/value_list.hpp"
#include "plan.hpp"

/// Points, durations and commands as users type them. The parsers throw InputError.
namespace pm::run {

bool is_name(const std::string& text);

/// `n=100,p=4`, as PM_PARAMS takes it.
std::string format_values(const Values& values);
/// `45 s`, `3 min 20 s`, `2 h 5 min`.
std::string format_duration(double seconds);

/// Seconds to the microsecond, without an exponent: `5`, `0.002`.
std::string format_seconds(double seconds);
/// `1 run`, `2 runs`.
std::string count_of(std::size_t count, const std::string& noun);

/// `n=100,p=4`.
Values parse_point(const std::string& text);
/// Seconds from `90`, `90s`, `20ms`, `15m` or `2h`.
double parse_duration(const std::string& text);

/// Splits at spaces outside quotes, no-break ones too. Nothing else has a meaning: there is no
/// shell.
Words split_words(const std::string& text);
/// The words quoted so that a POSIX shell reads them back unchanged.
std::string quote_words(const Words& words);

} // namespace pm::run
