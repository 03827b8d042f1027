#pragma once

#include "core/experiment.hpp"
#include "io/join/options.hpp"

namespace pm::io {

/// The timed call path whose time holds some counted work; nothing if none does.
using Home = std::optional<std::size_t>;

/// The homes of one counted call path.
struct Placement {
  Home home;
  bool is_match = false; ///< Else its home is that of its caller.
  /// For each counter. They differ from `home` where the timed input has a region for a function
  /// that the dumps do not time, or for a loop.
  std::map<std::string, Home> counters;
  std::set<std::string> named_loops; ///< Those that a timed region stands for.
  std::set<std::size_t> passed_over; ///< Timed call paths that fit as well as `home`.
};

/// One placement for each call path of `counts`. `shares` are those of the timed call paths in the
/// whole time. Throws InputError if the options name a region that does not exist.
std::vector<Placement> match_call_paths(const Experiment& counts, const Experiment& times,
                                        const std::vector<double>& shares,
                                        const JoinOptions& options);

/// The function whose name a counter's metric starts with.
std::string_view function_of_counter(std::string_view metric);

} // namespace pm::io
