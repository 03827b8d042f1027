// The one choice of a count's formula: Bayesian model selection, with description lengths as
// negative log-probabilities (see score.cpp).
//
// The count is divided by each count that it may be a multiple of, and every source proposes
// formulas for the ratio. The lowest score wins. It is exact if it meets the counts and the
// formulas that part from it beyond the runs hold next to no belief; else they make its interval.

#include "counts/choice.hpp"

#include "core/simplify.hpp"
#include "counts/sources/sources.hpp"

#include <algorithm>

namespace pm {
namespace {

using Kind = Expression::Kind;

/// The truth is seldom among the candidates, so intervals trust scores half as much.
constexpr double temperature = 2;
constexpr std::size_t most_rivals = 12;
constexpr std::size_t most_parts = 4;

/// Ranks grow by cubes, so that a cube of ranks stays one.
std::vector<Point> probes_beyond(const Design& design, std::optional<std::size_t> ranks) {
  std::vector<Point> probes;
  for (const double growth : {2.0, 8.0}) {
    Point all = design.range().high;
    for (const Axis& axis : design.axes()) {
      all[axis.parameter] *= axis.parameter == ranks ? std::pow(growth, 3) : growth;
      probes.push_back(design.range().high);
      probes.back()[axis.parameter] = all[axis.parameter];
    }
    if (design.axes().size() > 1)
      probes.push_back(all);
  }
  return probes;
}

Summand as_summand(const CountModel& count) {
  return {count.formula(), 0, count.exactness, count.doubts};
}

/// Whole counts whose formula is a fraction on other process grids are rounded there, in a way
/// that the runs did not show.
bool hides_rounding(const Expression& formula, const Column& values, Point at,
                    std::optional<std::size_t> ranks) {
  if (!ranks || !formula.has(Kind::grid) ||
      !std::all_of(values.begin(), values.end(), is_whole_number))
    return false;
  at[*ranks] *= 3 * 7 * 11;
  return !is_whole_number(formula(at));
}

/// Whether the user has named its rounding, whose constant the search can only bracket.
bool is_named(const Expression& formula) {
  return formula.has(Kind::derived) && is_rounded(formula) && !formula.has(Kind::grid);
}

Exactness exactness_of(const Candidate& ratio, const Expression& formula, bool is_steady,
                       bool is_sure, const CountOptions& options) {
  if (!is_steady || !ratio.meets)
    return ratio.error > options.no_formula ? Exactness::no_formula : Exactness::approximate;
  if (ratio.exact_from)
    return Exactness::partial;
  if (!is_sure)
    return Exactness::unchecked;
  return is_rounded(formula) ? Exactness::rounded : Exactness::exact;
}

/// Other counts may be made of the ratio, or of its rounded summands.
void add_lessons(const Summand& ratio, const std::vector<Summand>& summands, CountModel& count) {
  count.lessons.push_back(ratio);
  for (const Summand& summand : summands)
    if (is_rounded(summand.formula))
      count.lessons.push_back({summand.formula, 0, ratio.exactness, ratio.doubts});
}

} // namespace

struct Chooser::Option {
  Candidate ratio;
  const Base* base;
  Expression formula;
  Point corner; ///< Of the parameters that move the ratio.

  /// The worst of the counts that it is built on.
  [[nodiscard]] Exactness inherited() const {
    Exactness worst = base->count != nullptr ? base->count->exactness : Exactness::exact;
    for (const Summand& summand : ratio.summands)
      worst = std::max(worst, summand.exactness);
    return std::min(worst, Exactness::approximate);
  }

  [[nodiscard]] Doubts own_doubts() const {
    const auto worst = std::max_element(
        ratio.summands.begin(), ratio.summands.end(),
        [](const Summand& a, const Summand& b) { return a.exactness < b.exactness; });
    return worst == ratio.summands.end() ? Doubts() : worst->doubts;
  }

  [[nodiscard]] Doubts doubts() const {
    Doubts all = own_doubts();
    if (base->count != nullptr)
      all.insert(all.end(), base->count->doubts.begin(), base->count->doubts.end());
    return all;
  }
};

Chooser::Chooser(const Design& design, const Search& search, Column ranks,
                 std::vector<Summand> known)
    : design_(design), search_(search), ranks_(std::move(ranks)),
      probes_(probes_beyond(design, search.decomposition().ranks)) {
  for (Summand& summand : known)
    known_.push_back({std::move(summand)});
}

Chooser::Ratio Chooser::measured(const Observations& observations) const {
  Column means = observations.means();
  Column steps;
  // A mean over ranks was counted as their sum.
  if (!ranks_.empty()) {
    Column sums = pick(ranks_, observations.points);
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] *= std::abs(means[i]);
    steps = whole_steps(sums).value_or(Column());
  }
  return {observations.points,
          Counts::of(design_.subset(observations.points), std::move(means), steps)};
}

