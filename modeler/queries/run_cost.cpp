#include "queries/run_cost.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// By this factor one call path's cost of a block, or of a message, may differ from the mean.
constexpr double price_spread = 10;
/// A message costs about as much as this many bytes.
constexpr double message_bytes = 5000;

Interval not_negative(const Interval& interval) {
  return {std::max(interval.value, 0.0), std::max(interval.low, 0.0), std::max(interval.high, 0.0)};
}

/// The model, for use at `at`, without the doubt that it has at `other` as well.
FittedModel without_shared_doubt(FittedModel fitted, const Point& at, const Point& other) {
  for (Leeway& leeway : fitted.leeways)
    leeway.extent = std::max(leeway.extent(at) - leeway.extent(other), 0.0);
  for (std::size_t i = 0; i < fitted.unseen.corner.size(); ++i)
    if (at[i] == other[i])
      fitted.unseen.corner[i] = 0;
  for (auto& summand : fitted.summands)
    summand = std::make_shared<const FittedModel>(without_shared_doubt(*summand, at, other));
  return fitted;
}

} // namespace

Interval product_of(const Interval& a, const Interval& b) {
  // Nothing times an unbounded factor is nothing.
  return {a.value * b.value, a.low * b.low, a.high > 0 && b.high > 0 ? a.high * b.high : 0};
}

RunCosts::RunCosts(const ExperimentModels& models, const RunSizes& sizes, Unit unit)
    : models_(models), sizes_(sizes), unit_(unit) {
  const bool is_time = Metric::of(models.cost_metric).is_time();
  if (unit == Unit::seconds)
    metric_ = is_time ? models.cost_metric : metric::time;
  else
    metric_ =
        is_time || !models.summands(metric::blocks).empty() ? metric::blocks : models.cost_metric;
  for (const CallPath& path : models.experiment.call_paths)
    if (const Series* times = path.cost_row() != nullptr ? path.find(metric_) : nullptr)
      has_timed_messages_ =
          has_timed_messages_ || std::any_of(times->begin(), times->end(), [&](const Sample& run) {
            return sizes(models.experiment.points[run.point]).ranks > 1;
          });
}

bool RunCosts::is_known() const {
  return !models_.summands(metric_).empty() && !Metric::of(metric_).has(Metric::memory);
}

const MetricModel* RunCosts::model(std::size_t path, const std::string& metric) const {
  const CallPathModels& own = models_.call_paths[path];
  const MetricModel* busiest = metric == metric::blocks ? own.find(metric::thread_blocks) : nullptr;
  const MetricModel* found = busiest != nullptr ? busiest : own.find(metric);
  // A count that follows timing, as polling does, is no work that has to be done.
  const bool polls = found != nullptr && found->is_unsteady && metric != models_.cost_metric;
  return own.persists && !polls ? found : nullptr;
}

bool RunCosts::breaks_down(const Point& at) const {
  const std::vector<Point>& runs = models_.experiment.points;
  const auto divides_by_zero = [&](const Expression::Power& power) {
    const auto is_zero = [&](const Point& point) { return (*power.atom)(point) == 0; };
    return power.exponent < 0 && power.atom->kind == Expression::Kind::floor && is_zero(at) &&
           std::none_of(runs.begin(), runs.end(), is_zero);
  };
  for (std::size_t i = 0; i < models_.call_paths.size(); ++i)
    if (const MetricModel* blocks = model(i, metric::blocks))
      for (const Expression::Product& term : blocks->fitted.model.terms())
        if (std::any_of(term.powers.begin(), term.powers.end(), divides_by_zero))
          return true;
  return false;
}

double RunCosts::mean_blocks(std::size_t path, const Point& at) const {
  const MetricModel* blocks = model(path, metric::blocks);
  return blocks != nullptr ? std::max(blocks->fitted.model(at), 0.0) : 0;
}

/// The busiest rank's blocks over the mean's, as a power of the ranks: between the two nearest
/// runs, or beyond them as over their last doubling. It is the ranks themselves for work that one
/// rank does alone, which a mean would show as dividing perfectly.
Interval RunCosts::imbalance(std::size_t path, double ranks) const {
  std::map<double, double> factors;
  for (const RankSpread& run : models_.experiment.call_paths[path].spreads)
    if (run.mean_blocks > 0 && run.ranks > 1)
      factors[run.ranks] = std::max(run.max_blocks / run.mean_blocks, 1.0);
  if (factors.empty() || ranks <= 1 || models_.experiment.ranks != RankReduction::mean)
    return {1, 1, 1};
  const bool is_beyond = ranks > factors.rbegin()->first;
  factors.emplace(1, 1);
  const auto above = is_beyond ? std::prev(factors.end()) : factors.lower_bound(ranks);
  const auto below = std::prev(is_beyond ? factors.upper_bound(above->first / 2) : above);
  const double exponent =
      std::log(above->second / below->second) / std::log(above->first / below->first);
  const double value =
      std::clamp(above->second * std::pow(ranks / above->first, exponent), 1.0, ranks);
  // Beyond the runs the trend may end, unless it is that of a fixed number of busy ranks.
  const double level = is_beyond && exponent < 1 - 1e-9 ? above->second : value;
  return {value, std::min(value, level), std::max(value, level)};
}

