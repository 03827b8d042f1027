// Counts of simulated programs whose loops the compiler has described.

#include "core/input_error.hpp"
#include "modeling_support.hpp"

namespace pm::test {
namespace {

using std::floor;
using std::pow;

class Program {
public:
  explicit Program(const Column& values, const std::string& parameter = "n")
      : points_(grid({values})), simulation_({parameter}, points_) {
    simulation_.add("main", "visits", constant(1));
  }

  /// The loop `id` of a call path stands on that line of a.c, inside the loop `parent`.
  Program& loop(const std::string& path, const std::string& id, const std::string& parent,
                const Function& entries, const Function& trips, Loop known = {1, Trips::fixed},
                const std::vector<Function>& leaves = {}) {
    simulation_.add(path, "blocks:" + id, trips);
    known.entries = series_of(entries);
    for (const Function& leaf : leaves)
      known.leaves.push_back(series_of(leaf));
    counters_[{path, "blocks:" + id}] = {"src/a.c:" + id, {site(parent)}, known};
    return *this;
  }

  Program& call(const std::string& path, const std::vector<std::string>& loops,
                const Function& visits) {
    simulation_.add(path, "visits", visits);
    for (const std::string& id : loops)
      sites_[path].push_back(site(id));
    return *this;
  }

  Simulation& simulation() { return simulation_; }

  [[nodiscard]] ExperimentModels models(std::vector<Assumption> assumptions = {},
                                        std::vector<Derived> derived = {}) {
    Experiment experiment = simulation_.experiment();
    experiment.derived = std::move(derived);
    for (CallPath& path : experiment.call_paths) {
      path.sites = sites_[path.name];
      for (const auto& [key, counter] : counters_)
        if (key.first == path.name)
          path.counters[key.second] = counter;
    }
    ModelOptions options;
    options.assumptions = std::move(assumptions);
    return model_experiment(experiment, options);
  }

private:
  static std::string site(const std::string& id) { return id.empty() ? id : "blocks:" + id; }

  [[nodiscard]] Series series_of(const Function& function) const {
    Series series;
    for (std::uint32_t i = 0; i < points_.size(); ++i)
      series.push_back({i, false, function(points_[i])});
    return series;
  }

