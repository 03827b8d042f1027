#include "report/laws/section_text.hpp"

#include "core/expression_writer.hpp"
#include "core/metrics.hpp"
#include "report/prefixed_text.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace pm {
namespace {

/// Columns of numbers are aligned right.
std::string alignments_of(const std::vector<std::vector<std::string>>& table) {
  std::string alignments(table.front().size(), 'r');
  for (auto row = table.begin() + 1; row != table.end(); ++row)
    for (std::size_t i = 0; i < row->size(); ++i)
      if (const std::string& cell = (*row)[i];
          cell.find_first_of("+-0123456789") != 0 && !cell.empty())
        alignments[i] = 'l';
  return alignments;
}

} // namespace

void write_sections(std::ostream& out, const Sections& sections) {
  for (const ReportSection& section : sections) {
    out << (&section != sections.data() ? "\n" : "");
    if (!section.title.empty())
      write_prefixed(out, "", section.title);
    for (const std::string& paragraph : section.paragraphs)
      write_prefixed(out, section.title.empty() ? "" : "  ", paragraph);
    if (section.table.size() < 2)
      continue;
    TextTable table("l" + alignments_of(section.table));
    for (std::vector<std::string> row : section.table) {
      row.insert(row.begin(), "");
      table.add(std::move(row));
    }
    out << (section.paragraphs.empty() ? "" : "\n");
    table.write(out);
  }
}

std::string prefixed_text(double value, const std::string& unit, Rounding rounding) {
  if (!std::isfinite(value))
    return "unbounded";
  value = rounded_to_digits(value, 3, rounding);
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
  std::size_t prefix = 0;
  for (; value >= 999.5 && prefix + 1 < prefixes.size(); ++prefix)
    value /= 1000;
  return fmt::format("{:.3g} {}{}", value, prefixes[prefix], unit);
}

std::string seconds_text(double seconds, Rounding rounding) {
  return std::isfinite(seconds) ? amount_text(seconds, metric::time, rounding) : "unbounded";
}

std::string factor_text(double factor, Rounding rounding) {
  if (!std::isfinite(factor))
    return "unbounded";
  factor = rounded_to_digits(factor, 3, rounding);
  return factor < 999.5 ? fmt::format("{:.3g}", factor) : fmt::format("{:.0f}", factor);
}

std::string number_text(double value, Rounding rounding) {
  if (!std::isfinite(value))
    return "unbounded";
  value = rounded_to_digits(value, 3, rounding);
  const std::string rounded = fmt::format("{:.3g}", value);
  return value >= 999.5 && value < 1e9 ? fmt::format("{:.0f}", std::stod(rounded)) : rounded;
}

std::string configuration_text(const ExperimentModels& models, const Point& at, bool is_predicted) {
  std::vector<std::string> names = models.experiment.parameters;
  Point values = at;
  if (names.empty())
    for (const auto& [name, value] : models.experiment.parameters.fixed()) {
      names.push_back(name);
      values.push_back(value);
    }
  return point_text(names, values) + (is_predicted ? " (predicted)" : "");
}

} // namespace pm
