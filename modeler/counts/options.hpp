#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pm {

/// The user's word on a loop's trips per entry.
struct Assumption {
  std::string place; ///< `file:line`, where the file may lack folders, or the id of its counter.
  std::string trips; ///< An expression.
};

/// Every tuning constant of the way from counts to formulas. Lengths are in nats: one more makes a
/// formula e times less likely. docs/method.md says what each is worth on real programs.
struct CountOptions {
  double term = 1;
  double operation = 1;
  double process_grid = 3;
  double irregularity = 4;
  double guess_weight = 1.5;
  double least_error = 0.001;
  double recency = 0.5;
  double steepness = 2;
  double independence = 10;
  double rounded_power = 1.5;
  double known_formulas = 32;
  double window = 6;
  double certainty = 0.95;
  double least_doubt = 0.02;
  double drift = 1;
  double no_formula = 0.25;
  double polling_spread = 0.1;
  double polling_correlation = 0.98;

  struct Description {
    std::string_view name;
    double CountOptions::*value;
    double most; ///< The least is 0.
    std::string_view meaning;
  };
  static const std::vector<Description>& descriptions();
};

} // namespace pm
