#include "classic/design.hpp"

#include "classic/catalog.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

Columns factor_table(const Column& levels) {
  Columns table(levels.size(), Column(catalog().size()));
  for (std::size_t entry = 0; entry < catalog().size(); ++entry) {
    bool is_usable = true;
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const double value = catalog()[entry].factor(levels[level]);
      table[level][entry] = value;
      is_usable = is_usable && std::isfinite(value) && (value >= 0 || entry == 1);
    }
    if (!is_usable)
      for (Column& row : table)
        row[entry] = 0;
  }
  return table;
}

std::vector<Indices> find_lines(const std::vector<Point>& points, std::size_t parameter) {
  std::map<Point, Indices> groups;
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    Point others = points[i];
    others[parameter] = 0;
    groups[others].push_back(i);
  }
  std::vector<Indices> lines;
  for (auto& [others, line] : groups) {
    std::sort(line.begin(), line.end(), [&](std::uint32_t a, std::uint32_t b) {
      return points[a][parameter] < points[b][parameter];
    });
    if (line.size() > 1)
      lines.push_back(std::move(line));
  }
  std::stable_sort(lines.begin(), lines.end(),
                   [](const Indices& a, const Indices& b) { return a.size() > b.size(); });
  return lines;
}

Axis make_axis(const std::vector<Point>& points, std::size_t parameter) {
  Axis axis;
  axis.parameter = parameter;
  for (const Point& point : points)
    axis.levels.push_back(point[parameter]);
  std::sort(axis.levels.begin(), axis.levels.end());
  axis.levels.erase(std::unique(axis.levels.begin(), axis.levels.end()), axis.levels.end());
  for (const Point& point : points)
    axis.level_of.push_back(static_cast<std::uint32_t>(
        std::lower_bound(axis.levels.begin(), axis.levels.end(), point[parameter]) -
        axis.levels.begin()));
  axis.lines = find_lines(points, parameter);
  axis.factors = factor_table(axis.levels);
  axis.squared_factors = axis.factors;
  for (Column& row : axis.squared_factors)
    for (double& value : row)
      value *= value;
  axis.factors_beyond = factor_table({2 * axis.levels.back()}).front();
  return axis;
}

/// True when every point has one level of `a` or one level of `b`.
bool form_a_cross(const Axis& a, const Axis& b) {
  for (std::uint32_t centre = 0; centre < a.levels.size(); ++centre) {
    std::set<std::uint32_t> off_centre;
    for (std::size_t i = 0; i < a.level_of.size() && off_centre.size() < 2; ++i)
      if (a.level_of[i] != centre)
        off_centre.insert(b.level_of[i]);
    if (off_centre.size() < 2)
      return true;
  }
  return false;
}

bool are_independent(const std::vector<Axis>& axes, std::size_t points) {
  const Column ones(points, 1.0);
  Columns columns{ones};
  for (const Axis& axis : axes) {
    columns.push_back(pick(axis.levels, axis.level_of));
    if (axis.levels.front() > 0)
      for (double& value : columns.back())
        value = std::log(value);
  }
  return rank_of(columns) == columns.size();
}

} // namespace

bool has_enough_levels(const Design& design) {
  return std::all_of(design.axes().begin(), design.axes().end(),
                     [](const Axis& axis) { return axis.levels.size() >= least_levels; });
}

Column pick(const Column& values, const Indices& indices) {
  Column picked;
  picked.reserve(indices.size());
  for (const std::uint32_t index : indices)
    picked.push_back(values[index]);
  return picked;
}

Design::Design(std::vector<Point> points) : points_(std::move(points)), range_(Range::of(points_)) {
  for (std::size_t parameter = 0; parameter < range_.low.size(); ++parameter)
    if (range_.low[parameter] < range_.high[parameter])
      axes_.push_back(make_axis(points_, parameter));
  for (std::size_t a = 0; a < axes_.size(); ++a)
    for (std::size_t b = 0; b < a; ++b)
      shows_interactions_ = shows_interactions_ && !form_a_cross(axes_[a], axes_[b]);
  separates_parameters_ = axes_.size() < 2 || are_independent(axes_, size());
}

Point Design::corner() const {
  Point corner(range_.high.size());
  for (const Axis& axis : axes_)
    corner[axis.parameter] = axis.levels.back();
  return corner;
}

const Design& Design::subset(const Indices& points) const {
  if (points.size() == size() && std::is_sorted(points.begin(), points.end()))
    return *this;
  const std::lock_guard lock(mutex_);
  std::unique_ptr<Design>& design = subsets_[points];
  if (!design) {
    std::vector<Point> chosen;
    chosen.reserve(points.size());
    for (const std::uint32_t index : points)
      chosen.push_back(points_[index]);
    design = std::make_unique<Design>(std::move(chosen));
  }
  return *design;
}

const Design::Projection& Design::without(std::size_t parameter) const {
  const std::lock_guard lock(mutex_);
  Projection& projection = projections_[parameter];
  if (!projection.design) {
    std::map<Point, std::uint32_t> index_of;
    std::vector<Point> images;
    for (Point point : points_) {
      point[parameter] = range_.low[parameter];
      const auto [entry, is_new] = index_of.try_emplace(point, images.size());
      if (is_new)
        images.push_back(point);
      projection.image_of.push_back(entry->second);
    }
    projection.design = std::make_unique<Design>(std::move(images));
  }
  return projection;
}

} // namespace pm
