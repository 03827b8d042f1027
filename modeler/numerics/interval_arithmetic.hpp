// Prediction intervals by Bayesian model averaging: each estimate gives a skewed normal
// distribution, from its covariance by the delta method, and the interval holds the central 95 %
// of their mixture.
//
// It is written over a number type: doubles compute an interval, and the numbers of
// report/html/recording.hpp record how to, for the report. So nothing here may branch on a number;
// `choose` picks between two. `call(routine, inputs)` is `routine(inputs)`, which a recording holds
// once however often it is called.

#pragma once

#include "numerics/fitted_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pm::intervals {

using std::abs, std::erfc, std::exp, std::expm1, std::hypot, std::isfinite, std::log, std::log2,
    std::max, std::min, std::sqrt;

inline constexpr double normal_95 = 1.96;

inline double choose(bool condition, double yes, double no) {
  return condition ? yes : no;
}

template <typename Routine, std::size_t Size>
auto call(Routine routine, const std::array<double, Size>& inputs) {
  return routine(inputs);
}

/// With `room`, the routine must give the same if NaNs fill the inputs up to that many. Calls with
/// different numbers of inputs can then share one recording.
template <typename Routine>
auto call(Routine routine, const Column& inputs, std::size_t /*room*/ = 0) {
  return routine(inputs);
}

/// While `goes_on(state)`, and at most `rounds` times, `step(state)` gives the first two numbers of
/// the state anew. The result is their last values.
template <typename Condition, typename Step>
std::array<double, 2> repeat(Condition goes_on, Step step, int rounds, Column state) {
  for (; rounds > 0 && goes_on(state); --rounds) {
    const std::array<double, 2> next = step(state);
    std::copy(next.begin(), next.end(), state.begin());
  }
  return {state[0], state[1]};
}

/// x' A x.
inline double quadratic_form(const Columns& matrix, const Column& x) {
  double sum = 0;
  for (std::size_t j = 0; j < matrix.size(); ++j)
    sum += x[j] * dot(matrix[j], x);
  return sum;
}

/// How far down and up one estimate's own interval reaches.
template <typename Number>
std::array<Number, 2> reaches(const std::array<Number, 5>& inputs) {
  const auto& [value, scatter, counts_down, counts_up, misfit] = inputs;
  const Number reach = hypot(scatter, normal_95 * misfit * value);
  // Errors are relative, so the interval leans upwards and stays above zero.
  const Number relative = reach / value;
  return {choose(value > 0, hypot(value * expm1(-relative), counts_down), reach),
          choose(value > 0, hypot(reach * (1 + min(relative, 1.0) / 2), counts_up), reach)};
}

/// The part of one estimate's weight that lies below a bound.
template <typename Number>
Number weight_below(const std::array<Number, 5>& inputs) {
  const auto& [value, down, up, weight, bound] = inputs;
  const Number reach = choose(bound < value, down, up);
  return weight * choose(reach > 0,
                         0.5 * erfc((value - bound) / reach * normal_95 / std::sqrt(2.0)),
                         choose(bound < value, 0.0, 1.0));
}

template <typename Number>
auto is_open(const std::vector<Number>& state) {
  return state[1] - state[0] > 1e-6 * abs(state[1]);
}

/// A step of the bisection for a quantile, in ratios where the bounds are far apart. The state is
/// the bounds, the weight wanted below the quantile, and each estimate's value, reaches and weight.
template <typename Number>
std::array<Number, 2> halved(const std::vector<Number>& state) {
  const Number& low = state[0];
  const Number& high = state[1];
  const Number middle = choose(low > 0, sqrt(abs(low)) * sqrt(abs(high)), (low + high) / 2);
  Number below = 0;
  for (std::size_t i = 3; i < state.size(); i += 4)
    below = below + call(weight_below<Number>,
                         std::array{state[i], state[i + 1], state[i + 2], state[i + 3], middle});
  return {choose(below < state[2], middle, low), choose(below < state[2], high, middle)};
}

/// The bounds of a mixture. The inputs are the model's value and misfit, then each estimate's
/// value, scatter, inherited reaches and weight. An estimate that overflows has no say.
template <typename Number>
std::array<Number, 2> mixture(const std::vector<Number>& inputs) {
  std::vector<Number> state{HUGE_VAL, -HUGE_VAL, 0};
  state.reserve(inputs.size());
  for (std::size_t i = 2; i < inputs.size(); i += 5) {
    const Number& value = inputs[i];
    const auto [down, up] = call(
        reaches<Number>, std::array{value, inputs[i + 1], inputs[i + 2], inputs[i + 3], inputs[1]});
    const auto counts = isfinite(value + down + up);
    state[0] = choose(counts, min(state[0], value - down), state[0]);
    state[1] = choose(counts, max(state[1], value + up), state[1]);
    state.insert(state.end(),
                 {choose(counts, value, 0.0), down, up, choose(counts, inputs[i + 4], 0.0)});
    state[2] = state[2] + state.back();
  }
  const auto quantile = [&](double share, std::size_t side) {
    std::vector<Number> start = state;
    start[2] = share * state[2];
    return repeat(is_open<Number>, halved<Number>, 200, std::move(start))[side];
  };
  const bool is_one = inputs.size() == 7;
  return {choose(state[1] < state[0], inputs[0], is_one ? state[0] : quantile(0.025, 0)),
          choose(state[1] < state[0], inputs[0], is_one ? state[1] : quantile(0.975, 1))};
}

