#include "report/html/model_program.hpp"

#include "numerics/interval_arithmetic.hpp"
#include "pipeline/model_sum.hpp"
#include "queries/trust.hpp"
#include "report/html/assets.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pm {
namespace {

using recording::Number;

/// As `is_too_wide`, of a value and its bounds.
Number are_too_wide(const std::array<Number, 3>& inputs) {
  const auto& [value, low, high] = inputs;
  const Number are_far_apart =
      choose(high < 0, low<widest_answer * high, high> widest_answer * low);
  return choose(isfinite(high - low), are_far_apart, 1);
}

} // namespace

ModelProgram::ModelProgram(const ExperimentModels& models)
    : models_(models), at_(tape_.inputs(models.experiment.parameters.size())),
      added_(tape_.name_of(added, 6)), is_too_wide_(tape_.name_of(are_too_wide, 3)) {}

std::array<Number, 3> ModelProgram::added(const std::array<Number, 6>& inputs) {
  const auto [value, low, high] = intervals::added<Bounds>({inputs[0], inputs[1], inputs[2]},
                                                           {inputs[3], inputs[4], inputs[5]});
  return {value, low, high};
}

Number ModelProgram::value_of(const Expression::Atom& atom) {
  using Kind = Expression::Kind;
  const auto argument = [&](std::size_t i) { return value_of(atom.arguments[i]); };
  switch (atom.kind) {
  case Kind::parameter:
    return at_[atom.parameter];
  case Kind::log2:
    return log2(argument(0));
  case Kind::exp2:
    return pow(2, argument(0));
  case Kind::floor:
    return round_down(argument(0));
  case Kind::ceil:
    return -round_down(-argument(0));
  case Kind::min:
    return min(argument(0), argument(1));
  case Kind::max:
    return max(argument(0), argument(1));
  case Kind::grid:
    return axis_length(argument(0), static_cast<int>(atom.arguments[1].constant()),
                       static_cast<int>(atom.arguments[2].constant()));
  case Kind::iterations:
  case Kind::derived:
  case Kind::brackets:
    break;
  }
  return argument(0);
}

Number ModelProgram::value_of(const Expression& expression) {
  Number sum = 0;
  for (const Expression::Product& term : expression.terms()) {
    // The coefficient comes last, so that terms share their products.
    Number product = 1;
    for (const auto& [atom, exponent] : term.powers) {
      if (atoms_.count(atom->hash) == 0)
        atoms_.emplace(atom->hash, value_of(*atom));
      const Number base = atoms_.at(atom->hash);
      const Number power = pow(base, exponent);
      // Trips per entry of a loop that is never entered are none.
      const bool may_be_empty = exponent < 0 && atom->kind != Expression::Kind::parameter;
      product = product * (may_be_empty ? choose(base == 0, 0, power) : power);
    }
    sum = sum + term.coefficient * product;
  }
  return sum;
}

std::uint32_t ModelProgram::record(const Expression& expression) {
  return tape_.step_of(value_of(expression));
}

std::vector<ModelProgram::Fit> ModelProgram::record(const MetricModel& model) {
  const auto [entry, is_new] = is_signed_.try_emplace(model.metric);
  if (is_new)
    entry->second = is_signed(models_.experiment, model.metric);
  const bool may_be_negative = entry->second;
  const auto step_of = [&](const Number& number) {
    return tape_.step_of(may_be_negative ? number : max(number, 0));
  };
  const auto evaluate = [&](const Expression& expression) { return value_of(expression); };
  intervals::Arithmetic<Bounds, decltype(evaluate)> bounds_of(at_, evaluate, counts_);

  std::vector<Fit> fits;
  const auto add = [&](const FittedModel& fitted) {
    const Bounds bounds = bounds_of(fitted);
    fits.push_back({step_of(bounds.value), step_of(bounds.low), step_of(bounds.high)});
  };
  if (model.basis != Basis::sum)
    add(model.fitted);
  else
    for (const auto& summand : model.fitted.summands)
      add(*summand);
  return fits;
}

std::map<std::string, std::size_t> ModelProgram::operations() const {
  std::map<std::string, std::size_t> indices;
  for (const recording::Step& step : tape_.steps())
    if (!step.operands.empty())
      indices.try_emplace(step.operation, indices.size());
  return indices;
}

nlohmann::json ModelProgram::steps() const {
  const std::map<std::string, std::size_t> indices = operations();
  nlohmann::json all = nlohmann::json::array();
  for (const recording::Step& step : tape_.steps()) {
    const double number = step.constant;
    if (step.operands.empty()) {
      // JSON has no infinity, and the page reads a number from text too.
      all.push_back(std::isfinite(number) ? nlohmann::json(number)
                                          : nlohmann::json(recording::literal(number)));
      continue;
    }
    std::vector<std::size_t> entry{indices.at(step.operation)};
    for (const std::uint32_t operand : step.operands)
      entry.push_back(all.size() - operand);
    all.emplace_back(entry);
  }
  return all;
}

std::string ModelProgram::script() const {
  const std::map<std::string, std::size_t> indices = operations();
  std::vector<std::string_view> names(indices.size());
  for (const auto& [name, index] : indices)
    names[index] = name;
  return fmt::format("const recorded = (() => {{\n{}\n{}"
                     "return {{operations: [{}], added: {}, isTooWide: {}}};\n}})();\n",
                     assets::operations, routines_.script, fmt::join(names, ", "), added_,
                     is_too_wide_);
}

} // namespace pm
