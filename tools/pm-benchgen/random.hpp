#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace pm::benchgen {

/// Draws that are the same with every standard library, which those of <random> are not.
class Random {
public:
  /// Each list of keys names a stream of its own.
  Random(std::initializer_list<std::uint32_t> keys) : engine_(seeded(keys)) {}

  double uniform(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(engine_() >> 11), -53);
  }
  double log_uniform(double low, double high) { return low * std::pow(high / low, uniform(0, 1)); }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform(0, 1)));
    return radius * std::cos(uniform(0, 2 * M_PI));
  }
  bool chance(double probability) { return uniform(0, 1) < probability; }
  std::size_t below(std::size_t count) { return engine_() % count; }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return *(choices.begin() + below(choices.size()));
  }
  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left)
      std::swap(items[left - 1], items[below(left)]);
  }

private:
  static std::mt19937_64 seeded(std::initializer_list<std::uint32_t> keys) {
    std::seed_seq sequence(keys);
    return std::mt19937_64(sequence);
  }

  std::mt19937_64 engine_;
};

} // namespace pm::benchgen
