#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pm {

/// How the counts of dumps are joined with the times of another input.
struct JoinOptions {
  struct Steps {
    double counted = 1;
    double timed = 1;
  };

  /// New names for parameters of the input that is not dumps.
  std::map<std::string, std::string> renamed;
  /// The value of a parameter in the input that lacks it.
  std::map<std::string, double> given;
  /// A timed region, and a counted function or a loop's `file:line` that it stands for.
  std::vector<std::pair<std::string, std::string>> matches;
  /// The trips of the program's main loop, where the two inputs differ in them.
  std::optional<Steps> steps;

  // Each takes one item as the user writes it, and throws InputError.
  void add_renaming(std::string_view text);
  void add_given(std::string_view text);
  void add_match(std::string_view text);
  void set_steps(std::string_view text);
};

} // namespace pm
