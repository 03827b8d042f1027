#include "core/title.hpp"

#include "core/names.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

namespace pm {
namespace {

struct Word {
  std::string text;
  std::size_t start = 0; ///< In the title.
  std::size_t size = 0;
  bool is_bracketed = false;
};

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool names_time(std::string_view word) {
  return is_one_of(
      word, {"time", "times", "timing", "timings", "elapsed", "duration", "latency", "wallclock"});
}

bool names_rate(std::string_view word) {
  return is_one_of(word, {"rate", "throughput", "bandwidth", "speedup", "efficiency", "ratio",
                          "fraction", "percent", "pct", "fom", "gflops", "mflops"});
}

/// Words that leave a time the whole run's.
bool names_whole(std::string_view word) {
  return is_one_of(word, {"wall", "real", "total", "overall", "run", "exec", "execution", "mean",
                          "avg", "average", "median", "taken", "spent"});
}

bool names_aside(std::string_view word) {
  return is_one_of(word, {"min", "max", "std", "stddev", "stdev", "sd", "error", "cpu", "gpu",
                          "user", "sys", "system", "per", "ideal"});
}

bool is_letter(char c) {
  return (c & 0x80) != 0 || std::isalpha(c) != 0;
}

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// A word ends with its letters or its digits, or at a capital, as in `wallTime` but not `mSec`.
std::size_t word_size(std::string_view text) {
  std::size_t size = 1;
  const auto starts_word = [&](std::size_t at) {
    return at > 1 && std::islower(text[at - 1] & 0xFF) != 0 && std::isupper(text[at] & 0xFF) != 0;
  };
  while (size < text.size() &&
         (is_digit(text[0]) ? is_digit(text[size]) : is_letter(text[size]) && !starts_word(size)))
    ++size;
  // `cputime` and `timems` are two words.
  constexpr std::string_view time = "time";
  const std::string word = lower_case(text.substr(0, size));
  if (size > time.size() && word.substr(size - time.size()) == time)
    return size - time.size();
  return word != "times" && word.rfind(time, 0) == 0 && time_unit(word.substr(time.size()))
             ? time.size()
             : size;
}

/// Wide brackets and spaces become ASCII ones, padded so that every word keeps its place.
std::string with_plain_marks(std::string_view title) {
  constexpr std::pair<std::string_view, char> marks[] = {
      {"（", '('}, {"）", ')'}, {"［", '['}, {"］", ']'},     {"【", '['},
      {"】", ']'}, {"／", '/'}, {"％", '%'}, {"\u3000", ' '}, {"\u00A0", ' '}};
  std::string text(title);
  for (const auto& [wide, plain] : marks)
    for (std::size_t at = 0; (at = text.find(wide, at)) != std::string::npos;)
      text.replace(at, wide.size(), plain + std::string(wide.size() - 1, ' '));
  return text;
}

std::vector<Word> words_of(std::string_view title) {
  std::vector<Word> words;
  bool is_bracketed = false;
  for (std::size_t at = 0, size = 1; at < title.size(); at += size) {
    const char c = title[at];
    const bool is_word = is_letter(c) || is_digit(c);
    size = is_word ? word_size(title.substr(at)) : 1;
    const std::string text = c == '/'   ? "per"
                             : c == '%' ? "percent"
                                        : lower_case(title.substr(at, size));
    if (!is_word && text.size() == 1) {
      is_bracketed = c == '(' || c == '[' || (is_bracketed && c != ')' && c != ']');
    } else if (!words.empty() && is_one_of(words.back().text + text, {"speedup", "wallclock"})) {
      words.back().text += text;
    } else if (!words.empty() && is_one_of(words.back().text, {"milli", "micro", "nano"}) &&
               time_unit(words.back().text + text)) {
      words.back().text += text;
      words.back().size = at + size - words.back().start;
    } else {
      words.push_back({text, at, size, is_bracketed});
    }
  }
  return words;
}

/// Whether a word that can be a unit of time is one here.
bool is_unit_at(const std::vector<Word>& words, std::size_t at) {
  const std::string& word = words[at].text;
  const std::string before = at > 0 ? words[at - 1].text : "";
  const bool is_last = at + 1 == words.size() || words[at + 1].text == "per";
  // `time_min` is more likely a minimum than minutes.
  if (word == "min")
    return words[at].is_bracketed && is_last &&
           std::any_of(words.begin(), words.end(),
                       [](const Word& each) { return names_time(each.text); });
  if (word == "h" || word == "d")
    return is_last && names_time(before);
  if (*time_unit(word) >= 3600 && is_one_of(before, {"core", "node", "cpu", "gpu"}))
    return false;
  if (word == "s" || word == "ns")
    return at > 0 ? is_last || names_time(before) : words.size() > 1 && is_last;
  return word != "second" || is_last;
}

/// Whether the unit there is what an amount is divided by.
bool is_divisor_at(const std::vector<Word>& words, std::size_t at) {
  const Word& before = words[at - 1];
  return before.is_bracketed == words[at].is_bracketed &&
         (is_one_of(before.text,
                    {"per", "kb", "mb", "gb", "mib", "gib", "bytes", "flop", "gflop"}) ||
          (at > 1 && words[at - 2].text == "per" && is_one_of(before.text, {"cpu", "wall"})));
}

} // namespace

std::optional<double> time_unit(std::string_view word) {
  static const std::map<std::string, double> units = [] {
    std::map<std::string, double> all{{"s", 1},     {"ms", 1e-3}, {"us", 1e-6}, {"µs", 1e-6},
                                      {"μs", 1e-6}, {"ns", 1e-9}, {"h", 3600},  {"d", 86400}};
    const std::map<std::string, double> with_plural{
        {"sec", 1},           {"second", 1},     {"msec", 1e-3}, {"millisecond", 1e-3},
        {"millisec", 1e-3},   {"milli", 1e-3},   {"usec", 1e-6}, {"microsecond", 1e-6},
        {"microsec", 1e-6},   {"µsec", 1e-6},    {"μsec", 1e-6}, {"nsec", 1e-9},
        {"nanosecond", 1e-9}, {"nanosec", 1e-9}, {"min", 60},    {"minute", 60},
        {"hr", 3600},         {"hour", 3600},    {"day", 86400}};
    for (const auto& [name, seconds] : with_plural)
      all[name] = all[name + "s"] = seconds;
    return all;
  }();
  const auto found = units.find(lower_case(word));
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

double to_seconds(double value, double unit) {
  return unit < 1 ? value / std::round(1 / unit) : value * unit;
}

Title::Title(std::string_view text) : in_seconds(text) {
  const std::vector<Word> all = words_of(with_plain_marks(text));
  std::optional<Word> unit_word;
  for (std::size_t at = 0; at < all.size(); ++at) {
    const std::string& word = all[at].text;
    const bool is_unit = time_unit(word) && is_unit_at(all, at);
    // `Time / s` and `time per step (s)` are times; `cells/s`, `MB_s` and `ns/day` are not.
    const bool divides = is_unit && at > 0 && (!is_time || unit_word) && is_divisor_at(all, at);
    is_rate = is_rate || names_rate(word) || divides;
    if (is_unit && !unit_word) {
      unit_word = all[at];
      if (!words.empty() && is_one_of(words.back(), {"per", "in"}))
        words.pop_back();
    } else {
      words.push_back(word);
    }
    const bool is_step =
        at + 1 < all.size() && is_one_of(all[at + 1].text, {"step", "steps", "stamp"});
    is_time = is_time || (names_time(word) && !is_step);
  }
  is_time = (is_time || unit_word) && !is_rate;
  if (is_time && unit_word) {
    unit = time_unit(unit_word->text);
    if (unit != 1.0)
      in_seconds.replace(unit_word->start, unit_word->size, "s");
  }
  const auto all_are = [&](auto test) { return std::all_of(words.begin(), words.end(), test); };
  if (std::any_of(words.begin(), words.end(), names_aside))
    scope = Scope::aside;
  else if (all_are([](const std::string& word) { return names_time(word) || names_whole(word); }))
    scope = Scope::whole;
  is_statistic = !words.empty() && all_are([](const std::string& word) {
    return names_whole(word) || names_aside(word);
  });
}

bool Title::has(std::string_view word) const {
  return std::find(words.begin(), words.end(), word) != words.end();
}

} // namespace pm
