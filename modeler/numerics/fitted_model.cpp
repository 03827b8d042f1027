#include "numerics/fitted_model.hpp"

#include "numerics/interval_arithmetic.hpp"

namespace pm {

Interval& Interval::operator+=(const Interval& other) {
  return *this = intervals::added(*this, other);
}

double UnseenGrowth::relative_doubt(const Point& at) const {
  return intervals::relative_doubt(*this, at);
}

Regressor operator*(Regressor a, const Regressor& b) {
  a.model = a.model * b.model;
  a.doubts.insert(a.doubts.end(), b.doubts.begin(), b.doubts.end());
  return a;
}

Estimate Estimate::certain(Regressor regressor, double weight) {
  Estimate estimate;
  estimate.regressors.push_back(std::move(regressor));
  estimate.coefficients = {1};
  estimate.weight = weight;
  return estimate;
}

Expression Estimate::model() const {
  std::vector<Expression> parts;
  for (std::size_t j = 0; j < regressors.size(); ++j)
    parts.push_back(regressors[j].model * coefficients[j]);
  return sum_of(parts);
}

double total_weight(const std::vector<Estimate>& estimates) {
  double total = 0;
  for (const Estimate& estimate : estimates)
    total += estimate.weight;
  return total;
}

FittedModel operator+(FittedModel a, FittedModel b) {
  FittedModel sum{a.model + b.model};
  for (FittedModel* summand : {&a, &b})
    sum.summands.push_back(std::make_shared<const FittedModel>(std::move(*summand)));
  return sum;
}

FittedModel operator*(FittedModel fitted, const Expression& factor) {
  std::vector<Expression> terms;
  for (const Expression::Product& term : fitted.model.terms())
    terms.push_back(Expression(term) * factor);
  fitted.model = sum_of(terms);
  for (Estimate& estimate : fitted.estimates)
    for (Regressor& regressor : estimate.regressors)
      regressor.model = regressor.model * factor;
  for (auto& summand : fitted.summands)
    summand = std::make_shared<const FittedModel>(*summand * factor);
  if (fitted.ceiling)
    fitted.ceiling = *fitted.ceiling * factor;
  return fitted;
}

Interval FittedModel::predict(const Point& at) const {
  return Predictor(at)(*this);
}

Interval Predictor::operator()(const FittedModel& fitted) {
  const auto value_of = [&](const Expression& expression) { return expression(at_); };
  return intervals::Arithmetic<Interval, decltype(value_of)>(at_, value_of, known_)(fitted);
}

} // namespace pm