std::optional<Chooser::Ratio> Chooser::divided(const Ratio& count, const CountModel* base) const {
  if (base == nullptr)
    return count;
  if (!std::includes(base->points.begin(), base->points.end(), count.points.begin(),
                     count.points.end()))
    return std::nullopt;
  const Column divisors = base->at(design_, count.points);
  Indices points;
  Column values;
  Column steps;
  for (std::size_t i = 0; i < divisors.size(); ++i) {
    if (!(divisors[i] > 0) && count.counts.values[i] != 0)
      return std::nullopt;
    if (divisors[i] > 0) {
      points.push_back(count.points[i]);
      values.push_back(count.counts.values[i] / divisors[i]);
      steps.push_back(count.counts.steps[i]);
    }
  }
  if (points.empty())
    return std::nullopt;
  return Ratio{points, Counts::of(design_.subset(points), std::move(values), steps)};
}

Column Chooser::information(const Observations& observations,
                            const std::vector<const CountModel*>& bases) const {
  const Ratio count = measured(observations);
  Column nats;
  for (const CountModel* base : bases) {
    const std::optional<Ratio> ratio = divided(count, base);
    nats.push_back(ratio ? ratio->counts.without_idle_parameters().information() : HUGE_VAL);
  }
  return nats;
}

Dictionary Chooser::dictionary_of(const std::vector<Known>& all, const Indices& points) const {
  const Design& design = design_.subset(points);
  Dictionary dictionary;
  dictionary.add(design, {1});
  for (const Known& known : all)
    dictionary.add(known.summand, known.count != nullptr ? known.count->at(design_, points)
                                                         : design.column(known.summand.formula));
  dictionary.sort();
  return dictionary;
}

const Dictionary& Chooser::known_at(const Indices& points) const {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = dictionaries_.try_emplace(points);
  if (is_new)
    entry->second = dictionary_of(known_, points);
  return entry->second;
}

std::vector<Candidate> Chooser::candidates(const Ratio& ratio,
                                           const std::vector<Known>& factors) const {
  std::vector<Candidate> found = search_(ratio.counts);
  if (ratio.counts.is_constant() || (known_.empty() && factors.empty()))
    return found;
  Scorer scorer(ratio.counts, options());
  for (const Candidate& candidate : found)
    scorer.add(candidate);
  if (!factors.empty())
    propose_known(scorer, dictionary_of(factors, ratio.points));
  if (!known_.empty())
    propose_known(scorer, known_at(ratio.points));
  // A formula that the counts give by themselves is no likelier for having been found before,
  // perhaps in these very counts. That the user names it does make it likelier.
  Shortlist merged(options().window);
  for (const Candidate& candidate : scorer.shortlist().candidates())
    if (candidate.source == Source::known &&
        ((candidate.meets && is_named(candidate.formula)) ||
         std::none_of(found.begin(), found.end(), [&](const Candidate& own) {
           return own.meets == candidate.meets && !part_ways(own.formula, candidate.formula);
         })))
      merged.add(candidate);
  for (Candidate& candidate : found)
    merged.add(std::move(candidate));
  return merged.candidates();
}

bool Chooser::part_ways(const Expression& a, const Expression& b) const {
  return std::any_of(probes_.begin(), probes_.end(), [&](const Point& at) {
    const double value = a(at);
    return std::abs(b(at) - value) > 1e-9 * std::abs(value);
  });
}

double Chooser::bound_of(const std::vector<Option>& all) const {
  return all.empty() ? HUGE_VAL : all[0].ratio.score + options().window;
}

void Chooser::add_options(const std::vector<Candidate>& found, const Base& base,
                          const Counts& ratio, std::vector<Option>& all) const {
  const Point corner =
      ratio.is_constant() ? design_.corner() : ratio.without_idle_parameters().design->corner();
  for (const Candidate& candidate : found) {
    const double score = candidate.score + base.length;
    if (!(score < bound_of(all)))
      continue;
    Option option{candidate, &base,
                  candidate.formula * (base.count != nullptr ? base.count->formula() : 1), corner};
    option.ratio.score = score;
    // The same formula by another way counts once, by the way that is surest.
    const auto twin = std::find_if(all.begin(), all.end(), [&](const Option& other) {
      return other.formula.hash() == option.formula.hash();
    });
    if (twin == all.end())
      all.push_back(std::move(option));
    else if (option.inherited() < twin->inherited())
      *twin = std::move(option);
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Option& a, const Option& b) { return a.ratio.score < b.ratio.score; });
  while (all.size() > most_rivals || (!all.empty() && all.back().ratio.score > bound_of(all)))
    all.pop_back();
}

