#include "report/short_formula.hpp"

#include "core/simplify.hpp"
#include "queries/grouping.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

constexpr std::size_t most_terms = 6;

/// Leaves out the terms of a long sum that matter neither now nor far beyond the measurements.
Expression main_terms(const Expression& model, const Point& now) {
  Point far = now;
  for (double& value : far)
    value *= 64;
  const double total_now = model(now);
  const double total_far = model(far);
  std::vector<std::pair<double, Expression>> ranked;
  for (const Expression::Product& product : model.terms()) {
    const Expression term(product);
    ranked.emplace_back(std::fmax(std::abs(term(now) / total_now), std::abs(term(far) / total_far)),
                        term);
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  Expression main;
  for (std::size_t i = 0; i < most_terms; ++i)
    main += ranked[i].second;
  return main;
}

} // namespace

Expression without_single_iterations(const Expression& model) {
  if (!model.has(Expression::Kind::iterations))
    return model;
  return rewritten(model, [](const Expression::Atom& atom) {
    const bool is_single =
        atom.kind == Expression::Kind::iterations && (atom.arguments[0] - 1).is_zero();
    return is_single ? std::optional<Expression>(1) : std::nullopt;
  });
}

ShortFormula::ShortFormula(const ExperimentModels& models, const MetricModel& model,
                           const Point& at)
    : terms(with_factors_at(model.fitted.model, at)) {
  const bool is_unconfirmed = model.exactness && *model.exactness > Exactness::conditional;
  if ((model.basis == Basis::sum || model.is_guessed || is_unconfirmed) &&
      terms.terms().size() > most_terms) {
    terms = main_terms(terms, models.largest_point);
    ending = " + ...";
  }
  terms = without_single_iterations(terms);
}

} // namespace pm
