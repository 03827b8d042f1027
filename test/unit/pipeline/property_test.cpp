#include "modeling_support.hpp"

#include <rapidcheck.h>
#include <tbb/global_control.h>

namespace pm::test {
namespace {

template <typename Property>
void expect_for_all(Property property) {
  setenv("RC_PARAMS", "seed=10996 max_success=100", 0);
  EXPECT_TRUE(rc::check(property));
}

int pick_below(int count) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, count));
}

/// A constant and up to two terms in p and n, with whole coefficients.
NormalForm any_formula() {
  const std::vector<Factor> factors{Factor{},         Factor::of(1),       Factor::of(2),
                                    Factor::of(3),    Factor::of(0, 1, 1), Factor::of(1, 1, 1),
                                    Factor::of(1, 2), Factor::of(-1),      Factor::of(2, 3)};
  NormalForm formula(pick_below(50) + 1);
  for (int term = pick_below(2); term >= 0; --term)
    formula += Term{pick_below(1000) + 1.0, Monomial::of(0, factors[pick_below(9)]) *
                                                Monomial::of(1, factors[pick_below(9)])};
  return formula;
}

/// Two call paths with noisy times: one has counts, the other has none.
Experiment any_experiment() {
  Dice dice(pick_below(1 << 30));
  const NormalForm formula = any_formula();
  const double level = 0.02 + 0.1 * pick_below(5);
  return Simulation({"p", "n"}, grid({ranks, sizes}))
      .add("counted", "blocks", formula)
      .add("counted", "time", dice.noisy(formula, level), 1 + pick_below(3))
      .add("timed", "time", dice.noisy(any_formula(), level), 1 + pick_below(3))
      .experiment();
}

std::string terms_of(const Experiment& experiment) {
  const ExperimentModels models = model_experiment(experiment);
  std::string text;
  for (const CallPathModels& path : models.call_paths)
    for (const MetricModel& model : path.metrics) {
      const NormalForm formula = model.fitted.model.normal_form();
      for (const Term& term : formula.terms())
        text += writer(models)(term.shape) + " ";
      text += "; ";
    }
  return text;
}

std::string expressions_of(const Experiment& experiment, const ModelOptions& options = {}) {
  const ExpressionWriter python(experiment.parameters, Notation::python);
  std::string text;
  for (const CallPathModels& path : model_experiment(experiment, options).call_paths)
    for (const MetricModel& model : path.metrics)
      text += python(model.fitted.model) + "; ";
  return text;
}

TEST(Property, PlantedFormulasComeBack) {
  expect_for_all([] {
    const NormalForm formula = any_formula();
    const auto points = pick_below(2) == 0
                            ? grid({ranks, sizes})
                            : lines({ranks, sizes}, {{4, 200}, {8, 300}, {16, 400}, {4, 500}});
    // The search does not resolve terms below a ten-millionth of the count.
    for (const Term& term : formula.terms())
      RC_PRE(Expression(term.shape)(points.front()) * term.coefficient >
             1e-7 * formula(points.front()));
    const auto models = Simulation({"p", "n"}, points).add("f", "blocks", formula).models();
    const MetricModel model = model_of(models, "f", "blocks");
    RC_ASSERT(writer(models)(model.fitted.model) == writer(models)(formula));
    RC_ASSERT(model.exactness == Exactness::exact);
  });
}

TEST(Property, TheUnitOfTimeDoesNotChangeTerms) {
  expect_for_all([] {
    Experiment experiment = any_experiment();
    const std::string before = terms_of(experiment);
    const double unit = std::pow(10, pick_below(19) - 12);
    for (CallPath& path : experiment.call_paths)
      for (Sample& sample : path.metrics.at("time"))
        sample.value *= unit;
    RC_ASSERT(terms_of(experiment) == before);
  });
}

TEST(Property, TheOrderOfRowsDoesNotChangeModels) {
  expect_for_all([] {
    const Experiment experiment = any_experiment();
    std::vector<std::tuple<std::string, std::string, Sample>> rows;
    for (const CallPath& path : experiment.call_paths)
      for (const auto& [metric, series] : path.metrics)
        for (const Sample& sample : series)
          rows.emplace_back(path.name, metric, sample);
    std::shuffle(rows.begin(), rows.end(), std::mt19937(pick_below(1000)));
    ExperimentBuilder shuffled(experiment.parameters);
    for (const auto& [path, metric, sample] : rows)
      shuffled.add(path, metric, experiment.points[sample.point], sample.value);
    RC_ASSERT(expressions_of(std::move(shuffled).finish()) == expressions_of(experiment));
  });
}

TEST(Property, NeitherThreadsNorPredictionsChangeModels) {
  expect_for_all([] {
    const Experiment experiment = any_experiment();
    ModelOptions predicting;
    predicting.for_predictions = true;
    const std::string on_all_cores = expressions_of(experiment, predicting);
    const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
    RC_ASSERT(expressions_of(experiment) == on_all_cores);
  });
}

} // namespace
} // namespace pm::test
