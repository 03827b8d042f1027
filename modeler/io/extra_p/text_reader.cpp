#include "core/input_error.hpp"
#include "io/collector.hpp"
#include "io/duration.hpp"
#include "io/extra_p/indentation.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace pm::io {
namespace {

/// In a name, `#` starts a comment only as a word of its own, so that `{lambda#1}` and
/// `Update #elements` stay whole.
std::string_view name_before_comment(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('#', at)) != std::string_view::npos; ++at)
    if (at > 0 && is_space(text[at - 1]) && (at + 1 == text.size() || is_space(text[at + 1])))
      return trim(text.substr(0, at));
  return trim(text);
}

std::string_view before_comment(std::string_view text) {
  return trim(text.substr(0, text.find('#')));
}

/// The next word, without a comma or semicolon that ends it.
std::string_view take_item(std::string_view& text) {
  std::string_view word = take_word(text);
  while (word == "," || word == ";")
    word = take_word(text);
  if (ends_with(word, ",") || ends_with(word, ";"))
    word.remove_suffix(1);
  return word;
}

class TextReader {
public:
  explicit TextReader(InputFile& file) : file_(file) {}

  Experiment read() && {
    while (const auto line = file_.next_line())
      read_line(*line);
    if (!collector_)
      throw InputError(file_.name(), "there is no POINTS line");
    end_series();
    warn_once(short_series_, "fewer DATA lines than points, so the last points have no value");
    warn_once(repeated_series_,
              "a REGION and METRIC come again; their values count as repetitions");
    Experiment experiment = std::move(*collector_).finish();
    indentation_.settle(experiment);
    return experiment;
  }

private:
  void read_line(std::string_view line) {
    std::string_view rest = trim(line);
    if (rest.empty() || rest.front() == '#') {
      read_comment(rest);
      return;
    }
    const std::string_view word = take_keyword(rest);
    const std::string keyword = lower_case(word);
    if (keyword == "data") {
      read_data(before_comment(rest));
    } else if (keyword == "region" || keyword == "metric") {
      end_series();
      (keyword == "region" ? call_path_ : metric_) =
          std::exchange(is_name_whole_, false) ? trim(rest) : name_before_comment(rest);
      if (keyword == "region")
        call_path_ = indentation_.call_path(line.substr(0, line.rfind(trim(rest))), call_path_);
    } else if (keyword == "points" || keyword == "point") {
      read_points(before_comment(rest));
    } else if (keyword == "parameter" || keyword == "parameters") {
      read_parameters(before_comment(rest));
    } else if (!parameters_.empty()) { // Before them, it is a title.
      file_.fail(
          fmt::format("{} is not one of PARAMETER, POINTS, METRIC, REGION and DATA", quote(word)));
    }
  }

  static std::string_view take_keyword(std::string_view& line) {
    std::string_view rest = line;
    std::string_view word = take_word(rest);
    word = word.substr(0, word.find_first_of("(#", 1));
    line.remove_prefix(word.size());
    return word;
  }

  /// Exports keep in comments what the format has no keyword for.
  void read_comment(std::string_view text) {
    if (take_word(text) != "#pm")
      return;
    const std::string_view directive = take_word(text);
    if (directive == "padding")
      is_padding_ = true;
    else if (directive == "whole-name")
      is_name_whole_ = true;
    else if (directive == "noise-free" && collector_)
      collector_->declare_count(text);
  }

  void read_parameters(std::string_view text) {
    if (collector_)
      file_.fail("PARAMETER must come before POINTS");
    std::string names(text);
    std::replace(names.begin(), names.end(), ',', ' ');
    text = names;
    if (trim(text).empty())
      file_.fail("PARAMETER has no name");
    for (std::string_view name; !(name = take_item(text)).empty();)
      parameters_.emplace_back(name);
    parameter_line_ = file_.line();
  }

