#include "counts/old/count_model.hpp"

#include "counts/old/approximation.hpp"
#include "counts/old/exact_fit.hpp"
#include "counts/old/recovery.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// A count that follows another is likelier than one with a formula of its own.
constexpr double related_bonus = 1;
constexpr double related_allowance = 1.5;
constexpr double negligible_error = 0.005;
constexpr std::size_t most_ratios = 4;

/// The worst relative error at a parameter's largest value, where predictions start from.
double error_at_edge(const Design& design, const Column& counts, const Model& model) {
  double worst = 0;
  for (const Axis& axis : design.axes()) {
    double error = 0;
    double total = 0;
    for (std::size_t i = 0; i < counts.size(); ++i)
      if (axis.level_of[i] + 1 == axis.levels.size()) {
        const double expected = model(design.points()[i]);
        error += std::abs(expected - counts[i]);
        total += std::max(std::abs(expected), std::abs(counts[i]));
      }
    worst = std::max(worst, total > 0 ? error / total : 0);
  }
  return worst;
}

/// The median relative error. Rounding one small factor can dominate the sum of the errors, and
/// yet says nothing of large runs.
double typical_error(const Design& design, const Column& counts, const Model& model) {
  Column errors;
  for (std::size_t i = 0; i < counts.size(); ++i)
    if (counts[i] != 0)
      errors.push_back(std::abs(model(design.points()[i]) / counts[i] - 1));
  return errors.empty() ? 0 : median(std::move(errors));
}

CountModel describe(const Design& design, const Observations& counts, FittedModel fitted,
                    Exactness exactness) {
  CountModel model{
      fitted.model.normal_form(),          nullptr, exactness, counts.points, counts.means(),
      counts.relative_spread().value_or(0)};
  if (exactness != Exactness::exact) {
    double total = 0;
    for (std::size_t i = 0; i < model.points.size(); ++i) {
      model.error += std::abs(fitted.model(design.points()[model.points[i]]) - model.values[i]);
      total += std::abs(model.values[i]);
    }
    model.error = total > 0 ? model.error / total : 0;
    if (exactness == Exactness::rounded)
      model.error = std::min(
          model.error, typical_error(design.subset(model.points), model.values, fitted.model));
    fitted.misfit = std::max(fitted.misfit, model.error);
    if (exactness == Exactness::approximate)
      fitted.misfit = std::max(
          fitted.misfit, error_at_edge(design.subset(model.points), model.values, fitted.model));
    if (fitted.estimates.empty())
      fitted.estimates.push_back(Estimate::certain(fitted.model));
  }
  model.fitted = std::make_shared<FittedModel>(std::move(fitted));
  return model;
}

/// counts / divisor where the divisor is not 0, provided that the counts are 0 where it is.
std::optional<Observations> ratio_of(const Design& design, const Observations& counts,
                                     const CountModel& divisor) {
  if (!std::includes(divisor.points.begin(), divisor.points.end(), counts.points.begin(),
                     counts.points.end()))
    return std::nullopt;
  const Column divisors = divisor.at(design, counts.points);
  for (std::size_t i = 0; i < counts.size(); ++i)
    if (!(divisors[i] > 0) && counts.repetitions[i].back() != 0)
      return std::nullopt;
  Observations ratio = counts.divided_by(divisors);
  return ratio.size() >= least_levels ? std::optional(std::move(ratio)) : std::nullopt;
}

/// How far from constant some values are.
struct Variety {
  std::size_t distinct = 0;
  double unevenness = HUGE_VAL; ///< Without the zeros, which would make all values look alike.

  explicit Variety(const Observations& observations) {
    Column values = observations.means();
    std::sort(values.begin(), values.end());
    const auto are_equal = [](double a, double b) { return b - a <= 1e-13 * std::abs(b); };
    values.erase(std::unique(values.begin(), values.end(), are_equal), values.end());
    distinct = values.size();
    values.erase(std::remove(values.begin(), values.end(), 0.0), values.end());
    if (!values.empty() && values.back() > 0)
      unevenness = (values.back() - values.front()) / values.back();
  }
};

struct Ratio {
  const CountModel* divisor;
  Observations values;
  Variety variety;
};

