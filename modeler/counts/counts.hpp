#pragma once

#include "classic/design.hpp"

#include <optional>

namespace pm {

/// Values to find a formula for: a count, or its ratio to another.
struct Counts {
  const Design* design = nullptr;
  Column values;
  /// Each value in the units in which it was counted. Stating it takes the logarithm of that.
  Column steps;

  /// The steps are the values' own, or `most_steps` where those are fewer.
  static Counts of(const Design& design, Column values, const Column& most_steps = {});

  [[nodiscard]] std::size_t size() const { return values.size(); }
  [[nodiscard]] bool is_constant() const;
  [[nodiscard]] Counts subset(const Indices& points) const;
  /// On the points that remain once the parameters that do not move the values are ignored.
  [[nodiscard]] Counts without_idle_parameters() const;
  /// The nats that it takes to state the values one by one.
  [[nodiscard]] double information() const;
  [[nodiscard]] bool is_flat_along(const Indices& line) const;
};

/// The values in units of the largest number that divides them all, if there is one.
std::optional<Column> whole_steps(const Column& values);

} // namespace pm
