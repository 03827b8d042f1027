#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

/// Numbers that record what is done with them, as a straight-line program that the page runs.
/// This is tracing by operator overloading, as in automatic differentiation, with constants folded
/// and common subexpressions found by value numbering.
namespace pm::recording {

class Tape;

/// A constant, or the result of a step on a tape. A truth value is one too.
struct Number {
  Number(double value = 0) : constant(value) {} // NOLINT(google-explicit-constructor): as a double.
  Number(Tape& on, std::uint32_t at) : tape(&on), step(at) {}

  [[nodiscard]] bool is(double value) const { return tape == nullptr && constant == value; }

  Tape* tape = nullptr;
  std::uint32_t step = 0;
  double constant = 0;
};

using Numbers = std::vector<Number>;

struct Step {
  /// `constant`, `input`, one of page/operations.js, or a routine's name.
  std::string operation;
  std::vector<std::uint32_t> operands; ///< Earlier steps.
  double constant = 0;                 ///< For an input, its position.
};

/// The functions that steps call, as JavaScript. Only numbers and fixed words enter it.
struct Routines {
  using Address = void (*)();

  std::map<std::pair<Address, std::size_t>, std::string> names; ///< By how many inputs they take.
  std::string script;
};

class Tape {
public:
  explicit Tape(Routines& routines) : routines_(routines) {}
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;

  Numbers inputs(std::size_t count);
  Number apply(std::string operation, const Numbers& operands);
  /// The step that gives the number; a constant gets one.
  std::uint32_t step_of(const Number& number);
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

  /// The name of a function of `count` numbers, which is recorded when first asked for.
  template <typename Result, typename Inputs>
  std::string name_of(Result (*routine)(const Inputs&), std::size_t count) {
    const std::pair key(reinterpret_cast<Routines::Address>(routine), count);
    if (routines_.names.count(key) == 0) {
      Tape body(routines_);
      Inputs inputs{};
      assign(inputs, body.inputs(count));
      std::string name = body.write_routine(count, listed(routine(inputs)));
      routines_.names[key] = std::move(name);
    }
    return routines_.names.at(key);
  }

private:
  static void assign(Numbers& to, const Numbers& from) { to = from; }
  template <std::size_t Size>
  static void assign(std::array<Number, Size>& to, const Numbers& from) {
    for (std::size_t i = 0; i < Size; ++i)
      to[i] = from[i];
  }
  static Numbers listed(const Number& one) { return {one}; }
  template <std::size_t Size>
  static Numbers listed(const std::array<Number, Size>& all) {
    return {all.begin(), all.end()};
  }

  std::uint32_t add(Step step);
  /// Appends this tape to the script, as a function. Gives its name.
  std::string write_routine(std::size_t inputs, const Numbers& results);

  Routines& routines_;
  std::vector<Step> steps_;
  std::unordered_map<std::string, std::uint32_t> known_;
};

/// The tape that some of the numbers are on; null if all are constants.
Tape* tape_of(const Numbers& numbers);

Number operator+(const Number& a, const Number& b);
Number operator-(const Number& a, const Number& b);
Number operator*(const Number& a, const Number& b);
Number operator/(const Number& a, const Number& b);
Number operator<(const Number& a, const Number& b);
Number operator==(const Number& a, const Number& b);
inline Number operator>(const Number& a, const Number& b) {
  return b < a;
}
inline Number operator-(const Number& x) {
  return x * -1;
}

Number choose(const Number& condition, const Number& yes, const Number& no);
Number min(const Number& a, const Number& b);
Number max(const Number& a, const Number& b);
Number hypot(const Number& a, const Number& b);
Number pow(const Number& base, const Number& exponent);
Number abs(const Number& x);
Number sqrt(const Number& x);
Number exp(const Number& x);
Number expm1(const Number& x);
Number log(const Number& x);
Number log2(const Number& x);
Number erfc(const Number& x);
Number isfinite(const Number& x);
Number round_down(const Number& x);
Number quadratic_form(const std::vector<std::vector<double>>& matrix, const Numbers& x);
Number axis_length(const Number& ranks, int dimensions, int axis);

/// The numbers in a step that gives several.
template <std::size_t Size>
std::array<Number, Size> unpacked(const Number& list) {
  std::array<Number, Size> results;
  for (std::size_t i = 0; i < Size; ++i)
    results[i] = list.tape->apply("item", {list, static_cast<double>(i)});
  return results;
}

/// `routine(inputs)` as one step. The routine is recorded for at least `room` inputs, and those
/// that a call lacks are NaN to it.
template <typename Result, typename Inputs>
Result call(Result (*routine)(const Inputs&), const Inputs& inputs, std::size_t room = 0) {
  const Numbers operands(inputs.begin(), inputs.end());
  Tape* tape = tape_of(operands);
  if (tape == nullptr)
    return routine(inputs);
  const Number result =
      tape->apply(tape->name_of(routine, std::max(operands.size(), room)), operands);
  if constexpr (std::is_same_v<Result, Number>)
    return result;
  else
    return unpacked<std::tuple_size_v<Result>>(result);
}

/// The loop of numerics/interval_arithmetic.hpp as one step.
std::array<Number, 2> repeat(Number (*goes_on)(const Numbers&),
                             std::array<Number, 2> (*step)(const Numbers&), int rounds,
                             Numbers state);

/// A number as JavaScript reads it back.
std::string literal(double value);

} // namespace pm::recording