/// The ratios to the related counts that are not multiples of each other, the simplest first.
std::vector<Ratio> ratios_of(const Design& design, const Observations& counts,
                             const CountModeler::Related& related) {
  std::vector<Ratio> ratios;
  const Variety own(counts);
  for (const CountModel* divisor : related) {
    const auto is_twin = [&](const Ratio& earlier) {
      return earlier.divisor->exactness == Exactness::exact &&
             divisor->formula.ratio_to(earlier.divisor->formula);
    };
    if (divisor->formula.is_constant() || std::any_of(ratios.begin(), ratios.end(), is_twin))
      continue;
    auto ratio = ratio_of(design, counts, *divisor);
    if (!ratio)
      continue;
    // Dividing by a count that is not a factor of this one only makes the ratio wilder. On
    // scattered points a factor may widen the range too, but it leaves fewer values.
    if (const Variety variety(*ratio);
        variety.unevenness < own.unevenness + 1e-13 || variety.distinct < own.distinct)
      ratios.push_back({divisor, *std::move(ratio), variety});
  }
  std::stable_sort(ratios.begin(), ratios.end(), [](const Ratio& a, const Ratio& b) {
    return std::tie(a.variety.distinct, a.variety.unevenness) <
           std::tie(b.variety.distinct, b.variety.unevenness);
  });
  return ratios;
}

} // namespace

Column CountModel::at(const Design& design, const Indices& wanted) const {
  Column result;
  result.reserve(wanted.size());
  auto place = points.begin();
  for (const std::uint32_t point : wanted) {
    place = std::lower_bound(place, points.end(), point);
    const bool is_measured = place != points.end() && *place == point;
    result.push_back(is_measured ? values[place - points.begin()]
                                 : fitted->model(design.points()[point]));
  }
  return result;
}

Regressor CountModel::regressor() const {
  return {fitted->model, exactness == Exactness::exact ? nullptr : fitted};
}

FittedModel times_count(FittedModel cost, const CountModel& count) {
  const Regressor units = count.regressor();
  const auto multiply = [&](const Model& model) {
    return model.pieces.empty() ? units.model * model.smooth : model * count.formula;
  };
  if (cost.estimates.empty() && units.doubt)
    cost.estimates.push_back(Estimate::certain(cost.model));
  cost.model = multiply(cost.model);
  cost.roundings.insert(cost.roundings.end(), count.fitted->roundings.begin(),
                        count.fitted->roundings.end());
  for (Estimate& estimate : cost.estimates)
    for (Regressor& regressor : estimate.regressors)
      regressor = {multiply(regressor.model), regressor.doubt ? regressor.doubt : units.doubt};
  return cost;
}

std::optional<CountModel> CountModeler::exactly(const Observations& counts,
                                                const Related& related) const {
  const std::vector<Ratio> ratios = ratios_of(design_, counts, related);
  const auto through = [&](const Ratio& ratio) -> std::optional<CountModel> {
    auto factor =
        is_exact(ratio.divisor->exactness) ? recover(design_, ratio.values) : std::nullopt;
    if (!factor || !is_exact(factor->exactness))
      return std::nullopt;
    return describe(design_, counts, times_count(std::move(factor->fitted), *ratio.divisor),
                    std::max(factor->exactness, ratio.divisor->exactness));
  };
  // A multiple of a known count needs no search.
  if (!ratios.empty() && ratios.front().variety.distinct == 1)
    if (auto model = through(ratios.front()))
      return model;
  std::optional<Recovered> direct = recover(design_, counts);
  if (direct && !is_exact(direct->exactness))
    direct.reset();
  // A long formula has few points to check it; a short ratio to a known count is safer.
  if (!direct || direct->fitted.model.normal_form().terms().size() > 2)
    for (std::size_t i = 0; i < std::min(ratios.size(), most_ratios); ++i)
      if (auto model = through(ratios[i]);
          model && (!direct || !agree_far_out(model->formula, direct->fitted.model.normal_form(),
                                              design_.range())))
        return model;
  if (!direct)
    return std::nullopt;
  return describe(design_, counts, std::move(direct->fitted), direct->exactness);
}

