// A loop's trips are its entries times its trips per entry. The compiler may know the form of
// those (from scalar evolution). Where the loop ends on data it knows at most a bound, and the
// runs that reach the bound are censored observations of what the loop would do without it.

#include "counts/loop_model.hpp"

#include "core/expression_parser.hpp"
#include "core/fraction.hpp"
#include "core/simplify.hpp"

#include <algorithm>
#include <stdexcept>

namespace pm {
namespace {

using Kind = Expression::Kind;

/// INT_MAX and the like say that there is no limit.
constexpr double no_limit = 1e9;
/// The standard deviation under which a 95 % interval holds one trip more or less.
constexpr double one_trip = 0.6;

std::optional<Expression> parse_bound(const Loop& loop, const std::vector<Expression>& leaves) {
  Names names;
  for (std::size_t i = 0; i < leaves.size(); ++i)
    names.emplace("x" + std::to_string(i), leaves[i]);
  try {
    return parse_expression(loop.bound, names);
  } catch (const std::invalid_argument&) {
    return std::nullopt; // A later release may write forms that this one does not know.
  }
}

/// Drops the guards against sizes that no run has, and writes floor((n + 3)/4) as ceil(n/4).
Expression as_written(const Expression& form, const Range& range) {
  return rewritten(form, [&](const Expression::Atom& atom) -> std::optional<Expression> {
    const Expression& first = atom.arguments.front();
    if (atom.kind == Kind::max)
      for (const auto& [low, high] : {std::pair(0, 1), std::pair(1, 0)})
        if (const Expression gap = atom.arguments[high] - atom.arguments[low];
            atom.arguments[low].is_constant() && stays_non_negative(gap.normal_form(), range))
          return atom.arguments[high];
    if (atom.kind == Kind::floor && first.terms().size() == 2 && is_polynomial(first) &&
        std::abs(first.constant() + first.terms()[1].coefficient - 1) < 1e-12)
      return ceil(first - first.constant());
    return std::nullopt;
  });
}

/// The bound's value in each run in which the loop ran.
Observations limits_of(const Loop& loop, const Indices& points) {
  std::vector<Expression> variables;
  std::vector<Observations> leaves;
  for (std::size_t i = 0; i < std::min(loop.leaves.size(), max_parameters); ++i) {
    variables.push_back(Expression::parameter(i));
    leaves.push_back(Observations::of(loop.leaves[i], Measure::maximum));
  }
  const std::optional<Expression> bound = parse_bound(loop, variables);
  Observations limits;
  for (const std::uint32_t point : points) {
    Point values;
    for (const Observations& leaf : leaves)
      if (const auto place = std::lower_bound(leaf.points.begin(), leaf.points.end(), point);
          place != leaf.points.end() && *place == point)
        values.push_back(leaf.repetitions[place - leaf.points.begin()].front());
    if (!bound || values.size() < leaves.size() || !((*bound)(values) < no_limit))
      return {};
    limits.points.push_back(point);
    limits.repetitions.push_back({(*bound)(values)});
  }
  return limits;
}

FittedModel with_least_doubt(FittedModel fitted, const CountOptions& options) {
  if (fitted.estimates.empty())
    fitted.estimates.push_back(Estimate::certain({fitted.model}));
  fitted.misfit = std::max(fitted.misfit, options.least_doubt);
  return fitted;
}

/// The trips per entry of a loop that ends on data, never above its limit.
std::optional<CountModel> estimate_factor(const Loop& loop, const Observations& per_entry,
                                          const std::vector<Known>& factors,
                                          const Chooser& choose) {
  const Observations limits = limits_of(loop, per_entry.points);
  const Column means = per_entry.means();
  std::optional<CountModel> limit = choose(limits);
  Observations below;
  for (std::size_t i = 0; limit && i < means.size(); ++i) {
    if (means[i] > limit->values[i] * (1 + 1e-12))
      limit.reset();
    else if (means[i] < limit->values[i] * (1 - 1e-12)) {
      below.points.push_back(per_entry.points[i]);
      below.repetitions.push_back(per_entry.repetitions[i]);
    }
  }
  Surroundings surroundings;
  surroundings.factors = factors;
  const bool is_at_limit = limit && below.size() == 0;
  std::optional<CountModel> factor = limit;
  if (!is_at_limit) {
    factor = limit && below.size() >= least_levels ? choose(below, surroundings) : std::nullopt;
    if (!factor || (below.size() < means.size() && factor->formula().is_constant()))
      factor = choose(per_entry, surroundings);
  }
  if (!factor)
    return factor;
  FittedModel fitted = with_least_doubt(*factor->fitted, choose.options());
  if (!is_at_limit && means.back() > 1)
    fitted.misfit = std::max(fitted.misfit, one_trip / means.back());
  if (limit && limit->meets()) {
    const Expression room = limit->formula() - fitted.model;
    if (!stays_non_negative(room.normal_form(), choose.design().range()))
      fitted.model = min(limit->formula(), fitted.model);
    fitted.ceiling = limit->formula();
  }
  factor->fitted = std::make_shared<const FittedModel>(std::move(fitted));
  factor->doubts = {factor->fitted};
  return factor;
}

/// The total, written as the entries times a factor, and with the doubt that any such factor has.
CountModel with_total(CountModel total, const CountModel& entries, const std::string& place,
                      const CountOptions& options) {
  FittedModel fitted = with_least_doubt(*total.fitted, options);
  fitted.model = entries.formula() *
                 Expression::apply(Kind::iterations, {total.formula() / entries.formula()}, place);
  total.fitted = std::make_shared<const FittedModel>(std::move(fitted));
  total.doubts = {total.fitted};
  total.exactness = std::max(total.exactness, Exactness::conditional);
  return total;
}

} // namespace

std::string place_of(const std::string& metric, const Counter& counter) {
  return counter.location.empty() ? metric.substr(metric::counter_prefix.size()) : counter.location;
}

std::optional<Summand> compiler_form(const Loop& loop, const Chooser& choose) {
  if (loop.bound.empty())
    return std::nullopt;
  Summand form;
  std::vector<Expression> leaves;
  for (const Series& series : loop.leaves) {
    const std::optional<CountModel> leaf = choose(Observations::of(series));
    if (!leaf || !leaf->meets())
      return std::nullopt;
    leaves.push_back(leaf->formula());
    form.exactness = std::max(form.exactness, leaf->exactness);
    form.doubts.insert(form.doubts.end(), leaf->doubts.begin(), leaf->doubts.end());
  }
  const std::optional<Expression> bound = parse_bound(loop, leaves);
  if (!bound)
    return std::nullopt;
  form.formula = as_written(*bound, choose.design().range());
  return form;
}

std::optional<CountModel> trips_with_factor(const Loop& loop, const std::string& place,
                                            const Observations& trips, const CountModel& entries,
                                            const std::optional<Expression>& assumed,
                                            const Surroundings& surroundings,
                                            const Chooser& choose) {
  CountModel count{nullptr, Exactness::conditional, trips.points, trips.means()};
  Regressor factor;
  if (assumed) {
    factor.model = *assumed;
    count.rivals.push_back({*assumed * entries.formula(), Source::assumption, "its entries"});
  } else {
    std::optional<CountModel> estimate =
        estimate_factor(loop, trips.divided_by(entries.at(choose.design(), trips.points)),
                        surroundings.factors, choose);
    // Lists of uneven length still hold a known number of items in all.
    if (estimate && !estimate->meets() && !estimate->fitted->ceiling)
      if (const auto total = choose(trips, surroundings);
          total && total->rivals.front().base != surroundings.bases.front().name &&
          !total->formula().has(Kind::iterations))
        return with_total(*total, entries, place, choose.options());
    if (!estimate)
      return std::nullopt;
    factor = estimate->regressor();
    for (const Rival& rival : estimate->rivals)
      count.rivals.push_back({rival.formula * entries.formula(), rival.source, "its entries",
                              rival.score, rival.meets});
    if (estimate->exactness == Exactness::no_formula)
      count.exactness = Exactness::no_formula;
  }
  factor.model = Expression::apply(Kind::iterations, {factor.model}, place);
  const Regressor total = factor * entries.regressor();
  set_formula(count, total.model, total.doubts);
  count.rivals.front().formula = total.model;
  // Its multiples inherit one doubt rather than a list that grows down the nest.
  if (total.doubts.size() > 1)
    count.doubts = {count.fitted};
  count.exactness = std::max(count.exactness, std::min(entries.exactness, Exactness::approximate));
  count.exact_from = entries.exact_from;
  count.variation = trips.relative_spread().value_or(0);
  count.is_unsteady = entries.is_unsteady;
  count.is_assumed = assumed || entries.is_assumed;
  return count;
}

std::optional<double> constant_trips(const Loop& loop, const Series& blocks) {
  std::set<double> seen;
  for (std::size_t run = 0; run < std::min(blocks.size(), loop.entries.size()); ++run)
    if (loop.entries[run].value > 0)
      seen.insert(snapped(blocks[run].value / loop.weight / loop.entries[run].value));
  const double trips = seen.size() == 1 ? *seen.begin() : 0;
  return trips > 1 && trips == std::round(trips) ? std::optional(trips) : std::nullopt;
}

void doubt_by_a_trip(CountModel& count, double trips) {
  FittedModel fitted{count.formula(), {Estimate::certain(count.regressor())}, one_trip / trips};
  count.fitted = std::make_shared<const FittedModel>(std::move(fitted));
  count.doubts = {count.fitted};
  count.exactness = std::max(count.exactness, Exactness::unchecked);
}

std::optional<CountModel> trips_per_entry(const Chooser& choose, const CountModel& trips,
                                          const CountModel& entries) {
  CountModel ratio{nullptr, std::max(trips.exactness, entries.exactness)};
  const Column divisors = entries.at(choose.design(), trips.points);
  for (std::size_t i = 0; i < divisors.size(); ++i)
    if (divisors[i] > 0) {
      ratio.points.push_back(trips.points[i]);
      ratio.values.push_back(trips.values[i] / divisors[i]);
    }
  if (ratio.points.empty() || entries.formula().is_zero() ||
      Counts{nullptr, ratio.values}.is_constant())
    return std::nullopt;
  const Expression formula = trips.formula() / entries.formula();
  // A quotient of polynomials is better written as the search finds it.
  if (is_polynomial(trips.formula()) && is_polynomial(entries.formula()) &&
      !is_polynomial(formula) && ratio.meets()) {
    Observations observations{ratio.points};
    for (const double value : ratio.values)
      observations.repetitions.push_back({value});
    if (auto own = choose(observations); own && own->meets())
      return own;
  }
  if (trips.doubts == entries.doubts || entries.doubts.empty() || !trips.doubts.empty()) {
    set_formula(ratio, formula, trips.doubts == entries.doubts ? Doubts() : trips.doubts);
    return ratio;
  }
  // Certain trips over uncertain entries: the fewer entries, the more trips each.
  FittedModel fitted = *entries.doubts.front();
  const Expression own = fitted.model;
  fitted.model = formula;
  fitted.ceiling.reset();
  for (Estimate& estimate : fitted.estimates)
    estimate = Estimate::certain({formula * own / estimate.model()}, estimate.weight);
  set_formula(ratio, formula, {std::make_shared<const FittedModel>(std::move(fitted))});
  return ratio;
}

} // namespace pm