/// Blocks, or for an MPI call its calls and what its bytes cost in calls.
Interval RunCosts::counted_units(std::size_t path, Predictor& predictor) const {
  const auto count = [&](const char* metric, double weight) {
    const MetricModel* found = model(path, metric);
    return found != nullptr
               ? product_of(not_negative(predictor(found->fitted)), {weight, weight, weight})
               : Interval();
  };
  if (models_.experiment.call_paths[path].cost_row() == nullptr)
    return count(metric::blocks, 1);
  return count(metric::visits, 1) += count(metric::bytes, 1 / message_bytes);
}

/// Call paths that ran only in runs without times get the mean price of the timed ones of their
/// kind. Without any, nothing bounds their time.
void RunCosts::price_untimed(const Point& at, RunCost& cost) const {
  std::vector<std::size_t> untimed;
  for (std::size_t i = 0; i < cost.paths.size(); ++i)
    if (models_.call_paths[i].persists && model(i, metric_) == nullptr)
      untimed.push_back(i);
  if (untimed.empty())
    return;
  const auto kind_of = [&](std::size_t path) {
    return models_.experiment.call_paths[path].cost_row() != nullptr ? 1U : 0U;
  };
  Predictor predictor(at);
  std::array<double, 2> seconds{};
  std::array<double, 2> units{};
  for (std::size_t i = 0; i < cost.paths.size(); ++i)
    if (model(i, metric_) != nullptr && (kind_of(i) == 0 || has_timed_messages_))
      if (const double own = counted_units(i, predictor).value; own > 0) {
        seconds.at(kind_of(i)) += cost.paths[i].value;
        units.at(kind_of(i)) += own;
      }
  for (const std::size_t i : untimed) {
    Interval price{0, 0, HUGE_VAL};
    if (units.at(kind_of(i)) > 0) {
      const double usual = seconds.at(kind_of(i)) / units.at(kind_of(i));
      price = {usual, usual / price_spread, usual * price_spread};
    }
    cost.paths[i] = product_of(counted_units(i, predictor), price);
    cost.untimed += cost.paths[i];
  }
}

RunCost RunCosts::cost(const Point& at, const Point* other) const {
  RunCost result{std::vector<Interval>(models_.call_paths.size())};
  Predictor predictor(at);
  const double ranks = sizes_(at).ranks;
  for (std::size_t i = 0; i < result.paths.size(); ++i)
    if (const MetricModel* own = model(i, metric_)) {
      result.paths[i] =
          not_negative(other != nullptr ? predictor(without_shared_doubt(own->fitted, at, *other))
                                        : predictor(own->fitted));
      // A time holds the wait for the busiest rank already.
      if (metric_ == metric::blocks)
        result.paths[i] = product_of(result.paths[i], imbalance(i, ranks));
    }
  if (unit_ == Unit::seconds)
    price_untimed(at, result);
  for (const Interval& path : result.paths)
    result.total += path;
  return result;
}

Interval RunCosts::ratio(const Point& over, const Point& under) const {
  if (over == under)
    return {1, 1, 1};
  // What is left is taken as independent, and adds in logarithms.
  const Interval top = cost(over, &under).total;
  const Interval bottom = cost(under, &over).total;
  const double value = top.value / bottom.value;
  const double down =
      std::hypot(std::log(top.value / top.low), std::log(bottom.high / bottom.value));
  const double up = std::hypot(std::log(top.high / top.value), std::log(bottom.value / bottom.low));
  Interval result{value, value * std::exp(-down), value * std::exp(up)};
  // Shared doubt still shifts the weights of the call paths that scale and those that do not.
  const Interval whole_top = cost(over, nullptr).total;
  const Interval whole_bottom = cost(under, nullptr).total;
  for (const double shifted :
       {whole_top.low / whole_bottom.low, whole_top.high / whole_bottom.high})
    if (std::isfinite(shifted)) {
      result.low = std::min(result.low, shifted);
      result.high = std::max(result.high, shifted);
    }
  return result;
}

} // namespace pm
