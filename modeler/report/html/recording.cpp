#include "report/html/recording.hpp"

#include "core/expression.hpp"
#include "core/process_grid.hpp"
#include "numerics/interval_arithmetic.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace pm::recording {
namespace {

/// A step, or `folded` if the operands are constants.
Number applied(const char* operation, const Numbers& operands, double folded) {
  Tape* tape = tape_of(operands);
  return tape != nullptr ? tape->apply(operation, operands) : folded;
}

bool are_same(const Number& a, const Number& b) {
  return a.tape == b.tape && a.step == b.step && a.constant == b.constant;
}

} // namespace

std::string literal(double value) {
  if (std::isfinite(value))
    return fmt::format("{}", value);
  return std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
}

Tape* tape_of(const Numbers& numbers) {
  for (const Number& number : numbers)
    if (number.tape != nullptr)
      return number.tape;
  return nullptr;
}

std::uint32_t Tape::add(Step step) {
  std::string key = step.operation + '\0';
  key.append(reinterpret_cast<const char*>(&step.constant), sizeof step.constant);
  for (const std::uint32_t& operand : step.operands)
    key.append(reinterpret_cast<const char*>(&operand), sizeof operand);
  const auto [found, is_new] = known_.try_emplace(std::move(key), steps_.size());
  if (is_new)
    steps_.push_back(std::move(step));
  return found->second;
}

Numbers Tape::inputs(std::size_t count) {
  Numbers all;
  for (std::size_t i = 0; i < count; ++i)
    all.emplace_back(*this, add({"input", {}, static_cast<double>(i)}));
  return all;
}

std::uint32_t Tape::step_of(const Number& number) {
  return number.tape != nullptr ? number.step : add({"constant", {}, number.constant});
}

Number Tape::apply(std::string operation, const Numbers& operands) {
  Step step{std::move(operation), {}};
  for (const Number& operand : operands)
    step.operands.push_back(step_of(operand));
  return {*this, add(std::move(step))};
}

std::string Tape::write_routine(std::size_t inputs, const Numbers& results) {
  std::vector<std::uint32_t> returned;
  for (const Number& result : results)
    returned.push_back(step_of(result));
  std::vector<std::string> texts;
  const auto list = [&](const std::vector<std::uint32_t>& steps) {
    std::string text;
    for (const std::uint32_t step : steps)
      text += (text.empty() ? "" : ",") + texts[step];
    return text;
  };
  std::string body;
  for (const Step& step : steps_) {
    // A routine without operands is not called, but handed to `repeat`.
    if (step.operands.empty() && step.operation != "input") {
      texts.push_back(step.operation == "constant" ? literal(step.constant) : step.operation);
      continue;
    }
    texts.push_back(fmt::format("v{}", texts.size()));
    if (!step.operands.empty())
      body += fmt::format("{}{}={}({})", body.empty() ? "const " : ",", texts.back(),
                          step.operation, list(step.operands));
  }
  std::string name = fmt::format("routine{}", routines_.names.size());
  routines_.script +=
      fmt::format("function {}({}){{{};return {}}}\n", name,
                  fmt::join(texts.begin(), texts.begin() + inputs, ","), body,
                  returned.size() == 1 ? list(returned) : '[' + list(returned) + ']');
  return name;
}

Number operator+(const Number& a, const Number& b) {
  return a.is(0) ? b : b.is(0) ? a : applied("add", {a, b}, a.constant + b.constant);
}

Number operator-(const Number& a, const Number& b) {
  return b.is(0) ? a : applied("subtract", {a, b}, a.constant - b.constant);
}

Number operator*(const Number& a, const Number& b) {
  if (a.is(0) || b.is(0))
    return 0;
  return a.is(1) ? b : b.is(1) ? a : applied("multiply", {a, b}, a.constant * b.constant);
}

Number operator/(const Number& a, const Number& b) {
  return applied("divide", {a, b}, a.constant / b.constant);
}

Number operator<(const Number& a, const Number& b) {
  return applied("less", {a, b}, a.constant < b.constant ? 1 : 0);
}

Number operator==(const Number& a, const Number& b) {
  return applied("equal", {a, b}, a.constant == b.constant ? 1 : 0);
}

Number choose(const Number& condition, const Number& yes, const Number& no) {
  if (condition.tape == nullptr || are_same(yes, no))
    return condition.is(0) ? no : yes;
  return condition.tape->apply("choose", {condition, yes, no});
}

Number min(const Number& a, const Number& b) {
  return are_same(a, b) ? a : applied("min", {a, b}, std::min(a.constant, b.constant));
}

Number max(const Number& a, const Number& b) {
  return are_same(a, b) ? a : applied("max", {a, b}, std::max(a.constant, b.constant));
}

Number hypot(const Number& a, const Number& b) {
  return applied("hypot", {a, b}, std::hypot(a.constant, b.constant));
}

Number pow(const Number& base, const Number& exponent) {
  return exponent.is(1)
             ? base
             : applied("pow", {base, exponent}, std::pow(base.constant, exponent.constant));
}

Number abs(const Number& x) {
  return applied("abs", {x}, std::abs(x.constant));
}

Number sqrt(const Number& x) {
  return applied("sqrt", {x}, std::sqrt(x.constant));
}

Number exp(const Number& x) {
  return applied("exp", {x}, std::exp(x.constant));
}

Number expm1(const Number& x) {
  return applied("expm1", {x}, std::expm1(x.constant));
}

Number log(const Number& x) {
  return applied("log", {x}, std::log(x.constant));
}

Number log2(const Number& x) {
  return applied("log2", {x}, std::log2(x.constant));
}

Number erfc(const Number& x) {
  return applied("erfc", {x}, std::erfc(x.constant));
}

Number isfinite(const Number& x) {
  return applied("finite", {x}, std::isfinite(x.constant) ? 1 : 0);
}

Number round_down(const Number& x) {
  return applied("roundDown", {x}, pm::round_down(x.constant));
}

Number quadratic_form(const std::vector<std::vector<double>>& matrix, const Numbers& x) {
  Tape* tape = tape_of(x);
  if (tape == nullptr || matrix.empty()) {
    Column constants;
    for (const Number& each : x)
      constants.push_back(each.constant);
    return intervals::quadratic_form(matrix, constants);
  }
  // The matrix is a step of its own, since the loops of a call path share it.
  Numbers rows;
  for (const Column& row : matrix)
    rows.push_back(tape->apply("listOf", {row.begin(), row.end()}));
  Numbers operands{tape->apply("listOf", rows)};
  operands.insert(operands.end(), x.begin(), x.end());
  return tape->apply("quadraticForm", operands);
}

Number axis_length(const Number& ranks, int dimensions, int axis) {
  return applied("axisLength", {ranks, static_cast<double>(dimensions), static_cast<double>(axis)},
                 pm::axis_length(ranks.constant, dimensions, axis));
}

std::array<Number, 2> repeat(Number (*goes_on)(const Numbers&),
                             std::array<Number, 2> (*step)(const Numbers&), int rounds,
                             Numbers state) {
  if (Tape* tape = tape_of(state)) {
    const std::size_t size = state.size();
    state.insert(state.begin(),
                 {tape->apply(tape->name_of(goes_on, size), {}),
                  tape->apply(tape->name_of(step, size), {}), static_cast<double>(rounds)});
    return unpacked<2>(tape->apply("repeat", state));
  }
  for (; rounds > 0 && !goes_on(state).is(0); --rounds) {
    const std::array<Number, 2> next = step(state);
    std::copy(next.begin(), next.end(), state.begin());
  }
  return {state[0], state[1]};
}

} // namespace pm::recording
