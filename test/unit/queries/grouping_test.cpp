#include "core/input_error.hpp"
#include "modeling_support.hpp"
#include "queries/labels.hpp"
#include "queries/notes.hpp"
#include "queries/prediction.hpp"

namespace pm::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Function times_n(double factor, double power = 1) {
  return [=](const Point& at) { return factor * std::pow(at[0], power); };
}

const Group& group_named(const std::vector<Group>& groups, const std::string& name) {
  for (const Group& group : groups)
    if (group.name == name)
      return group;
  throw std::out_of_range("no group " + name);
}

double value_of(const ExperimentModels& models, Grouping grouping, const std::string& name,
                const std::string& metric, const Point& at) {
  const std::vector<Group> groups = groups_of(models, grouping);
  const MetricModel model = pm::model_of(models, group_named(groups, name), metric).value();
  const double value = predict(models, model, at).value;
  EXPECT_NEAR(model.fitted.model(at), value, 1e-9 * value) << name;
  return value;
}

/// `sort` calls itself through `merge`, and `main` calls it from two places.
ExperimentModels recursive_program() {
  Simulation simulation({"n"}, grid({sizes}));
  double blocks = 1;
  for (const char* path : {"main", "main->io", "main->io->sort", "main->sort", "main->sort->merge",
                           "main->sort->merge->sort"}) {
    simulation.add(path, "blocks", times_n(blocks)).add(path, "visits", constant(2));
    blocks *= 10;
  }
  return simulation.models();
}

TEST(ByFunction, SumsOverCallPaths) {
  const ExperimentModels models = recursive_program();
  EXPECT_EQ(groups_of(models, {GroupBy::function}).size(), 4U);
  EXPECT_DOUBLE_EQ(value_of(models, {GroupBy::function}, "sort", "blocks", {1000}), 101100e3);
  EXPECT_DOUBLE_EQ(value_of(models, {GroupBy::function}, "sort", "visits", {1000}), 6);
}

TEST(ByFunction, CountsRecursionOnce) {
  const ExperimentModels models = recursive_program();
  const Grouping inclusive{GroupBy::function, true};
  EXPECT_DOUBLE_EQ(value_of(models, inclusive, "sort", "blocks", {1000}), 111100e3);
  EXPECT_DOUBLE_EQ(value_of(models, inclusive, "sort", "visits", {1000}), 6);
  const std::vector<Group> groups = groups_of(models, inclusive);
  const Forecast result = forecast(models, {1000}, groups);
  EXPECT_EQ(groups[result.ranking[0].group].name, "main");
  EXPECT_EQ(result.ranking[0].share_then, 1);
  EXPECT_NEAR(result.ranking[1].share_then, 111100.0 / 111111, 1e-12);
}

TEST(ByFunction, KeepsStaticFunctionsOfOneNameApart) {
  Experiment experiment = Simulation({"n"}, grid({sizes}))
                              .add("a->init", "blocks", times_n(1))
                              .add("b->init", "blocks", times_n(2))
                              .experiment();
  for (CallPath& path : experiment.call_paths)
    path.location = path.name.substr(0, 1) + ".c:3";
  const ExperimentModels models = model_experiment(experiment, {});
  EXPECT_DOUBLE_EQ(value_of(models, {GroupBy::function}, "init at b.c:3", "blocks", {7}), 14);
}

void describe_loop(CallPath& path, const std::string& id, const std::string& location,
                   const std::string& site, const Series& entries) {
  Counter& counter = path.counters.at("blocks:" + id);
  counter.location = location;
  counter.sites = {site};
  counter.loop.emplace().entries = entries;
}

/// f(n) { g(); for (n trips) { g(); for (n trips); } }, where g has a loop of 7 trips.
ExperimentModels nested_loops(Dice dice = Dice(1), double noise = 0) {
  const Function calls = [](const Point& at) { return at[0] + 1; };
  const Function in_g = [=](const Point& at) { return 7 * calls(at); };
  const Function in_f = [](const Point& at) { return 3 + at[0] + at[0] * at[0]; };
  const auto seconds = [&](const Function& blocks) {
    return dice.noisy([=](const Point& at) { return 1e-9 * blocks(at); }, noise);
  };
  Experiment experiment = Simulation({"n"}, grid({sizes}))
                              .add("f", "visits", constant(1))
                              .add("f", "blocks:f", constant(3))
                              .add("f", "blocks:f.L1", times_n(1))
                              .add("f", "blocks:f.L2", times_n(1, 2))
                              .add("f", "blocks", in_f)
                              .add("f", "time", seconds(in_f))
                              .add("f->g", "visits", calls)
                              .add("f->g", "blocks:g.L1", in_g)
                              .add("f->g", "blocks", in_g)
                              .add("f->g", "time", seconds(in_g))
                              .experiment();
  CallPath& f = experiment.call_paths[0];
  CallPath& g = experiment.call_paths[1];
  f.counters.at("blocks:f").sites = {""};
  describe_loop(f, "f.L1", "src/f.c:2", "", f.metrics.at("visits"));
  describe_loop(f, "f.L2", "src/f.c:4", "blocks:f.L1", f.metrics.at("blocks:f.L1"));
  describe_loop(g, "g.L1", "src/g.c:9", "", g.metrics.at("visits"));
  g.sites = {"", "blocks:f.L1"};
  ModelOptions options;
  options.for_predictions = true;
  return model_experiment(experiment, options);
}