std::vector<Chooser::Option> Chooser::options_for(const Ratio& count,
                                                  const Surroundings& surroundings) const {
  static const Base none;
  std::vector<Option> all;
  // Any other formula that meets the counts would only be another spelling of this one.
  const auto is_settled = [&] {
    return !all.empty() && all[0].inherited() <= Exactness::conditional && is_confirmed(all);
  };

  for (const Base& base : surroundings.bases) {
    const std::optional<Ratio> ratio =
        base.length < bound_of(all) && !is_settled() ? divided(count, base.count) : std::nullopt;
    if (!ratio)
      continue;
    if (const auto& form = surroundings.form;
        form && &base == &surroundings.bases.front() &&
        Scorer(ratio->counts, options()).meets(form->formula)) {
      add_options({{form->formula, Source::compiler, 0, 0, true, true, {}, {*form}}}, base,
                  ratio->counts, all);
      if (is_exact(form->exactness))
        return all;
    }
    add_options(candidates(*ratio, surroundings.factors), base, ratio->counts, all);
  }
  if (!surroundings.parts.empty() && !is_settled()) {
    Scorer scorer(count.counts, options());
    const Dictionary parts = dictionary_of(surroundings.parts, count.points);
    for (std::size_t size = 1; size <= most_parts; ++size)
      scorer.add_subsets(parts, size, Source::known);
    add_options(scorer.shortlist().candidates(), none, count.counts, all);
  }
  return all;
}

bool Chooser::is_confirmed(const std::vector<Option>& all) const {
  const Option& best = all.front();
  if (!best.ratio.meets || !best.ratio.is_checked)
    return false;
  double belief = 0;
  double against = 0;
  for (const Option& rival : all) {
    const double weight = std::exp(best.ratio.score - rival.ratio.score);
    belief += weight;
    if (&rival != &best && part_ways(best.formula, rival.formula))
      against += weight;
  }
  return against <= (1 - options().certainty) * belief;
}

void Chooser::add_interval(const std::vector<Option>& all, CountModel& count) const {
  const Option& best = all.front();
  FittedModel fitted{count.formula()};
  for (const Option& option : all) {
    const double weight = std::exp((best.ratio.score - option.ratio.score) / temperature);
    // A formula that meets every count stays inside the interval, however long it is.
    fitted.estimates.push_back(
        Estimate::certain({&option == &best ? count.formula() : option.formula, option.doubts()},
                          option.ratio.meets_all() ? std::max(weight, 0.5) : weight));
  }
  fitted.misfit = std::hypot(best.ratio.error, options().least_doubt);
  if (!best.ratio.meets || !best.ratio.is_checked)
    fitted.unseen = {best.corner, options().drift * fitted.misfit};
  count.fitted = std::make_shared<const FittedModel>(std::move(fitted));
  count.doubts = {count.fitted};
}

std::optional<CountModel> Chooser::operator()(const Observations& observations,
                                              const Surroundings& surroundings) const {
  if (observations.size() == 0)
    return std::nullopt;
  const Ratio measurement = measured(observations);
  const std::vector<Option> all = options_for(measurement, surroundings);
  if (all.empty())
    return std::nullopt;
  const Option& best = all.front();
  const CountModel* base = best.base->count;
  const Column& values = measurement.counts.values;

  CountModel count{nullptr, best.inherited(), observations.points, values};
  count.variation = observations.relative_spread().value_or(0);
  count.is_unsteady = base != nullptr && base->is_unsteady;
  count.is_assumed = base != nullptr && base->is_assumed;
  count.exact_from =
      best.ratio.exact_from || base == nullptr ? best.ratio.exact_from : base->exact_from;
  Expression ratio = best.ratio.meets ? simplified(best.ratio.formula) : best.ratio.formula;
  if (*std::min_element(values.begin(), values.end()) >= 0)
    ratio = non_negative(ratio, design_.range());
  const Expression formula = base != nullptr ? ratio * base->formula() : ratio;
  set_formula(count,
              best.ratio.meets && best.inherited() <= Exactness::partial ? simplified(formula)
                                                                         : formula,
              best.doubts());

  // Counts that differ between repetitions have no formula of their own.
  const bool is_steady = count.variation == 0 || (base != nullptr && base->variation > 0);
  const bool is_sure =
      is_steady && is_confirmed(all) &&
      !hides_rounding(formula, values, design_.range().high, decomposition().ranks);
  const Exactness own = exactness_of(best.ratio, count.formula(), is_steady, is_sure, options());
  count.exactness = std::max(count.exactness, own);
  if (!is_sure)
    add_interval(all, count);

  for (const Option& option : all)
    count.rivals.push_back({&option == &best ? count.formula() : option.formula,
                            option.ratio.source, option.base->name, option.ratio.score,
                            option.ratio.meets_all()});
  if (count.exactness <= Exactness::unchecked && best.ratio.is_checked &&
      !formula.has(Kind::iterations))
    count.lessons.push_back(as_summand(count));
  if (own <= Exactness::unchecked && best.ratio.is_checked && best.ratio.source != Source::known)
    add_lessons({ratio, 0, own, is_sure ? best.own_doubts() : count.doubts}, best.ratio.summands,
                count);
  return count;
}

} // namespace pm
