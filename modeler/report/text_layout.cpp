#include "report/text_layout.hpp"

#include "core/expression_writer.hpp"
#include "core/metrics.hpp"
#include "core/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ostream>

namespace pm {
namespace {

constexpr std::size_t longest_call_path = 84;

std::size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(),
                       [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; });
}

/// A wrapped column keeps this width, even if the table then outgrows the page.
constexpr std::size_t least_wrapped_width = 24;

/// Names come from files, and must not steer the terminal.
void write_line(std::ostream& out, std::string line) {
  std::replace_if(
      line.begin(), line.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
}

/// Breaks before the last of the first kind of separator that fits, or else inside a word.
std::vector<std::string> fitted(std::string text, std::size_t width, std::string_view indent,
                                const std::vector<std::vector<std::string>>& separators) {
  std::vector<std::string> lines;
  while (width_of(text) > width) {
    // Breaks near the start would leave lines with little but their indentation.
    const std::size_t earliest = width / 4;
    std::size_t cut = 0;
    for (auto kind = separators.begin(); kind != separators.end() && cut < earliest; ++kind)
      for (const std::string& separator : *kind)
        if (const std::size_t found = text.rfind(separator, width); found != std::string::npos)
          cut = std::max(cut, found);
    if (cut < earliest)
      for (cut = width; (static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80U;)
        ++cut;
    lines.push_back(text.substr(0, cut));
    text = std::string(indent).append(trimmed(std::string_view(text).substr(cut)));
  }
  lines.push_back(std::move(text));
  return lines;
}

std::vector<std::string> fitted_words(const std::string& text, std::size_t width,
                                      std::string_view indent) {
  return fitted(text, width, indent, {{"  ("}, {" "}, {"->"}, {"::"}});
}

/// A break between the terms of the outermost sum is best, so tabs mark those.
std::vector<std::string> fitted_formula(std::string text, std::size_t width) {
  int depth = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    depth += static_cast<int>(text[i - 1] == '(') - static_cast<int>(text[i - 1] == ')');
    if (depth == 0 && (text.compare(i, 3, " + ") == 0 || text.compare(i, 3, " - ") == 0))
      text[i] = '\t';
  }
  std::vector<std::string> lines =
      fitted(text, width, "  ", {{"\t"}, {" + ", " - "}, {" ", "*", "/"}});
  for (std::string& line : lines)
    std::replace(line.begin(), line.end(), '\t', ' ');
  return lines;
}

} // namespace

std::vector<std::size_t> TextTable::widths() const {
  std::vector<std::size_t> widths(alignments_.size());
  for (const auto& row : rows_)
    for (std::size_t i = 0; i < row.size(); ++i)
      if (i + 1 < row.size() || row.size() == widths.size())
        widths[i] = std::max(widths[i], width_of(row[i]));
  if (const std::size_t wrapped = alignments_.find_first_of("wf"); wrapped != std::string::npos) {
    const std::size_t others =
        std::accumulate(widths.begin(), widths.end(), 2 * widths.size() - 2) - widths[wrapped];
    widths[wrapped] = std::min(
        widths[wrapped], std::max(page_width - std::min(others, page_width), least_wrapped_width));
  }
  return widths;
}

void TextTable::write(std::ostream& out) const {
  const std::vector<std::size_t> widths = this->widths();
  const std::size_t wrapped = alignments_.find_first_of("wf");
  for (const auto& row : rows_) {
    std::string line;
    std::vector<std::string> more;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += i > 0 ? "  " : "";
      const std::size_t start = width_of(line);
      std::vector<std::string> lines{row[i]};
      if (wrapped != std::string::npos && i + 1 == row.size() && row.size() < widths.size())
        lines = fitted_words(
            row[i], std::max(page_width - std::min(start, page_width), least_wrapped_width), "  ");
      else if (i == wrapped)
        lines = alignments_[i] == 'f' ? fitted_formula(row[i], widths[i])
                                      : fitted_words(row[i], widths[i], "  ");
      const std::string padding(widths[i] - std::min(widths[i], width_of(lines[0])), ' ');
      line += alignments_[i] == 'r' ? padding + lines[0] : lines[0] + padding;
      for (std::size_t k = 1; k < lines.size(); ++k)
        more.push_back(std::string(start, ' ') + lines[k]);
    }
    write_line(out, line);
    for (const std::string& each : more)
      write_line(out, each);
  }
}

void write_paragraphs(std::ostream& out, const std::vector<std::string>& paragraphs) {
  for (const std::string& paragraph : paragraphs) {
    const std::size_t command = std::min(paragraph.find("\n  "), paragraph.size());
    for (const std::string& line : fitted_words(paragraph.substr(0, command), page_width, ""))
      write_line(out, line);
    if (command < paragraph.size())
      write_line(out, paragraph.substr(command + 1));
  }
}

