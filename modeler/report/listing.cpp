#include "report/listing.hpp"

#include "core/metrics.hpp"
#include "counts/sources/sources.hpp"
#include "queries/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace pm {
namespace {

/// Without times, MPI calls have no cost; their bytes order them.
std::vector<std::size_t> by_cost(const Listing& listing, std::vector<std::size_t> rows,
                                 const Point& at) {
  const Column costs = costs_at(listing.models, listing.groups, at);
  Column bytes(costs.size());
  for (const std::size_t row : rows)
    for (const std::size_t index : listing.groups[row].call_paths)
      if (const MetricModel* model = listing.models.call_paths[index].find(metric::bytes);
          model != nullptr && costs[row] == 0)
        bytes[row] += model->fitted.model(at);
  std::stable_sort(rows.begin(), rows.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(costs[a], bytes[a]) > std::pair(costs[b], bytes[b]);
  });
  return rows;
}

} // namespace

const CallPath& Listing::bearer_of(const Group& group, const std::string& metric) const {
  const std::vector<CallPath>& paths = models.experiment.call_paths;
  const auto found = std::find_if(group.call_paths.begin(), group.call_paths.end(),
                                  [&](std::size_t i) { return paths[i].find(metric) != nullptr; });
  return paths[found != group.call_paths.end() ? *found : group.call_paths.front()];
}

Listing make_listing(const ExperimentModels& models, ListingOptions options) {
  Listing listing{models, std::move(options)};
  const ListingOptions& asked = listing.options;
  listing.groups = groups_of(models, asked.grouping);
  const std::vector<std::size_t> matching =
      select_groups(listing.groups, asked.grouping.by, asked.pattern);
  const std::vector<std::size_t> ranked = by_cost(listing, matching, listing.ranking_point());
  const auto kept = static_cast<std::ptrdiff_t>(
      asked.top == 0 ? ranked.size() : std::min(asked.top, ranked.size()));
  std::set<std::size_t> dearest(ranked.begin(), ranked.begin() + kept);
  for (const Point& at : asked.targets) {
    listing.forecasts.push_back(forecast(models, at, listing.groups));
    const std::vector<std::size_t> there = by_cost(listing, matching, at);
    dearest.insert(there.begin(), there.begin() + kept);
  }
  for (const std::size_t row : ranked)
    if (dearest.count(row) > 0)
      listing.rows.push_back(row);
  listing.left_out = ranked.size() - dearest.size();
  return listing;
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
