#include "api/saved/saved_models.hpp"

#include "core/input_error.hpp"
#include "modeling_support.hpp"
#include "queries/prediction.hpp"

namespace pm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Simulated: an exact count, a rounded one, a capped one, one without a formula, and a time alone.
const ExperimentModels& models() {
  static const ExperimentModels all = [] {
    Dice dice(3);
    Simulation simulation({"p", "fixed", "n"}, grid({ranks, {7}, sizes}));
    const auto add = [&](const std::string& path, const Function& blocks) {
      simulation.add(path, "blocks", blocks).add(path, "visits", constant(1));
      simulation.add(path, "time",
                     dice.noisy([=](const Point& at) { return 1e-8 * blocks(at) + 1e-5; }, 0.1), 2);
    };
    add("main", [](const Point& at) { return std::pow(at[2] + 1, 3) / at[0]; });
    add("main->\"tiles\"\\é", [](const Point& at) { return 40 * std::ceil(at[2] / 48); });
    add("main->capped", [](const Point& at) { return 90 * std::min(at[2], 300.0); });
    add("main->search", dice.noisy([](const Point& at) { return at[0] * at[2]; }, 0.2));
    simulation.add("main->MPI_Bcast", "bytes", [](const Point& at) { return 8 * at[2]; });
    simulation.add("main->MPI_Bcast", "time", dice.noisy(constant(1e-4), 0.1));
    simulation.add("io", "time", dice.noisy([](const Point& at) { return 1e-6 * at[2]; }, 0.3));
    return simulation.models();
  }();
  return all;
}

const Origin origin{"dumps", {{"where", "t=1"}, {"assume", "a.c:4=n"}}};

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

void expect_refusal(const std::string& text, const std::string& cause) {
  EXPECT_THAT([&] { parse_saved("file", text); },
              ThrowsMessage<InputError>(AllOf(testing::StartsWith("file:"), HasSubstr(cause))));
}

void expect_same(const FittedModel& a, const FittedModel& b, const Point& at) {
  const Interval before = a.predict(at);
  const Interval after = b.predict(at);
  EXPECT_EQ(std::tie(before.value, before.low, before.high),
            std::tie(after.value, after.low, after.high));
}

TEST(SavedModels, PredictTheSameBitForBit) {
  const SavedModels loaded = parse_saved("file", saved_text(models(), origin));
  EXPECT_EQ(loaded.origin.input, origin.input);
  EXPECT_EQ(loaded.origin.options, origin.options);
  const Parameters& parameters = loaded.models.experiment.parameters;
  EXPECT_THAT(parameters.names(), testing::ElementsAre("p", "n"));
  EXPECT_THAT(parameters.fixed(), testing::ElementsAre(testing::Pair("fixed", 7)));
  EXPECT_EQ(parameters.ranks(), 0U);
  ASSERT_EQ(loaded.models.call_paths.size(), 6U);
  Dice dice(5);
  for (const CallPath& path : models().experiment.call_paths)
    for (const MetricModel& model : path_of(models(), path.name).metrics) {
      const MetricModel other = model_of(loaded.models, path.name, model.metric);
      EXPECT_EQ(other.exactness, model.exactness);
      EXPECT_EQ(other.growth.ratio_to(model.growth), 1);
      for (int round = 0; round < 5; ++round)
        expect_same(model.fitted, other.fitted,
                    {std::exp2(dice.between(0, 16)), std::exp2(dice.between(3, 20))});
    }
}

TEST(SavedModels, SaveAgainAsTheSameText) {
  const std::string text = saved_text(models(), origin);
  const SavedModels loaded = parse_saved("file", text);
  EXPECT_EQ(saved_text(loaded.models, loaded.origin), text);
}

