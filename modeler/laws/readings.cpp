#include "laws/readings.hpp"

#include "core/input_error.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

Column values_at(const Series* series, std::uint32_t point, bool with_oversubscribed) {
  Column values;
  if (series == nullptr)
    return values;
  for (auto sample = std::partition_point(series->begin(), series->end(),
                                          [&](const Sample& s) { return s.point < point; });
       sample != series->end() && sample->point == point; ++sample)
    if (with_oversubscribed || !sample->oversubscribed)
      values.push_back(sample->value);
  return values;
}

} // namespace

Readings::Readings(const ExperimentModels& models, bool use_oversubscribed, Measure measure)
    : models_(models), use_oversubscribed_(use_oversubscribed), measure_(measure) {
  if (experiment().ranks != RankReduction::mean)
    throw InputError("only means over ranks add up to the time of a run; use --ranks mean");
  std::set<std::uint32_t> timed;
  const bool is_time = !experiment().metric(models.cost_metric).is_count();
  for (const CallPath& path : paths()) {
    if (const Series* series = is_time ? path.find(models.cost_metric) : nullptr)
      for (const Sample& sample : *series) {
        has_oversubscribed_ = has_oversubscribed_ || sample.oversubscribed;
        if (use_oversubscribed || !sample.oversubscribed)
          timed.insert(sample.point);
      }
  }
  timed_points_.assign(timed.begin(), timed.end());
}

bool Readings::has_metric(const char* metric) const {
  return std::any_of(paths().begin(), paths().end(),
                     [&](const CallPath& path) { return path.find(metric) != nullptr; });
}

void Readings::require_times(const std::string& law) const {
  if (!timed_points_.empty())
    return;
  throw InputError(law + (has_oversubscribed_
                              ? " needs real times, and every run had more ranks than cores; "
                                "measure with a core for each rank"
                              : " needs times, and the input has only counts; add runs of a build "
                                "without PM_REQUIREMENTS, on a real machine"));
}

std::optional<std::uint32_t> Readings::index_of(const Point& at) const {
  const std::vector<Point>& points = experiment().points;
  const auto found = std::lower_bound(points.begin(), points.end(), at);
  if (found == points.end() || *found != at)
    return std::nullopt;
  return static_cast<std::uint32_t>(found - points.begin());
}

std::uint32_t Readings::nearest_timed(const Point& at) const {
  const auto distance = [&](std::uint32_t point) {
    double sum = 0;
    for (std::size_t i = 0; i < at.size(); ++i) {
      const double value = experiment().points[point][i];
      sum += value > 0 && at[i] > 0 ? std::abs(std::log(at[i] / value)) : std::abs(at[i] - value);
    }
    return sum;
  };
  return *std::min_element(timed_points_.begin(), timed_points_.end(),
                           [&](auto a, auto b) { return distance(a) < distance(b); });
}

double Readings::ranks(const Point& at) const {
  return experiment().ranks_at(at).value_or(1);
}

Column Readings::run_times(std::size_t path, std::uint32_t point) const {
  Column times = values_at(paths()[path].find(models_.cost_metric), point, use_oversubscribed_);
  if (measure_ == Measure::robust || times.empty())
    return times;
  Series runs;
  for (const double seconds : times)
    runs.push_back({point, false, seconds});
  return Observations::of(runs, measure_).repetitions.front();
}

double Readings::measured_time(std::size_t path, std::uint32_t point) const {
  const Column times = run_times(path, point);
  return times.empty() ? 0 : median(times);
}

const MetricModel* Readings::model(std::size_t path, const std::string& metric) const {
  return models_.call_paths.empty() || !models_.call_paths[path].persists
             ? nullptr
             : models_.call_paths[path].find(metric);
}

Interval Readings::time(std::size_t path, const Point& at) const {
  if (const MetricModel* fitted = model(path, models_.cost_metric))
    return fitted->fitted.predict(at);
  const std::optional<std::uint32_t> point = index_of(at);
  const double seconds = point ? measured_time(path, *point) : 0;
  return {seconds, seconds, seconds};
}

std::optional<double> Readings::measured(std::size_t path, const char* metric,
                                         std::uint32_t point) const {
  const Column values = values_at(paths()[path].find(metric), point, true);
  return values.empty() ? std::nullopt : std::optional(median(values));
}

std::optional<double> Readings::count(std::size_t path, const char* metric, const Point& at) const {
  if (const std::optional<std::uint32_t> point = index_of(at)) {
    if (const std::optional<double> value = measured(path, metric, *point))
      return value;
    const auto& metrics = paths()[path].metrics;
    if (std::all_of(metrics.begin(), metrics.end(), [&](const auto& entry) {
          return values_at(&entry.second, *point, true).empty();
        }))
      return std::nullopt;
  }
  const MetricModel* formula = model(path, metric);
  return formula == nullptr ? std::nullopt
                            : std::optional(std::max(formula->fitted.model(at), 0.0));
}

bool Readings::is_rough(std::size_t path, const char* metric, const Point& at) const {
  const MetricModel* formula = model(path, metric);
  const std::optional<std::uint32_t> point = index_of(at);
  return formula != nullptr &&
         formula->exactness.value_or(Exactness::approximate) > Exactness::conditional &&
         !(point && measured(path, metric, *point));
}

double Readings::imbalance(std::size_t path, std::uint32_t point) const {
  for (const RankSpread& run : paths()[path].spreads)
    if (run.point == point && run.mean_blocks > 0)
      return std::max(run.max_blocks / run.mean_blocks - 1, 0.0);
  return 0;
}

} // namespace pm
