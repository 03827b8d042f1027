#include "report/listing.hpp"

#include "core/metrics.hpp"
#include "queries/selection.hpp"

#include <algorithm>

namespace pm {

std::vector<MetricModel> Listing::metrics_of(std::size_t call_path) const {
  if (inclusive)
    return models.all_inclusive(call_path);
  std::vector<MetricModel> listed;
  for (const MetricModel& model : models.call_paths[call_path].metrics)
    if (with_counters || !metric::is_counter(model.metric))
      listed.push_back(model);
  return listed;
}

void select_rows(Listing& listing, const std::string& pattern, std::size_t top) {
  const auto ranked_at = [&](const Point& at) {
    return select_call_paths(listing.models, pattern, at, listing.inclusive);
  };
  const std::vector<std::size_t> ranked = ranked_at(listing.ranking_point());
  const auto kept =
      static_cast<std::ptrdiff_t>(top == 0 ? ranked.size() : std::min(top, ranked.size()));
  std::set<std::size_t> dearest(ranked.begin(), ranked.begin() + kept);
  for (const Forecast& forecast : listing.forecasts) {
    const std::vector<std::size_t> there = ranked_at(forecast.at);
    dearest.insert(there.begin(), there.begin() + kept);
  }
  for (const std::size_t index : ranked)
    if (dearest.count(index) > 0)
      listing.call_paths.push_back(index);
  listing.left_out = ranked.size() - dearest.size();
}

const char* basis_name(Basis basis) {
  constexpr std::array names{"counts", "prior", "classic", "sum"};
  return names.at(static_cast<std::size_t>(basis));
}

const char* exactness_name(Exactness exactness) {
  constexpr std::array names{"exact", "rounded", "unchecked", "approximate"};
  return names.at(static_cast<std::size_t>(exactness));
}

} // namespace pm