TEST(SavedModels, KeepEveryKindOfFormulaAndInfiniteNumbers) {
  const Expression p = Expression::parameter(0);
  const Expression n = Expression::parameter(1);
  const Expression bracket = Expression::apply(Expression::Kind::brackets, {n * 0.1 + 1.0 / 3});
  const Expression formula =
      Expression::apply(Expression::Kind::iterations, {min(n * 0.3, 200)}, "cg.c:4") *
          pow(ceil(n / grid_axis(p, 3, 1)) + 2, 3) +
      Expression::apply(Expression::Kind::derived, {n * p}, "V") * log2(max(p, 2)) +
      exp2(n * 0.01) * floor(pow(n, 1.0 / 3)) + bracket * 0.7;
  ExperimentModels changed = models();
  FittedModel& fitted = changed.call_paths[0].metrics[0].fitted;
  fitted = {formula};
  fitted.leeways = {{log2(n), 0.1, HUGE_VAL}};
  changed.footprint.emplace(n * n * 8, changed.experiment);

  const ExperimentModels loaded = parse_saved("file", saved_text(changed, {})).models;
  const FittedModel& other = loaded.call_paths[0].metrics[0].fitted;
  EXPECT_EQ(other.model.hash(), formula.hash());
  expect_same(fitted, other, {24, 777});
  EXPECT_EQ(other.predict({24, 777}).high, HUGE_VAL);
  EXPECT_EQ(loaded.footprint->bytes()({24, 777}), changed.footprint->bytes()({24, 777}));
}

TEST(SavedModels, NameWhatIsWrongWithAFile) {
  const std::string text = saved_text(models(), origin);
  expect_refusal(text.substr(0, text.size() / 2), "truncated");
  expect_refusal(replaced(text, "\"version\":1", "\"version\":2"), "a newer PriorModel");
  expect_refusal(R"({"format":"priormodel-models","version":7})", "version 7");
  expect_refusal(replaced(text, "[2,100]", "[2,101]"), "checksum");
  expect_refusal(replaced(text, "[2,100]", "[2]"), "one value for each parameter");
  expect_refusal(replaced(text, "\"parent\":1", "\"parent\":5"), "points at nothing");
  expect_refusal(replaced(text, "\"call_paths\":", "\"paths\":"), "'call_paths' is missing");
}

TEST(SavedModels, RefuseAFormulaThatWouldTakeForEver) {
  std::string entries = R"("formulas":[{"parameter":0})";
  for (int i = 0; i < 80; ++i)
    entries += R"(,{"function":"min","of":[)" + std::to_string(i) + "," + std::to_string(i) + "]}";
  expect_refusal(replaced(saved_text(models(), origin), "\"formulas\":", entries + "],\"old\":"),
                 "larger than any");
}

TEST(SavedModels, GiveAnErrorOrTheSameModelsWhicheverByteChanges) {
  const std::string text = saved_text(models(), origin);
  const std::string bytes = "0123456789-e.,[]{}\" x";
  Dice dice(11);
  int refused = 0;
  for (int round = 0; round < 150; ++round) {
    std::string damaged = text;
    damaged[static_cast<std::size_t>(dice.between(0, text.size()))] =
        bytes[static_cast<std::size_t>(dice.between(0, bytes.size()))];
    try {
      const SavedModels loaded = parse_saved("file", damaged);
      EXPECT_EQ(saved_text(loaded.models, loaded.origin), text);
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("file:"));
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(SavedModels, AreToldFromMeasurements) {
  EXPECT_TRUE(is_saved(saved_text(models(), origin)));
  EXPECT_TRUE(is_saved("\r\n{\r\n \"checksum\": 1,\r\n \"format\": \"priormodel-models\""));
  EXPECT_FALSE(is_saved(R"({"models":{},"parameters":["p"],"measurements":{}})"));
  EXPECT_FALSE(is_saved(R"({"format":"priormodel-dump"})"));
  EXPECT_FALSE(is_saved(R"({"callpath":"priormodel-models","value":1})"));
}

} // namespace
} // namespace pm::test