std::optional<CountModel> CountModeler::approximately(const Observations& counts,
                                                      const Related& related) const {
  const std::vector<Ratio> ratios = ratios_of(design_, counts, related);
  for (std::size_t i = 0; i < std::min(ratios.size(), most_ratios); ++i)
    if (const Ratio& ratio = ratios[i]; !is_exact(ratio.divisor->exactness))
      if (auto factor = recover(design_, ratio.values); factor && is_exact(factor->exactness))
        return describe(design_, counts, times_count(std::move(factor->fitted), *ratio.divisor),
                        ratio.divisor->exactness);
  if (auto unchecked = recover(design_, counts))
    return describe(design_, counts, std::move(unchecked->fitted), Exactness::unchecked);
  if (auto larger = recover_beyond_smallest(design_, counts))
    return describe(design_, counts, *std::move(larger), Exactness::approximate);

  const auto approximation_of = [&](const Observations& values) {
    const std::optional<Observations> started = once_started(design_, values);
    const Observations& telling = started ? *started : values;
    return approximate(design_.subset(telling.points), telling, options_);
  };
  std::optional<Approximation> best = approximation_of(counts);
  if (!best)
    return std::nullopt;
  // Guesses multiplied down a call tree compound, so only a constant may multiply a guess.
  if (!ratios.empty())
    if (auto factor = approximation_of(ratios.front().values);
        factor && factor->error < best->error * related_allowance + negligible_error &&
        (is_exact(ratios.front().divisor->exactness)
             ? factor->penalty < best->penalty + related_bonus
             : factor->fitted.model.smooth.is_constant()))
      best->fitted = times_count(std::move(factor->fitted), *ratios.front().divisor);
  return describe(design_, counts, std::move(best->fitted), Exactness::approximate);
}

std::optional<CountModel> CountModeler::as_sum_of(const Observations& counts, const Related& parts,
                                                  std::size_t most_parts) const {
  const Design& design = design_.subset(counts.points);
  Dictionary dictionary;
  for (const CountModel* part : parts)
    if (part->exactness == Exactness::exact &&
        std::none_of(dictionary.atoms.begin(), dictionary.atoms.end(),
                     [&](const Atom& atom) { return atom.plain.ratio_to(part->formula); }))
      dictionary.add(design, {part->formula, {}, 1});
  const ExactFitter fitter(design, counts.means());
  for (std::size_t size = 1; size <= most_parts && counts.relative_spread().value_or(0) == 0;
       ++size)
    for (const ExactForm& form : fitter.fit_subsets(dictionary, 0, size))
      if (form.is_checked)
        return describe(design_, counts, {Model::non_negative(form.smooth(), design_.range())},
                        Exactness::exact);
  return std::nullopt;
}

CountModel CountModeler::as_multiple(const Observations& counts, const Related& related) const {
  const auto scaled = [&](const Column& units) {
    return FittedModel{Model(NormalForm(mean(counts.means()) / mean(units)))};
  };
  CountModel best =
      describe(design_, counts, scaled(Column(counts.size(), 1.0)), Exactness::approximate);
  for (const CountModel* other : related)
    if (const Column units = other->at(design_, counts.points); mean(units) > 0)
      if (CountModel multiple =
              describe(design_, counts, times_count(scaled(units), *other), Exactness::approximate);
          multiple.error < best.error)
        best = std::move(multiple);
  return best;
}

std::optional<CountModel> CountModeler::model(const Observations& counts,
                                              const Related& related) const {
  auto exact = exactly(counts, related);
  return exact ? exact : approximately(counts, related);
}

CountModel CountModeler::sum(const Observations& counts, const Related& parts) const {
  Estimate estimate;
  Exactness worst = Exactness::exact;
  for (const CountModel* part : parts) {
    estimate.regressors.push_back(part->regressor());
    estimate.coefficients.push_back(1);
    worst = std::max(worst, part->exactness);
  }
  FittedModel fitted{estimate.model()};
  if (worst != Exactness::exact)
    fitted.estimates.push_back(std::move(estimate));
  CountModel total = describe(design_, counts, std::move(fitted), worst);
  total.is_unsteady = std::any_of(parts.begin(), parts.end(),
                                  [](const CountModel* part) { return part->is_unsteady; });
  return total;
}

} // namespace pm