  std::vector<Point> points_;
  Simulation simulation_;
  std::map<std::pair<std::string, std::string>, Counter> counters_;
  std::map<std::string, std::vector<std::string>> sites_;
};

std::string formula(const ExperimentModels& models, const std::string& path,
                    const std::string& metric) {
  const Expression model = model_of(models, path, metric).fitted.model;
  std::vector<Expression> iterations;
  model.collect(Expression::Kind::iterations, iterations);
  ExpressionWriter write = writer(models);
  write.name_iterations(iterations);
  return write(model);
}

double cells(const Point& at) {
  return pow(floor(5 * at[0] / 8), 3);
}

double iterations(const Point& at) {
  return std::min(200.0, std::round(3.47 * at[0] - 7 + 6 / at[0]));
}

/// A solver whose loop at line 4 ends on data, or after 200 trips, and relaxes n^2 points a trip.
Program solver(const Column& values, const Function& trips = iterations) {
  Program program(values);
  const Function points = [=](const Point& at) { return trips(at) * at[0] * at[0]; };
  program.loop("main", "4", "", constant(1), trips, {1, Trips::data, "max(0,x0)"}, {constant(200)})
      .call("main->relax", {"4"}, trips)
      .loop("main->relax", "9", "", trips, points);
  program.simulation().add("main->relax", "time",
                           [=](const Point& at) { return 1e-9 * points(at); });
  return program;
}

const Column tens{10, 20, 30, 40, 50};

TEST(Nest, AnInnerLoopFollowsTheTripsOfTheOuter) {
  const auto models = Program({4, 6, 8, 10, 12})
                          .loop("main", "1", "", constant(1), cells)
                          .loop("main", "2", "1", cells,
                                [](const Point& at) { return cells(at) * (cells(at) - 1) / 2; })
                          .models();
  EXPECT_EQ(formula(models, "main", "blocks:1"), "floor(5*n/8)^3");
  EXPECT_EQ(formula(models, "main", "blocks:2"), "(floor(5*n/8)^3 - 1)*floor(5*n/8)^3/2");
}

TEST(Nest, TheCompilersFormHoldsWhereTheRunsShowNoRounding) {
  const auto models =
      Program(sizes)
          .loop("main", "1", "", constant(1), [](const Point& at) { return at[0] / 4; },
                {1, Trips::fixed, "max(0,floor((x0+3)/4))"},
                {[](const Point& at) { return at[0]; }})
          .loop("main", "2", "", constant(1), [](const Point& at) { return at[0]; },
                {1, Trips::fixed, "min(x0,600)"}, {[](const Point& at) { return at[0]; }})
          .models();
  EXPECT_EQ(formula(models, "main", "blocks:1"), "ceil(n/4)");
  EXPECT_EQ(formula(models, "main", "blocks:2"), "min(n, 600)");
  EXPECT_TRUE(is_exact(*model_of(models, "main", "blocks:2").exactness));
}

TEST(Nest, AFormThatTheCountsContradictIsNotUsed) {
  const auto models =
      Program(sizes)
          .loop("main", "1", "", constant(1), [](const Point& at) { return at[0]; },
                {1, Trips::fixed, "floor(x0/2)"}, {[](const Point& at) { return at[0]; }})
          .models();
  EXPECT_EQ(formula(models, "main", "blocks:1"), "n");
}

TEST(Nest, ALoopThatEndsOnDataIsAFactorOfAllInsideIt) {
  const auto models = solver(tens).models();
  const MetricModel relax = model_of(models, "main->relax", "blocks:9");
  EXPECT_EQ(formula(models, "main->relax", "blocks:9"), "iterations*n^2");
  EXPECT_EQ(relax.exactness, Exactness::conditional);
  EXPECT_NEAR(relax.fitted.model({55}) / 55 / 55, iterations({55}), 2);
  const Interval far = relax.fitted.predict({1000});
  EXPECT_EQ(far.value, 200e6);
  EXPECT_EQ(far.high, 200e6);
}

TEST(Nest, RunsAtTheLimitDoNotBendTheIterations) {
  const auto models = solver({20, 30, 40, 50, 80, 160}).models();
  EXPECT_NEAR(model_of(models, "main", "blocks:4").fitted.model({58}), iterations({58}), 2);
}

TEST(Nest, IterationsThatNeverChangedAreStillNotExact) {
  const auto models = solver(tens, constant(50)).models();
  EXPECT_EQ(formula(models, "main->relax", "blocks:9"), "iterations*n^2");
  EXPECT_FALSE(is_exact(*model_of(models, "main->relax", "visits").exactness));
}

TEST(Nest, AnAssumptionReachesCalleesAndTimes) {
  const auto models = solver(tens).models({{"a.c:4", "20*n"}});
  EXPECT_EQ(model_of(models, "main->relax", "blocks:9").fitted.model({100}), 2000 * 100 * 100);
  EXPECT_NEAR(model_of(models, "main->relax").fitted.model({100}), 0.02, 1e-6);
  for (const Assumption& wrong :
       {Assumption{"a.c:5", "2"}, {"c:4", "2"}, {"a.c:4", "m"}, {"a.c:4", "-1"}})
    EXPECT_THROW((void)solver(tens).models({wrong}), InputError) << wrong.place << wrong.trips;
}

TEST(Nest, CallsFromSeveralPlacesAddUp) {
  const auto models = solver(tens, constant(50))
                          .call("main->dot", {"", "4", "4"}, constant(101))
                          .models({{"4", "7"}});
  EXPECT_EQ(formula(models, "main->dot", "visits"), "2*iterations + 1");
  EXPECT_EQ(model_of(models, "main->dot", "visits").fitted.model({10}), 15);
}

TEST(Nest, ListsOfUnevenLengthHoldAKnownTotal) {
  const auto models = Program({6, 8, 10, 12, 14})
                          .loop("main", "1", "", constant(1), cells)
                          .loop("main", "2", "1", cells,
                                [](const Point& at) { return 4 * pow(at[0], 3); }, {1, Trips::data})
                          .models();
  EXPECT_NEAR(model_of(models, "main", "blocks:2").fitted.model({43}), 4 * pow(43, 3), 1e-6);
}

TEST(Decomposition, DerivedValuesKeepTheirNamesAndAreEvaluatedAtTheTarget) {
  const auto side = [](double p, int axis) {
    return std::ceil(100 / grid_axis(p, 2, axis).constant());
  };
  const auto models = Program({2, 6, 9, 12, 21, 35}, "p")
                          .loop("main", "1", "", constant(1),
                                [&](const Point& at) { return side(at[0], 1) * side(at[0], 2); })
                          .loop("main", "2", "", constant(1),
                                [&](const Point& at) { return 3 * (side(at[0], 1) + at[0]); })
                          .models({}, {{"V", "ceil(100/px) + p"},
                                       {"py", "p/px"},
                                       {"px", "grid(p, 2, 1)"},
                                       {"odd", "sin(p)"}});
  EXPECT_EQ(formula(models, "main", "blocks:1"), "ceil(100/px)*ceil(100/py)");
  EXPECT_EQ(model_of(models, "main", "blocks:1").fitted.model({32768}), 1);
  EXPECT_EQ(formula(models, "main", "blocks:2"), "3*V");
}

TEST(Nest, PartnersStopGrowingWhereMessagesDo) {
  Program program(ranks, "p");
  const Function messages = [](const Point& at) { return 2 * std::min(3.0, std::log2(at[0])); };
  program.call("main->MPI_Sendrecv", {""}, messages)
      .simulation()
      .add("main->MPI_Sendrecv", "messages", messages)
      .add("main->MPI_Sendrecv", "partners", [](const Point& at) { return std::log2(at[0]); });
  const Interval far =
      model_of(program.models(), "main->MPI_Sendrecv", "partners").fitted.predict({32768});
  EXPECT_EQ(far.value, 6);
  EXPECT_EQ(far.high, 6);
}

TEST(Nest, TheLengthOfATextIsNeverExact) {
  Experiment experiment = Simulation({"n"}, grid({sizes}))
                              .add("f", "blocks:text.copy1", constant(60))
                              .add("f", "blocks:array.copy1", constant(60))
                              .experiment();
  experiment.call_paths[0].counters.at("blocks:text.copy1").location = "bits/char_traits.h:431";
  const ExperimentModels models = model_experiment(experiment);
  EXPECT_EQ(model_of(models, "f", "blocks:array.copy1").exactness, Exactness::exact);
  const MetricModel text = model_of(models, "f", "blocks:text.copy1");
  EXPECT_EQ(text.exactness, Exactness::unchecked);
  EXPECT_GT(text.fitted.predict({5000}).high, 62);
}

TEST(Nest, ABranchThatStartsLateTakesNoGrowthFromItsStart) {
  const Function late = [](const Point& at) { return at[0] < 400 ? 0 : at[0] < 500 ? 7 : 9000; };
  const auto models = Simulation({"n"}, grid({sizes})).add("f", "blocks:f.if", late).models();
  EXPECT_LT(model_of(models, "f", "blocks:f.if").fitted.model({1500}), 9000 * std::pow(3, 6));
}

} // namespace
} // namespace pm::test
