#include "counts/decomposition.hpp"

#include "classic/catalog.hpp"
#include "core/process_grid.hpp"

#include <algorithm>
#include <stdexcept>

namespace pm {
namespace {

using Kind = Expression::Kind;

/// The name for an axis if the user gave it one, also as in `py = p/px`.
Expression named(const Expression& axis, const Names& names, const std::vector<Point>& points) {
  for (const auto& entry : names) {
    const Expression& value = entry.second;
    if (value.has(Kind::grid) && std::all_of(points.begin(), points.end(), [&](const Point& at) {
          return std::abs(value(at) - axis(at)) < 1e-9;
        }))
      if (const auto& defined = value.as_atom()->arguments[0];
          defined.hash() == axis.hash() || defined.as_atom() == nullptr)
        return value;
  }
  return axis;
}

bool is_power(double ranks, int dimensions) {
  return axis_length(ranks, dimensions, 1) == axis_length(ranks, dimensions, dimensions);
}

} // namespace

Names names_of(const Experiment& experiment) {
  Names names = names_of(experiment.parameters);
  names.insert(experiment.parameters.fixed().begin(), experiment.parameters.fixed().end());
  // Definitions may use each other in any order.
  for (std::size_t before = 0; before < names.size();) {
    before = names.size();
    for (const Derived& derived : experiment.derived)
      try {
        const Expression value = parse_expression(derived.definition, names);
        names.emplace(derived.name, value.is_constant()
                                        ? value
                                        : Expression::apply(Kind::derived, {value}, derived.name));
      } catch (const std::invalid_argument&) {
        continue; // Not yet, or it is nothing that a model can hold.
      }
  }
  return names;
}

Decomposition decomposition_of(const Experiment& experiment, const Names& names,
                               const CountOptions& options) {
  Decomposition decomposition{experiment.parameters.ranks()};
  const auto add = [&](const Expression& ranks, int dimensions, double length) {
    const Expression::Atom* parameter = ranks.as_atom();
    const auto is_same = [&](const ProcessGrid& grid) {
      return grid.parameter == parameter->parameter &&
             grid.axes.size() == static_cast<std::size_t>(dimensions);
    };
    if (parameter == nullptr || parameter->kind != Kind::parameter || dimensions < 2 ||
        dimensions > 4 ||
        std::any_of(decomposition.grids.begin(), decomposition.grids.end(), is_same))
      return;
    ProcessGrid grid{parameter->parameter, {}, length};
    for (int axis = 1; axis <= dimensions; ++axis)
      grid.axes.push_back(named(grid_axis(ranks, dimensions, axis), names, experiment.points));
    decomposition.grids.push_back(std::move(grid));
  };
  std::vector<Expression> axes;
  for (const auto& [name, value] : names)
    value.collect(Kind::grid, axes);
  for (const Expression& axis : axes)
    add(axis.as_atom()->arguments[0], static_cast<int>(axis.as_atom()->arguments[1].constant()),
        options.operation);
  if (!decomposition.grids.empty() || !decomposition.ranks)
    return decomposition;
  // A program that was run on cubes alone, or on squares, says all in roots of the ranks.
  const auto are_powers = [&](int dimensions) {
    return std::all_of(experiment.points.begin(), experiment.points.end(), [&](const Point& at) {
      return is_power(at[*decomposition.ranks], dimensions);
    });
  };
  if (!are_powers(2) && !are_powers(3))
    for (const int dimensions : {3, 2})
      add(Expression::parameter(*decomposition.ranks), dimensions, options.process_grid);
  return decomposition;
}

std::vector<Summand> derived_summands(const Names& names) {
  std::vector<Summand> summands;
  for (const auto& [name, value] : names)
    if (value.has(Kind::derived)) {
      summands.push_back({value});
      // It may be the side of a square or a cube, with or without a halo.
      for (const Factor power : {Factor::of(2), Factor::of(3)})
        for (const int halo : {0, 2})
          summands.push_back({pow(value + halo, power.power()), complexity_of(power) + halo});
    }
  return summands;
}

} // namespace pm