TEST(ByLoop, SharesACallPathAmongItsLoops) {
  const ExperimentModels models = nested_loops();
  const Grouping by_loop{GroupBy::loop};
  EXPECT_NEAR(value_of(models, by_loop, "loop at src/f.c:4", "blocks", {1e4}), 1e8, 1e-3);
  EXPECT_NEAR(value_of(models, by_loop, "loop at src/f.c:4", "time", {1e4}), 0.1, 1e-3);
  EXPECT_NEAR(value_of(models, by_loop, "f, outside loops", "blocks", {1e4}), 3, 1e-9);
  const Group loop = group_named(groups_of(models, by_loop), "loop at src/f.c:4");
  EXPECT_EQ(loop.label, "loop in f");
  EXPECT_EQ(loop.place, "f.c:4");
  EXPECT_EQ(pm::model_of(models, loop, "blocks")->exactness, Exactness::exact);
}

TEST(ByLoop, InclusiveHoldsInnerLoopsAndTheCallsFromInside) {
  EXPECT_NEAR(value_of(nested_loops(), {GroupBy::loop, true}, "loop at src/f.c:2", "blocks", {1e4}),
              1e4 + 1e8 + 7e4, 1e-3);
}

TEST(ByLoop, RefusesAnInputWithoutLoops) {
  EXPECT_THAT([] { groups_of(recursive_program(), {GroupBy::loop}); },
              testing::ThrowsMessage<InputError>(HasSubstr("no models of loops")));
}

/// Formulas with negative terms, which fall below 0 under the measured range.
ExperimentModels random_program(Dice& dice, Method method) {
  Simulation simulation({"n"}, grid({sizes}));
  std::vector<std::string> paths{"main"};
  while (paths.size() < 8) {
    const std::string path = paths[static_cast<std::size_t>(dice.between(0, paths.size()))] + "->" +
                             "abc"[static_cast<int>(dice.between(0, 3))];
    if (std::find(paths.begin(), paths.end(), path) == paths.end())
      paths.push_back(path);
  }
  for (const std::string& path : paths) {
    const double power = std::floor(dice.between(1, 4));
    const double less = std::floor(dice.between(0, 90));
    const Function blocks = [=](const Point& at) {
      return std::pow(at[0], power - 1) * (at[0] - less);
    };
    simulation.add(path, "blocks", blocks).add(path, "time", dice.noisy(blocks, 0.02));
  }
  return simulation.models({method});
}

void expect_parts_within_the_whole(const ExperimentModels& models, Grouping grouping,
                                   const Point& at) {
  const std::vector<Group> groups = groups_of(models, grouping);
  const Forecast result = forecast(models, at, groups);
  const double slack = 1e-9 * result.total.value;
  double sum = 0;
  for (const Bottleneck& entry : result.ranking) {
    SCOPED_TRACE(groups[entry.group].name + " at " + std::to_string(at[0]));
    EXPECT_GE(entry.cost.low, 0);
    EXPECT_LE(entry.cost.low, entry.cost.value);
    EXPECT_LE(entry.cost.value, entry.cost.high);
    EXPECT_LE(entry.cost.high, result.total.high);
    for (const double share : {entry.share_now, entry.share_then})
      EXPECT_TRUE(share >= 0 && share <= 1) << share;
    // The row's own model gives the same, and has no cap at the whole to hide behind.
    const MetricModel model = pm::model_of(models, groups[entry.group], "time").value();
    EXPECT_NEAR(predict(models, model, at).value, entry.cost.value, slack);
    sum += entry.cost.value;
  }
  if (!grouping.inclusive) {
    EXPECT_NEAR(sum, result.total.value, slack);
  }
}