std::vector<std::string> wrap(const std::string& text, std::size_t width,
                              const std::vector<std::string>& separators) {
  std::vector<std::string> lines;
  std::size_t start = 0;
  while (text.size() - start > width) {
    std::size_t cut = start;
    for (const std::string& separator : separators)
      if (const std::size_t found = text.rfind(separator, start + width);
          found != std::string::npos)
        cut = std::max(cut, found);
    // A part that is too long for a line gets one to itself.
    for (const std::string& separator : separators)
      if (const std::size_t next = text.find(separator, start + width);
          cut == start || cut > start + width)
        cut = cut == start ? next : std::min(cut, next);
    if (cut == std::string::npos)
      break;
    lines.push_back(text.substr(start, cut - start));
    start = cut + 1;
  }
  lines.push_back(text.substr(start));
  return lines;
}

std::string short_call_path(const std::string& name) {
  std::vector<std::string> regions;
  for (const std::string_view region : split_call_path(name))
    regions.push_back(short_region_name(region));
  const auto joined = [&] { return fmt::format("{}", fmt::join(regions, "->")); };
  if (joined().size() > longest_call_path && regions.size() > 3)
    regions[1] = "...";
  while (joined().size() > longest_call_path && regions.size() > 4)
    regions.erase(regions.begin() + 2);
  return joined();
}

std::string with_place(const std::string& label, const std::string& place) {
  return place.empty() ? label : label + "  (" + place + ")";
}

std::string located_call_path(const CallPath& path) {
  return with_place(short_call_path(path.name), path.location);
}

std::string located_call_path(const Experiment& experiment, std::size_t call_path) {
  const std::string place = place_of(experiment, call_path);
  return call_path_labels(experiment)[call_path] + (place.empty() ? "" : " (" + place + ")");
}

std::string metric_label(const CallPath& path, const std::string& metric) {
  const auto counter = path.counters.find(metric);
  if (counter == path.counters.end() || counter->second.location.empty())
    return metric;
  const std::string_view part = std::string_view(metric).substr(metric.rfind('.') + 1);
  const auto is_numbered = [&](std::string_view word) {
    return part.size() > word.size() && part.substr(0, word.size()) == word &&
           part.find_first_not_of("0123456789", word.size()) == std::string_view::npos;
  };
  const char* kind = part == "if"          ? "branches"
                     : is_numbered("L")    ? "loop"
                     : is_numbered("copy") ? "copy"
                                           : "body";
  return fmt::format("{} {}", kind, short_location(counter->second.location));
}

std::string percent_text(double share) {
  return fmt::format("{:.{}f}%", 100 * share, std::abs(share) < 0.9995 ? 1 : 0);
}

std::string amount_text(double value, const std::string& metric, Rounding rounding) {
  if (!Metric::of(metric).is_time())
    return fmt::format("{:.3g}", rounded_to_digits(value, 3, rounding));
  constexpr std::array<std::pair<double, const char*>, 6> units{
      {{86400, "d"}, {3600, "h"}, {1, "s"}, {1e-3, "ms"}, {1e-6, "us"}, {1e-9, "ns"}}};
  for (const auto& [seconds, unit] : units)
    if (const double amount = rounded_to_digits(value / seconds, 3, rounding);
        amount >= (seconds > 1 ? 2 : 0.9995))
      return amount < 999.5 || amount >= 1e4 ? fmt::format("{:.3g} {}", amount, unit)
                                             : fmt::format("{:.0f} {}", amount, unit);
  return fmt::format("{:.3g} s", rounded_to_digits(value, 3, rounding));
}

NumberText amounts_of(const std::string& metric) {
  return [metric](double value, Rounding rounding) { return amount_text(value, metric, rounding); };
}

std::string memory_text(double bytes, Rounding rounding) {
  if (!std::isfinite(bytes))
    return "unbounded";
  constexpr double pebibyte = 0x1p50;
  double unit = 1;
  while (unit < pebibyte && bytes / unit >= 999.5)
    unit *= 1024;
  return bytes_text(unit * rounded_to_digits(bytes / unit, 3, rounding));
}

std::string rough_point_text(const Experiment& experiment, Point at) {
  for (std::size_t i = 0; i < at.size(); ++i) {
    at[i] = std::stod(fmt::format("{:.3g}", at[i]));
    if (at[i] > 1 && std::all_of(experiment.points.begin(), experiment.points.end(),
                                 [&](const Point& run) { return run[i] == std::round(run[i]); }))
      at[i] = std::round(at[i]);
  }
  return point_text(experiment.parameters, at);
}

} // namespace pm
