#pragma once

#include "core/normal_form.hpp"
#include "numerics/least_squares.hpp"

#include <memory>
#include <mutex>

namespace pm {

using Indices = std::vector<std::uint32_t>;

/// A parameter that varies in a design.
struct Axis {
  std::size_t parameter = 0;
  Column levels;    ///< Its distinct values, ascending.
  Indices level_of; ///< For each point.
  /// Sets of points that differ in this parameter alone, longest first, each ascending.
  std::vector<Indices> lines;
  /// factors[level][entry] is the value of a catalog entry; 0 for one that is negative or
  /// undefined at some level.
  Columns factors;
  Columns squared_factors;
  Column factors_beyond; ///< The same at twice the largest level.
};

/// A set of distinct points, with everything about them that all series on them can share.
/// Safe to use from several threads.
class Design {
public:
  explicit Design(std::vector<Point> points);

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  [[nodiscard]] std::size_t size() const { return points_.size(); }
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] const Range& range() const { return range_; }

  /// The largest value of each parameter that varies, and 0 for the others.
  [[nodiscard]] Point corner() const;

  /// The design of some of the points, in the order given. It lives as long as this one.
  [[nodiscard]] const Design& subset(const Indices& points) const;

  struct Projection {
    std::unique_ptr<Design> design;
    Indices image_of; ///< For each point, its index in `design`.
  };
  /// The design that is left when one parameter is ignored.
  [[nodiscard]] const Projection& without(std::size_t parameter) const;

  /// False when some two parameters never leave a common centre together, so that the points
  /// cannot tell their sum from their product.
  [[nodiscard]] bool shows_interactions() const { return shows_interactions_; }
  /// False when a parameter is a power of the others, such as n = 100 p in every run.
  [[nodiscard]] bool separates_parameters() const { return separates_parameters_; }

  /// What `make` gives, computed once for all series on this design. Each place that calls this
  /// has its own entry, since each lambda has its own type.
  template <typename Make>
  [[nodiscard]] const auto& shared(const Make& make) const {
    using Value = decltype(make());
    static const char key = 0;
    std::unique_lock lock(mutex_);
    auto entry = shared_.find(&key);
    if (entry == shared_.end()) {
      lock.unlock();
      auto value = std::make_shared<const Value>(make());
      lock.lock();
      entry = shared_.emplace(&key, std::move(value)).first;
    }
    return *static_cast<const Value*>(entry->second.get());
  }

  /// The value of a formula or a model at each point.
  template <typename Function>
  [[nodiscard]] Column column(const Function& function) const {
    Column values;
    values.reserve(size());
    for (const Point& point : points_)
      values.push_back(function(point));
    return values;
  }

private:
  std::vector<Point> points_;
  Range range_;
  std::vector<Axis> axes_;
  bool shows_interactions_ = true;
  bool separates_parameters_ = true;

  mutable std::mutex mutex_;
  mutable std::map<const void*, std::shared_ptr<const void>> shared_;
  mutable std::map<Indices, std::unique_ptr<Design>> subsets_;
  mutable std::map<std::size_t, Projection> projections_;
};

/// A formula needs this many values of each parameter that moves it: two to fit, one to check.
inline constexpr std::size_t least_levels = 3;

bool has_enough_levels(const Design& design);

/// values[indices[0]], values[indices[1]], ...
Column pick(const Column& values, const Indices& indices);

} // namespace pm
