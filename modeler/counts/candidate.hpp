#pragma once

#include "counts/exactness.hpp"
#include "numerics/fitted_model.hpp"

#include <cmath>

namespace pm {

/// What proposed a formula.
enum class Source : std::uint8_t {
  compiler,
  assumption,
  powers,
  rounding,
  process_grid,
  limit,
  product,
  known,
  approximation
};

const char* source_name(Source source);

/// What a formula is a sum of multiples of.
struct Summand {
  Expression formula;
  double length = 0; ///< Nats to describe it.
  /// For a summand that is itself the model of a count.
  Exactness exactness = Exactness::exact;
  Doubts doubts;
};

/// A formula for some counts.
struct Candidate {
  Expression formula;
  Source source = Source::powers;
  /// Nats to describe the formula, and then the counts with its help. The lowest wins.
  double score = 0;
  double error = 0;                    ///< Relative, at the largest runs.
  bool meets = true;                   ///< It gives every count that it did not set aside.
  bool is_checked = false;             ///< No part of it hangs on a single point.
  std::optional<Threshold> exact_from; ///< Smaller runs were set aside.
  /// Those that it is made of, or for a power of a sum, those that it multiplies out to.
  std::vector<Summand> summands;

  [[nodiscard]] bool meets_all() const { return meets && !exact_from; }
};

/// The candidates that score within a window of the best, best first.
class Shortlist {
public:
  explicit Shortlist(double window) : window_(window) {}

  /// No candidate with this score or more can get in, so sources need not look for it.
  [[nodiscard]] double bound() const {
    return candidates_.empty() ? HUGE_VAL : candidates_.front().score + window_;
  }
  void add(Candidate candidate);
  [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }

private:
  double window_;
  std::vector<Candidate> candidates_;
};

} // namespace pm
