#pragma once

#include "pipeline/experiment_models.hpp"
#include "report/bounds_text.hpp"
#include "report/html/section.hpp"

#include <iosfwd>

namespace pm {

using Sections = std::vector<ReportSection>;

/// Prints the sections for a terminal: all but their plots. One without a title is plain text.
void write_sections(std::ostream& out, const Sections& sections);

/// Three digits with a decimal prefix: `12.3 GB/s`.
std::string prefixed_text(double value, const std::string& unit,
                          Rounding rounding = Rounding::nearest);
std::string seconds_text(double seconds, Rounding rounding = Rounding::nearest);
/// Three digits, and from 1000 on the whole number.
std::string factor_text(double factor, Rounding rounding = Rounding::nearest);
/// Three digits, without an exponent between a thousandth and a billion.
std::string number_text(double value, Rounding rounding = Rounding::nearest);
/// A point, or all that is fixed when nothing varies; marked if it is predicted.
std::string configuration_text(const ExperimentModels& models, const Point& at, bool is_predicted);

} // namespace pm
