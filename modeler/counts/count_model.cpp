#include "counts/count_model.hpp"

#include "core/simplify.hpp"

#include <algorithm>

namespace pm {

Column CountModel::at(const Design& design, const Indices& wanted) const {
  if (wanted == points)
    return values;
  Column result;
  result.reserve(wanted.size());
  auto place = points.begin();
  for (const std::uint32_t point : wanted) {
    place = std::lower_bound(place, points.end(), point);
    const bool is_measured = place != points.end() && *place == point;
    result.push_back(is_measured ? values[place - points.begin()]
                                 : formula()(design.points()[point]));
  }
  return result;
}

const CountModel* find_count(const PathCounts& counts, const std::string& metric) {
  const auto found = counts.find(metric);
  return found == counts.end() ? nullptr : found->second.get();
}

void set_formula(CountModel& count, Expression formula, Doubts doubts) {
  FittedModel fitted{std::move(formula)};
  if (!doubts.empty())
    fitted.estimates.push_back(Estimate::certain({fitted.model, doubts}));
  count.growth = fitted.model.normal_form().leading();
  count.fitted = std::make_shared<const FittedModel>(std::move(fitted));
  count.doubts = std::move(doubts);
}

CountModel operator*(CountModel count, double scale) {
  if (scale == 1)
    return count;
  FittedModel fitted = *count.fitted;
  fitted.model = fitted.model * scale;
  for (Estimate& estimate : fitted.estimates)
    for (double& coefficient : estimate.coefficients)
      coefficient *= scale;
  count.fitted = std::make_shared<const FittedModel>(std::move(fitted));
  for (double& value : count.values)
    value *= scale;
  for (Rival& rival : count.rivals)
    rival.formula = rival.formula * scale;
  return count;
}

CountModel sum_of(const Design& design, const std::vector<const CountModel*>& parts) {
  CountModel sum{nullptr, Exactness::exact, parts.front()->points};
  sum.values.resize(sum.points.size());
  Estimate estimate;
  std::vector<GrowingPart> growths;
  for (const CountModel* part : parts) {
    const Column values = part->at(design, sum.points);
    for (std::size_t i = 0; i < values.size(); ++i)
      sum.values[i] += values[i];
    estimate.regressors.push_back(part->regressor());
    estimate.coefficients.push_back(1);
    growths.push_back({&part->growth, part->formula()(design.range().high), !part->meets()});
    sum.exactness = std::max(sum.exactness, std::min(part->exactness, Exactness::approximate));
    sum.variation = std::max(sum.variation, part->variation);
    sum.is_unsteady = sum.is_unsteady || part->is_unsteady;
    sum.is_assumed = sum.is_assumed || part->is_assumed;
    if (part->exact_from && (!sum.exact_from || sum.exact_from->value < part->exact_from->value))
      sum.exact_from = part->exact_from;
  }
  FittedModel fitted{estimate.model()};
  if (sum.meets())
    fitted.model = simplified(fitted.model);
  const bool is_certain = std::all_of(parts.begin(), parts.end(),
                                      [](const CountModel* part) { return part->doubts.empty(); });
  if (!is_certain)
    fitted.estimates.push_back(std::move(estimate));
  sum.fitted = std::make_shared<const FittedModel>(std::move(fitted));
  sum.growth = growth_of_sum(growths);
  if (!is_certain)
    sum.doubts = {sum.fitted};
  return sum;
}

FittedModel times_count(FittedModel cost, const CountModel& count) {
  if (cost.estimates.empty() && !count.doubts.empty())
    cost.estimates.push_back(Estimate::certain({cost.model}));
  for (Estimate& estimate : cost.estimates)
    for (Regressor& regressor : estimate.regressors)
      regressor = regressor * count.regressor();
  // Term by term, so that each cost stands beside what it is paid for.
  std::vector<Expression> parts;
  for (const Expression::Product& term : cost.model.terms())
    parts.push_back(Expression(term) * count.formula());
  cost.model = sum_of(parts);
  return cost;
}

NormalForm growth_of_sum(const std::vector<GrowingPart>& parts) {
  constexpr double negligible_share = 0.01;
  double total = 0;
  for (const GrowingPart& part : parts)
    total += part.size;
  NormalForm growths;
  for (const GrowingPart& part : parts)
    if (!part.is_guessed || part.size >= negligible_share * total)
      growths += *part.growth;
  return growths.leading();
}

} // namespace pm
