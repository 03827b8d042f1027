#include "report/listing.hpp"

#include "core/metrics.hpp"
#include "counts/sources/sources.hpp"
#include "queries/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::string exactness_text(const std::vector<std::string>& parameters, const MetricModel& model) {
  if (model.is_assumed)
    return "assumed";
  constexpr std::array texts{"exact",
                             "exact, rounded",
                             "exact, given iterations",
                             "approximate: unchecked",
                             "exact but for small runs",
                             "approximate",
                             "no formula"};
  if (model.exactness == Exactness::partial && model.count && model.count->exact_from)
    return fmt::format("exact from {} = {} on", parameters[model.count->exact_from->parameter],
                       model.count->exact_from->value);
  return texts.at(static_cast<std::size_t>(model.exactness.value()));
}

std::vector<std::pair<std::string, double>> slopes_of(const Experiment& experiment,
                                                      const CountModel& count) {
  std::vector<Point> points;
  for (const std::uint32_t point : count.points)
    points.push_back(experiment.points[point]);
  const Design design(points);
  const Column slopes = measured_slopes(design, count.values);
  std::vector<std::pair<std::string, double>> named;
  for (const Axis& axis : design.axes())
    named.emplace_back(experiment.parameters[axis.parameter], slopes[axis.parameter]);
  return named;
}

std::string formula_text(const ExpressionWriter& write, const Experiment& experiment,
                         const MetricModel& model) {
  if (model.exactness != Exactness::no_formula || !model.count)
    return write(model.fitted.model);
  std::vector<std::string> slopes;
  for (const auto& [parameter, slope] : slopes_of(experiment, *model.count))
    slopes.push_back(fmt::format("{:.1f} in {}", std::abs(slope) < 0.05 ? 0 : slope, parameter));
  return fmt::format("irregular; measured slope {}", fmt::join(slopes, ", "));
}

const char* exactness_name(Exactness exactness) {
  constexpr std::array names{"exact",       "rounded",     "approximate", "unchecked",
                             "approximate", "approximate", "approximate"};
  return names.at(static_cast<std::size_t>(exactness));
}

} // namespace pm
