#include "counts/candidate.hpp"

#include <algorithm>
#include <array>

namespace pm {
namespace {

constexpr std::size_t most_candidates = 10;

} // namespace

const char* source_name(Source source) {
  constexpr std::array names{"compiler", "assumption", "powers",         "rounding",     "grid",
                             "limit",    "product",    "known formulas", "approximation"};
  return names.at(static_cast<std::size_t>(source));
}

void Shortlist::add(Candidate candidate) {
  // Rounding error must never decide between two scores.
  candidate.score = std::round(candidate.score * 1e6) / 1e6;
  if (!(candidate.score < bound()))
    return;
  const auto twin = std::find_if(candidates_.begin(), candidates_.end(), [&](const Candidate& c) {
    return c.formula.ratio_to(candidate.formula).has_value();
  });
  if (twin != candidates_.end() && twin->score <= candidate.score)
    return;
  if (twin != candidates_.end())
    candidates_.erase(twin);
  const auto place = std::find_if(candidates_.begin(), candidates_.end(),
                                  [&](const Candidate& c) { return c.score > candidate.score; });
  candidates_.insert(place, std::move(candidate));
  while (candidates_.size() > most_candidates || candidates_.back().score > bound())
    candidates_.pop_back();
}

} // namespace pm
