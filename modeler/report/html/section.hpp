#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pm {

struct PlotPoint {
  double x = 0;
  double y = 0;
  std::string label; ///< Shown when the pointer is over the point.
};

struct PlotSeries {
  enum class Style : std::uint8_t {
    points,
    line,
    dashed,
    band ///< Shades what lies between it and the series before it, in that one's colour.
  };

  std::string label; ///< For the legend; empty keeps it out.
  Style style = Style::line;
  std::vector<PlotPoint> points;
};

struct Plot {
  struct Axis {
    std::string label;
    bool logarithmic = true;
  };

  std::string title;
  Axis x;
  Axis y;
  std::vector<PlotSeries> series;
};

/// A part of the report below the call paths. All strings are plain text.
struct ReportSection {
  std::string title;
  std::vector<std::string> paragraphs;
  std::vector<Plot> plots;
  std::vector<std::vector<std::string>> table; ///< Its first row is the header.
};

} // namespace pm