  [[nodiscard]] double number(std::string_view word) const {
    if (const auto value = parse_number(word))
      return *value;
    const bool has_comma = word.find(',') != std::string_view::npos;
    file_.fail(fmt::format("{} is not a number{}", quote(word),
                           has_comma ? "; write a decimal point, and spaces between values" : ""));
  }

  [[nodiscard]] std::vector<double> numbers(std::string_view text) const {
    std::vector<double> values;
    for (std::string_view word; !(word = take_item(text)).empty();)
      values.push_back(number(word));
    return values;
  }

  void read_points(std::string_view text) {
    if (parameters_.empty())
      file_.fail("POINTS needs a PARAMETER line before it");
    if (!collector_)
      collector_.emplace(file_.name(), parameters_, parameter_line_);
    if (text.find_first_of("()") != std::string_view::npos)
      read_bracketed_points(text);
    else if (parameters_.size() > 1)
      file_.fail("with several parameters, write each point in brackets: POINTS ( 4 10 ) ( 8 10 )");
    else
      for (const double value : numbers(text))
        points_.push_back(collector_->point({value}, file_.line()));
  }

  void read_bracketed_points(std::string_view text) {
    std::string inside;
    int depth = 0;
    for (const char c : text) {
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
      if (depth < 0)
        break;
      if (depth == 0 && c == ')')
        add_bracketed_point(std::exchange(inside, {}));
      else if (depth == 0 && !is_space(c) && c != ',' && c != ';' && (c & 0x80) == 0)
        file_.fail("a value of POINTS stands outside the brackets");
      else if (depth > 0)
        inside += c == '(' || c == ')' ? ' ' : c;
    }
    if (depth != 0)
      file_.fail("the brackets of POINTS do not match");
  }

  void add_bracketed_point(std::string text) {
    // With one parameter a comma is a decimal comma, which number() refuses.
    if (parameters_.size() > 1)
      std::replace(text.begin(), text.end(), ',', ' ');
    points_.push_back(collector_->point(numbers(text), file_.line()));
  }

  void read_data(std::string_view text) {
    if (!collector_)
      file_.fail("DATA needs PARAMETER and POINTS lines before it");
    if (next_point_ == points_.size())
      file_.fail(fmt::format("{} has more DATA lines than the {}", quote(call_path_),
                             count_of(points_.size(), "point")));
    if (next_point_ == 0) {
      series_ = &collector_->series(call_path_, metric_, file_.line());
      series_line_ = file_.line();
      if (!series_->empty())
        repeated_series_.push_back(series_line_);
    }
    const std::uint32_t point = points_[next_point_++];
    if (std::exchange(is_padding_, false))
      return;
    for (std::string_view word; !(word = take_item(text)).empty();) {
      const auto duration = parse_number(word) ? std::nullopt : parse_duration_of(metric_, word);
      collector_->add(*series_, {point, false, duration ? *duration : number(word)}, file_.line());
    }
  }

  void end_series() {
    if (next_point_ > 0 && next_point_ < points_.size())
      short_series_.push_back(series_line_);
    next_point_ = 0;
  }

  void warn_once(const std::vector<std::size_t>& lines, std::string_view finding) {
    if (!lines.empty())
      collector_->warn(fmt::format(
          "{}:{}: {}{}", file_.name(), lines.front(), finding,
          lines.size() > 1 ? fmt::format(" (and in {} more series)", lines.size() - 1) : ""));
  }

  InputFile& file_;
  std::vector<std::string> parameters_;
  std::size_t parameter_line_ = 0;
  std::optional<Collector> collector_;
  std::vector<std::uint32_t> points_;
  std::string call_path_{default_call_path};
  Indentation indentation_{file_.name()};
  std::string metric_{default_metric};
  Series* series_ = nullptr;
  std::size_t series_line_ = 0;
  std::size_t next_point_ = 0;
  bool is_padding_ = false;
  bool is_name_whole_ = false;
  std::vector<std::size_t> short_series_;
  std::vector<std::size_t> repeated_series_;
};

} // namespace

Experiment read_extra_p_text(InputFile& file) {
  return TextReader(file).read();
}

} // namespace pm::io
