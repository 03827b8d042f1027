// Rounded counts pin their constant to an interval only. It is stated as the shortest fraction in
// there, or as a real number to the precision of the interval, whichever the score prefers.

#include "counts/sources/bracket.hpp"

#include "core/fraction.hpp"

namespace pm {
namespace {

/// The simplest fraction, or a round divisor or multiplier that is shorter.
double roundest_between(double low, double high) {
  double best = simplest_between(low, high).value();
  for (const double radix : {10.0, 2.0})
    for (const bool divides : {true, false}) {
      const double most = divides ? 1 / low : high;
      const double least = divides ? 1 / high : low;
      // The largest power of the radix that has a multiple in there.
      double power = std::pow(radix, std::floor(std::log(most) / std::log(radix)));
      while (power > 1 && power * std::floor(most / power) <= least)
        power /= radix;
      const double round = power * std::floor(most / power);
      if (const double value = divides ? 1 / round : round;
          value > low && value < high && length_as_fraction(value) < length_as_fraction(best))
        best = value;
    }
  return best;
}

} // namespace

void propose_bracket(Scorer& scorer, Bracket bracket, bool rounds_down, double length,
                     const std::function<std::vector<Summand>(double)>& make, Source source,
                     const std::function<std::vector<Summand>(double)>& parts) {
  if (!(bracket.low > 0) || !std::isfinite(bracket.high))
    return;
  const double shift = rounds_down ? 1 - 1e-13 : 1 + 1e-13;
  const double roundest = roundest_between(bracket.low * shift, bracket.high * shift);
  const double width = bracket.high - bracket.low;
  const double as_real = scorer.options().operation + std::log1p(bracket.high / width);
  const auto propose = [&](double constant, double own_length) {
    if (!(length + own_length < scorer.room()))
      return;
    if (auto candidate = scorer.exact(make(constant), source)) {
      candidate->score += length + own_length;
      for (Summand& summand : candidate->summands)
        summand.length = summand.formula.is_constant() ? 0 : length + own_length;
      for (Summand& part : parts(constant))
        candidate->summands.push_back({part.formula, length + own_length});
      scorer.add(*std::move(candidate));
    }
  };
  propose(roundest, std::min(length_as_fraction(roundest), as_real));
  for (const double end : {bracket.low + width / 1000, bracket.high - width / 1000})
    propose(end, as_real + std::log(2.0));
}

} // namespace pm