TEST(Forecast, NoPartIsNegativeOrAboveTheWholeAtAnyTarget) {
  Dice dice(7);
  int negative_formulas = 0;
  for (int round = 0; round < 6; ++round) {
    const ExperimentModels models =
        random_program(dice, round % 2 == 0 ? Method::prior : Method::classic);
    const ExperimentModels loops = nested_loops(Dice(round), 0.1);
    for (const double decades : {-3.0, 0.0, 1.0, 4.0, 29.0}) {
      const Point at{std::pow(10, decades + dice.between(0, 1))};
      for (const CallPathModels& path : models.call_paths)
        negative_formulas += path.find("time")->fitted.model(at) < 0 ? 1 : 0;
      for (const bool inclusive : {false, true}) {
        expect_parts_within_the_whole(models, {GroupBy::call_path, inclusive}, at);
        expect_parts_within_the_whole(models, {GroupBy::function, inclusive}, at);
        expect_parts_within_the_whole(loops, {GroupBy::loop, inclusive}, at);
      }
    }
  }
  EXPECT_GT(negative_formulas, 0);
}

TEST(Forecast, AMetricThatWasMeasuredBelowZeroStaysThere) {
  const auto models = Simulation({"n"}, grid({sizes})).add("f", "gain", times_n(-2)).models();
  EXPECT_NEAR(forecast(models, {1000}).total.value, -2000, 1);
}

TEST(Labels, KeepTheCallersThatTellRowsApart) {
  const std::string tail = "->exchange_interpolation_data->extend_package->sort";
  const std::string first = "main->setup_preconditioner->coarsen" + tail;
  const std::string second = "main->setup_preconditioner->interpolate" + tail;
  EXPECT_THAT(call_path_labels({first, second, "main->void ns::f<int>(int)"}),
              ElementsAre("...->coarsen->...->extend_package->sort",
                          "...->interpolate->...->extend_package->sort", "main->ns::f"));
  EXPECT_THAT(call_path_labels({"main->f(int)", "main->f(double)", "g->f(int)"}),
              ElementsAre("main->f(int)", "main->f(double)", "g->f"));
}

TEST(Labels, OfDifferentCallPathsDiffer) {
  Dice dice(3);
  std::set<std::string> names;
  while (names.size() < 400) {
    std::string name = "main";
    for (auto depth = static_cast<int>(dice.between(1, 10)); depth > 0; --depth)
      name += "->a_long_function_" + std::to_string(static_cast<int>(dice.between(0, 4)));
    names.insert(name);
  }
  const auto labels = call_path_labels(std::vector<std::string_view>(names.begin(), names.end()));
  EXPECT_EQ(std::set(labels.begin(), labels.end()).size(), names.size());
}

TEST(Labels, PlaceAnMpiCallInItsLoopIfItsLineIsUnknown) {
  Experiment experiment = nested_loops().experiment;
  CallPath& call = experiment.call_paths[1];
  call.mpi = MpiOperation::parse("MPI_Wait");
  call.sites = {"blocks:f.L2"};
  EXPECT_EQ(place_of(experiment, 1), "in f.c:4");
  call.location = "src/f.c:5";
  EXPECT_EQ(place_of(experiment, 1), "f.c:5");
}

TEST(Notes, AreAboutWhatCouldChangeTheAnswer) {
  ExperimentModels models = Simulation({"n"}, grid({sizes}))
                                .add("dear", "blocks", constant(1e9))
                                .add("growing", "blocks", times_n(1, 2))
                                .models();
  models.call_paths[1].diagnostics = {{"noise", "Repeat the runs."}, {"disturbed_runs", "Some."}};
  EXPECT_THAT(notable_notes(models, {}), IsEmpty());
  const std::vector<Note> notes = notable_notes(models, {{1e5}});
  ASSERT_EQ(notes.size(), 1U);
  EXPECT_EQ(notes[0].message, "Repeat the runs.");
  EXPECT_THAT(notes[0].call_paths, ElementsAre(1));
}

TEST(Notes, LeaveOutWhatTheModelExplainsAndANetworkThatIsNotUsed) {
  ExperimentModels models = Simulation({"p"}, grid({ranks})).add("f", "time", constant(1)).models();
  models.experiment.host.cores = 64;
  models.call_paths[0].diagnostics = {
      {"node_filling", ""}, {"waiting", ""}, {"network_assumed", ""}};
  EXPECT_THAT(notable_notes(models, {{64}}), IsEmpty());
  const std::vector<Note> notes = notable_notes(models, {{65}});
  ASSERT_EQ(notes.size(), 1U);
  EXPECT_EQ(notes[0].kind, "network_assumed");
}

} // namespace
} // namespace pm::test
