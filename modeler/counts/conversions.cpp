// Finds the c and the exponents for which a number that the program rounded is c * x^a * y^b * ...
// in every run, by linear regression on the logarithms. The rounded number is then offered to all
// counts, as a value that the user derived would be.

#include "counts/conversions.hpp"

#include "core/expression_writer.hpp"
#include "counts/decomposition.hpp"
#include "numerics/least_squares.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// Each adds to the search of every count.
constexpr std::size_t most_conversions = 4;
/// The precision of a number that was computed as a float.
constexpr double precision = 1e-6;

/// Nothing unless a point to spare confirms the law.
std::optional<Expression> power_law(const std::vector<Point>& points, const Column& values,
                                    const std::vector<Expression>& variables) {
  const auto logarithms = [&](const Expression& variable) {
    Column column;
    for (const Point& at : points)
      column.push_back(std::log(variable(at)));
    return column;
  };
  const Column ones(points.size(), 1.0);
  Columns columns{ones};
  for (const Expression& variable : variables)
    columns.push_back(logarithms(variable));
  Column wanted;
  for (const double value : values)
    wanted.push_back(std::log(value));
  if (points.size() <= columns.size() ||
      !std::all_of(columns.begin(), columns.end(),
                   [](const Column& c) { return std::isfinite(mean(c)); }))
    return std::nullopt;
  const Column exponents = solve_least_squares({columns, wanted, ones}).coefficients;
  Expression law = 1;
  for (std::size_t j = 0; j < variables.size(); ++j)
    if (const double exponent = std::round(exponents[j + 1] * Factor::unit) / Factor::unit;
        exponent != 0)
      law = law * pow(variables[j], exponent);
  law = law * std::stod(fmt::format("{:.7g}", values.back() / law(points.back())));
  for (std::size_t i = 0; i < points.size(); ++i)
    if (!(std::abs(law(points[i]) / values[i] - 1) < precision))
      return std::nullopt;
  return law;
}

/// A dump gives the number as negative where the program rounded it up.
std::optional<Expression> rounded_law(const Experiment& experiment, const Series& series,
                                      const Names& names) {
  const bool rounds_up = series.front().value < 0;
  std::map<std::uint32_t, double> by_point;
  for (const Sample& sample : series)
    if (const double value = rounds_up ? -sample.value : sample.value;
        value <= 0 || by_point.emplace(sample.point, value).first->second != value)
      return std::nullopt;
  std::vector<Point> points;
  Column values;
  for (const auto& [point, value] : by_point) {
    points.push_back(experiment.points[point]);
    values.push_back(value);
  }
  // The counts themselves show a number that is whole in every run.
  const auto is_whole = [](double value) {
    return std::abs(std::round(value) / value - 1) < precision;
  };
  if (std::all_of(values.begin(), values.end(), is_whole))
    return std::nullopt;

  std::vector<Expression> variables;
  for (std::size_t i = 0; i < experiment.parameters.size(); ++i)
    variables.push_back(Expression::parameter(i));
  std::optional<Expression> law = power_law(points, values, variables);
  variables.emplace_back();
  for (const auto& [name, derived] : names)
    if (!law && derived.has(Expression::Kind::derived)) {
      variables.back() = derived;
      law = power_law(points, values, variables);
    }
  if (!law || law->is_constant())
    return std::nullopt;
  return rounds_up ? ceil(*law) : floor(*law);
}

/// `int_f` for the function f, with a number where that is taken.
std::string name_for(const CallPath& path, const Experiment& experiment, const Names& names) {
  std::string stem = "int_" + path.region;
  std::replace_if(
      stem.begin(), stem.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  std::string name = stem;
  const auto has_it = [&](const Derived& derived) { return derived.name == name; };
  for (int number = 2; names.count(name) > 0 ||
                       std::any_of(experiment.derived.begin(), experiment.derived.end(), has_it);
       ++number)
    name = stem + std::to_string(number);
  return name;
}

} // namespace

void derive_conversions(Experiment& experiment) {
  const Names names = names_of(experiment);
  std::vector<Column> known;
  const auto is_new = [&](const Expression& formula) {
    Column values;
    for (const Point& at : experiment.points)
      values.push_back(formula(at));
    const bool is_known = std::count(known.begin(), known.end(), values) > 0;
    known.push_back(std::move(values));
    return !is_known;
  };
  for (const auto& [name, value] : names)
    is_new(value);
  const std::size_t limit = experiment.derived.size() + most_conversions;
  const ExpressionWriter write(experiment.parameters, Notation::whole);
  for (const CallPath& path : experiment.call_paths)
    for (const auto& [metric, counter] : path.counters)
      for (const Series& series : counter.conversions)
        if (const auto law = series.empty() || experiment.derived.size() >= limit
                                 ? std::nullopt
                                 : rounded_law(experiment, series, names);
            law && is_new(*law))
          experiment.derived.push_back({name_for(path, experiment, names), write(*law)});
}

} // namespace pm