/// Bounds with leeways. The inputs are a value and its bounds, then each leeway down and up.
template <typename Number>
std::array<Number, 2> widened(const std::vector<Number>& inputs) {
  const Number& value = inputs[0];
  Number down = log(value / min(max(inputs[1], 0.0), value));
  Number up = log(max(inputs[2] / value, 1.0));
  for (std::size_t i = 3; i < inputs.size(); i += 2) {
    down = hypot(down, inputs[i]);
    up = hypot(up, inputs[i + 1]);
  }
  return {choose(value > 0, value * exp(-down), inputs[1]),
          choose(value > 0, value * exp(up), inputs[2])};
}

/// The lower bound of a value: not above it, and below zero only if the value is.
template <typename Number>
Number lower_bound(const std::array<Number, 2>& inputs) {
  const auto& [value, low] = inputs;
  return min(value, choose(value < 0, low, max(low, 0.0)));
}

/// A count's bound relative to its value.
template <typename Number>
Number relative_bound(const std::array<Number, 2>& inputs) {
  const auto& [value, bound] = inputs;
  return choose(value > 0, bound / value, 1.0);
}

/// Bounds add up in full: the errors of call paths measured in the same runs are correlated.
template <typename Bounds>
Bounds added(const Bounds& a, const Bounds& b) {
  return {a.value + b.value, a.low + b.low, a.high + b.high};
}

template <typename Number>
Number relative_doubt(const UnseenGrowth& unseen, const std::vector<Number>& at) {
  Number doubt = 0;
  for (std::size_t i = 0; i < unseen.corner.size(); ++i)
    if (unseen.corner[i] > 0 && unseen.share > 0) {
      const Number doublings = log2(max(at[i] / unseen.corner[i], 1.0));
      doubt = hypot(doubt, unseen.share * (doublings * doublings));
    }
  return doubt;
}

/// Models at one point. `Bounds` is like Interval, and `value_of` evaluates an Expression there.
template <typename Bounds, typename Evaluate>
class Arithmetic {
public:
  using Number = decltype(Bounds::value);
  /// The counts that models inherit from, each worked out once.
  using Known = std::unordered_map<const FittedModel*, Bounds>;

  Arithmetic(const std::vector<Number>& at, Evaluate value_of, Known& known)
      : at_(at), value_of_(std::move(value_of)), known_(known) {}

  Bounds operator()(const FittedModel& fitted) {
    Bounds bounds = fitted.summands.empty() ? mixed(fitted) : Bounds{};
    for (const auto& summand : fitted.summands)
      bounds = added(bounds, (*this)(*summand));
    if (!fitted.leeways.empty()) {
      std::vector<Number> inputs{bounds.value, bounds.low, bounds.high};
      for (const Leeway& leeway : fitted.leeways) {
        const Number extent = value_of_(leeway.extent);
        inputs.insert(inputs.end(), {extent * leeway.down, extent * leeway.up});
      }
      const auto [low, high] = call(widened<Number>, inputs);
      bounds = {bounds.value, low, high};
    }
    if (fitted.ceiling)
      bounds.high = min(bounds.high, value_of_(*fitted.ceiling));
    return {bounds.value, call(lower_bound<Number>, std::array{bounds.value, bounds.low}),
            max(bounds.value, bounds.high)};
  }

private:
  Bounds inherited(const FittedModel& count) {
    const auto found = known_.find(&count);
    return found != known_.end() ? found->second : known_[&count] = (*this)(count);
  }

  Bounds mixed(const FittedModel& fitted) {
    const Number value = value_of_(fitted.model);
    if (fitted.estimates.empty())
      return {value, value, value};
    std::vector<Number> inputs{value, hypot(fitted.misfit, relative_doubt(fitted.unseen, at_))};
    inputs.reserve(2 + 5 * fitted.estimates.size());
    for (const Estimate& estimate : fitted.estimates)
      append_outcome(estimate, inputs);
    // Large mixtures are rare, and come in many sizes.
    std::size_t room = std::min<std::size_t>(fitted.estimates.size(), 16);
    while (room < fitted.estimates.size())
      room *= 2;
    const auto [low, high] = call(mixture<Number>, inputs, 2 + 5 * room);
    return {value, low, high};
  }

  /// What `mixture` takes of one estimate.
  void append_outcome(const Estimate& estimate, std::vector<Number>& inputs) {
    std::vector<Number> columns;
    columns.reserve(estimate.regressors.size());
    Number value = 0;
    Number counts_down = 0;
    Number counts_up = 0;
    for (std::size_t j = 0; j < estimate.regressors.size(); ++j) {
      columns.push_back(value_of_(estimate.regressors[j].model));
      const Number part = estimate.coefficients[j] * columns.back();
      value = value + part;
      Number low = 1;
      Number high = 1;
      for (const auto& doubt : estimate.regressors[j].doubts) {
        const Bounds count = inherited(*doubt);
        low = low * call(relative_bound<Number>, std::array{count.value, count.low});
        high = high * call(relative_bound<Number>, std::array{count.value, count.high});
      }
      counts_down = counts_down + part * (1 - low);
      counts_up = counts_up + part * (high - 1);
    }
    const Number scatter = student_95(estimate.degrees_of_freedom) *
                           sqrt(max(quadratic_form(estimate.covariance, columns), 0.0));
    inputs.insert(inputs.end(), {value, scatter, counts_down, counts_up, estimate.weight});
  }

  const std::vector<Number>& at_;
  Evaluate value_of_;
  Known& known_;
};

} // namespace pm::intervals
