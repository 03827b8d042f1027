#include "report/text_layout.hpp"

#include "core/expression_writer.hpp"
#include "core/metrics.hpp"
#include "core/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace pm {
namespace {

constexpr std::size_t longest_call_path = 84;

std::size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(),
                       [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; });
}

} // namespace

void TextTable::write(std::ostream& out) const {
  std::vector<std::size_t> widths(alignments_.size());
  for (const auto& row : rows_)
    for (std::size_t i = 0; i < row.size(); ++i)
      if (i + 1 < row.size() || row.size() == widths.size())
        widths[i] = std::max(widths[i], width_of(row[i]));
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - std::min(widths[i], width_of(row[i])), ' ');
      line += (i > 0 ? "  " : "") + (alignments_[i] == 'r' ? padding + row[i] : row[i] + padding);
    }
    // Names come from files, and must not steer the terminal.
    std::replace_if(
        line.begin(), line.end(), [](char c) { return c >= 0 && c < ' '; }, '?');
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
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

std::string located_call_path(const CallPath& path) {
  return short_call_path(path.name) + (path.location.empty() ? "" : "  (" + path.location + ")");
}

std::string short_location(const std::string& location) {
  return location.substr(location.rfind('/') + 1);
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

std::string amount_text(double value, const std::string& metric) {
  if (metric != metric::time)
    return fmt::format("{:.3g}", value);
  constexpr std::array<std::pair<double, const char*>, 6> units{
      {{86400, "d"}, {3600, "h"}, {1, "s"}, {1e-3, "ms"}, {1e-6, "us"}, {1e-9, "ns"}}};
  for (const auto& [seconds, unit] : units)
    if (const double amount = value / seconds; amount >= (seconds > 1 ? 2 : 0.9995))
      return amount < 999.5 || amount >= 1e4 ? fmt::format("{:.3g} {}", amount, unit)
                                             : fmt::format("{:.0f} {}", amount, unit);
  return fmt::format("{:.3g} s", value);
}

std::string rough_point_text(const std::vector<std::string>& parameters, Point at) {
  for (double& value : at)
    value = std::stod(fmt::format("{:.3g}", value));
  return point_text(parameters, at);
}

} // namespace pm
