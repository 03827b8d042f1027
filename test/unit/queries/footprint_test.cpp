#include "modeling_support.hpp"
#include "queries/prediction.hpp"

namespace pm::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

constexpr double nanosecond = 1e-9;
constexpr double mebibyte = 1 << 20;

double cells(const Point& at) {
  return at[0] * at[0];
}
double sweeps(const Point& at) {
  return cells(at) * at[1];
}

/// Two loops, each over n^2 doubles for some steps. At n = 500 they hold 2 MB, far below the cache.
Experiment two_loops(std::vector<Point> points, const Function& cost = constant(nanosecond)) {
  Dice dice(1);
  const Function time = [&](const Point& at) { return 2 * sweeps(at) * cost(at); };
  Experiment experiment =
      Simulation({"n", "steps"}, std::move(points))
          .add("main", "visits", constant(1))
          .add("main", "heap_bytes", [](const Point& at) { return 8 * cells(at); })
          .add("main", "peak_rss",
               dice.noisy([](const Point& at) { return 2e6 + 6 * cells(at); }, 0.01))
          .add("main", "blocks:first", sweeps)
          .add("main", "blocks:second", sweeps)
          .add("main", "time", dice.noisy(time, 0.03))
          .experiment();
  for (auto& [metric, counter] : experiment.call_paths[0].counters) {
    counter.location = metric.substr(7) + ".c:1";
    counter.loop.emplace();
    for (const Sample& sample : experiment.call_paths[0].metrics.at("visits"))
      counter.loop->entries.push_back(sample);
  }
  experiment.host = {{{1, 32768, 1}, {2, 32 * mebibyte, 2}}, 1024 * mebibyte, 2};
  return experiment;
}

const std::vector<Point> small_runs = grid({sizes, {10, 20, 30}});
const Point target{4000, 100};

ExperimentModels models_of(Experiment experiment) {
  ModelOptions options;
  options.for_predictions = true;
  return model_experiment(std::move(experiment), options);
}

Probe::Stretch stretch(double first, double second) {
  return {(3 * first + 5 * second) * nanosecond,
          {{"blocks:first", first}, {"blocks:second", second}}};
}

/// At the target the first loop costs 3 ns a block, and the second 5.
Probe probe_of(const std::vector<std::pair<double, double>>& slices) {
  Probe probe{{{"n", target[0]}, {"steps", target[1]}}, {}};
  Probe::Path& path = probe.paths["main"];
  std::pair<double, double> all;
  for (const auto& [first, second] : slices) {
    path.slices.push_back(stretch(first, second));
    all = {all.first + first, all.second + second};
  }
  path.whole = stretch(all.first, all.second);
  path.whole.counts["visits"] = 1;
  return probe;
}

TEST(Footprint, WidensIntervalsUpwardsOnlyBeyondTheRuns) {
  const ExperimentModels models = models_of(two_loops(small_runs));
  const Forecast longer = forecast(models, {500, 1e6});
  EXPECT_LT(longer.total.high / longer.total.low, 1.15);
  EXPECT_FALSE(longer.probe);

  const Forecast larger = forecast(models, target);
  EXPECT_NEAR(larger.total.value / (2 * sweeps(target) * nanosecond), 1, 0.05);
  EXPECT_GT(larger.total.high / larger.total.value, 1.5);
  EXPECT_GT(larger.total.high / larger.total.value, larger.total.value / larger.total.low);
  ASSERT_TRUE(larger.probe && larger.probe->cache);
  EXPECT_EQ(larger.probe->cache->level, 2U);
  EXPECT_EQ(larger.probe->probe.at("n"), 4000);
}

/// The first loop makes passes of n trips, and each loop's accesses are all known.
Experiment with_accesses(Accesses accesses) {
  Experiment experiment = two_loops(small_runs);
  CallPath& path = experiment.call_paths[0];
  Counter& first = path.counters.at("blocks:first");
  first.sites = {"blocks:rows"};
  path.counters.at("blocks:second").sites = {""};
  path.counters["blocks:rows"].sites = {""};
  for (Sample& entries : first.loop->entries) {
    entries.value = experiment.points[entries.point][0] * experiment.points[entries.point][1];
    path.metrics["blocks:rows"].push_back(entries);
  }
  first.loop->accesses = accesses;
  first.loop->accesses.is_whole = true;
  return experiment;
}

double added_nanoseconds_a_trip(const Experiment& experiment, const Point& at) {
  const double plain = model_of(models_of(with_accesses({})), "main").fitted.model(at);
  return (model_of(models_of(experiment), "main").fitted.model(at) - plain) / sweeps(at) /
         nanosecond;
}

TEST(Footprint, AColumnWalkWaitsOnceAPassHasManyPages) {
  const Experiment columns = with_accesses({1, 1});
  EXPECT_EQ(added_nanoseconds_a_trip(columns, {300, 100}), 0);
  EXPECT_NEAR(added_nanoseconds_a_trip(columns, {1000, 100}), 0.4, 0.1);
  EXPECT_NEAR(added_nanoseconds_a_trip(columns, {8000, 100}), 8, 0.2);
  // With huge pages it may not wait at all.
  EXPECT_LT(forecast(models_of(columns), target).total.low, 2 * sweeps(target) * nanosecond);
}

TEST(Footprint, AColumnWalkInTilesKeepsItsRoom) {
  const auto room_above = [](bool is_tiled) {
    Experiment experiment = with_accesses({1, 1});
    CallPath& path = experiment.call_paths[0];
    for (Series* entries :
         {&path.counters.at("blocks:first").loop->entries, &path.metrics.at("blocks:rows")})
      for (Sample& sample : *entries)
        sample.value = is_tiled ? sweeps(experiment.points[sample.point]) / 20 : sample.value;
    const Interval time = forecast(models_of(experiment), target).total;
    return time.high / time.value;
  };
  EXPECT_LT(room_above(false), 2.2);
  EXPECT_GT(room_above(true), 3);
}

TEST(Footprint, OnlyASweepBeyondTheCachesIsBoundByBandwidth) {
  EXPECT_EQ(added_nanoseconds_a_trip(with_accesses({0, 0, {40, 0, 0}}), target), 0);
  Experiment swept = with_accesses({});
  swept.call_paths[0].counters.at("blocks:second").loop->accesses = {0, 0, {40, 0, 0}, true};
  EXPECT_EQ(added_nanoseconds_a_trip(swept, {500, 100}), 0);
  // 40 bytes at 12.5 GB/s take 3.2 ns, in place of 1.
  EXPECT_NEAR(added_nanoseconds_a_trip(swept, {8000, 100}), 2.2, 0.2);
}

TEST(Footprint, ResidentMemoryKeepsUpWithAHeapThatHardlyShowed) {
  Experiment experiment = two_loops(small_runs);
  for (Sample& sample : experiment.call_paths[0].metrics.at("peak_rss"))
    sample.value = 1e7 * experiment.points[sample.point][1];
  const Point at{40000, 30};
  const FittedModel resident = model_of(models_of(experiment), "main", "peak_rss").fitted;
  EXPECT_NEAR(resident.model(at) / (3e8 + 8 * cells(at)), 1, 0.01);
}

TEST(Footprint, AHaloNeedNotBeResident) {
  Experiment experiment = two_loops(small_runs);
  for (Sample& sample : experiment.call_paths[0].metrics.at("heap_bytes"))
    sample.value = 8 * std::pow(experiment.points[sample.point][0] + 100, 2);
  const FittedModel resident = model_of(models_of(experiment), "main", "peak_rss").fitted;
  EXPECT_NEAR(resident.model(target) / (2e6 + 6 * cells(target)), 1, 0.1);
}

TEST(Footprint, UnknownCachesEndWithARanksShareAndGetNoProbe) {
  const auto rise = [](double node_ranks) {
    Experiment experiment = two_loops(grid({{1000, 1500, 2000, 2500, 3000}, {10, 20, 30}}));
    experiment.host = {};
    experiment.node_ranks = {{0, false, node_ranks}};
    const Forecast far = forecast(models_of(experiment), {9000, 30});
    EXPECT_FALSE(far.probe);
    return far.total.high / far.total.value;
  };
  // From 69 to 618 MiB: one rank may still lose a large cache, and one of 64 has long lost its
  // share.
  EXPECT_GT(rise(1), 1.5);
  EXPECT_LT(rise(64), 1.25);
}

TEST(Footprint, OnlyCheapBlocksMayBecomeMuchCheaper) {
  const auto room_below = [](double cost) {
    const Interval time = forecast(models_of(two_loops(small_runs, constant(cost))), target).total;
    return time.value / time.low;
  };
  EXPECT_GT(room_below(0.1 * nanosecond), 1.6);
  EXPECT_LT(room_below(5 * nanosecond), 1.15);
}

TEST(Footprint, FiveRunsThatAgreeAreNotTakenForNoisy) {
  const ExperimentModels models = models_of(two_loops(grid({{400, 800, 1200, 1600, 2000}, {10}})));
  const Interval time = forecast(models, {2000}).total;
  EXPECT_LT(time.high / time.low, 1.25);
}

TEST(Footprint, StridedLoopsGetMoreRoom) {
  Experiment strided = two_loops(small_runs);
  strided.call_paths[0].counters.at("blocks:first").loop->accesses.strided = 2;
  EXPECT_GT(forecast(models_of(strided), target).total.high,
            1.5 * forecast(models_of(two_loops(small_runs)), target).total.high);
}

TEST(Footprint, OneShortRunAtTheTargetsSizeIsBelieved) {
  for (const double slowdown : {1.3, 2.0, 4.0}) {
    std::vector<Point> points = small_runs;
    points.push_back({4000, 2});
    const Function cost = [&](const Point& at) {
      return at[0] > 500 ? slowdown * nanosecond : nanosecond;
    };
    const ExperimentModels models = models_of(two_loops(points, cost));
    const Interval time = forecast(models, target).total;
    EXPECT_NEAR(time.value / (2 * sweeps(target) * cost(target)), 1, 0.06) << slowdown;
    EXPECT_LT(time.high / time.low, 1.5) << slowdown;
    EXPECT_NEAR(forecast(models, {300, 50}).total.value / (2 * sweeps({300, 50}) * nanosecond), 1,
                0.06);
    EXPECT_THAT(diagnostics_of(models, "main"), ElementsAre("regimes"));
  }
}

TEST(Memory, SaysWhetherTheTargetFits) {
  const ExperimentModels models = models_of(two_loops(small_runs));
  const MemoryForecast fits = *forecast(models, target).memory;
  EXPECT_EQ(fits.heap->value, 8 * cells(target));
  EXPECT_EQ(fits.heap->high, fits.heap->low);
  EXPECT_NEAR(fits.resident->value / (2e6 + 6 * cells(target)), 1, 0.05);
  EXPECT_EQ(fits.fit, MemoryForecast::Fit::yes);
  EXPECT_EQ(fits.fastest, 0U);
  EXPECT_EQ(forecast(models, {20000, 1}).memory->fit, MemoryForecast::Fit::no);
}

TEST(Probes, GiveEachLoopItsCostAndLeaveSmallSizesAlone) {
  Experiment experiment = two_loops(small_runs);
  std::vector<std::pair<double, double>> slices(16, {4e6, 0});
  std::fill(slices.begin() + 12, slices.end(), std::pair(0, 4e6));
  experiment.probes.push_back(probe_of(slices));
  const ExperimentModels models = models_of(experiment);
  const Forecast probed = forecast(models, target);
  EXPECT_NEAR(probed.total.value / (8 * sweeps(target) * nanosecond), 1, 0.03);
  EXPECT_LT(probed.total.high / probed.total.low, 1.5);
  EXPECT_FALSE(probed.probe);
  EXPECT_THAT(path_of(models, "main").probings.at(0).unreached, testing::IsEmpty());
  EXPECT_NEAR(forecast(models, {4000, 1000}).total.value / probed.total.value, 10, 0.1);
  EXPECT_EQ(models.cost(0, {300, 20}), models_of(two_loops(small_runs)).cost(0, {300, 20}));
  EXPECT_THAT(dear_loops(models, target),
              ElementsAre(FieldsAre("blocks:first", 1), FieldsAre("blocks:second", 1)));
}

TEST(Probes, DoNotSettleForALoopThatTheSetUpRunsToo) {
  Simulation runs({"n", "steps"}, small_runs);
  runs.add("main", "visits", constant(1));
  for (const auto& [path, calls] : std::map<std::string, Function>{
           {"main->set_up", constant(2)}, {"main->step", [](const Point& at) { return at[1]; }}}) {
    const Function blocks = [calls = calls](const Point& at) { return calls(at) * cells(at); };
    runs.add(path, "visits", calls)
        .add(path, "blocks:force", blocks)
        .add(path, "time", [=](const Point& at) { return blocks(at) * nanosecond; });
  }
  Experiment experiment = runs.experiment();
  for (CallPath& path : experiment.call_paths)
    for (auto& [metric, counter] : path.counters)
      counter.loop.emplace().entries = path.metrics.at("visits");
  EXPECT_THAT(dear_loops(models_of(experiment), target), ElementsAre(FieldsAre("blocks:force", 3)));
}

TEST(Probes, NameTheLoopsThatTheyDidNotReach) {
  Experiment experiment = two_loops(small_runs);
  experiment.probes.push_back(probe_of(std::vector<std::pair<double, double>>(16, {4e6, 0})));
  const ExperimentModels models = models_of(experiment);
  const Interval time = forecast(models, target).total;
  EXPECT_GT(time.high / time.low, 1.8);
  EXPECT_THAT(path_of(models, "main").probings.at(0).unreached, ElementsAre("second.c:1"));
}

std::vector<std::pair<double, double>> in_turns(double blocks) {
  std::vector<std::pair<double, double>> slices;
  for (int turn = 0; turn < 8; ++turn)
    slices.insert(slices.end(), {{blocks, 0}, {0, blocks}});
  return slices;
}

TEST(Probes, ChargeTheFirstTouchesOfPagesOnlyUntilAllAreResident) {
  const auto predicted = [](double touched_bytes, double resident) {
    Experiment experiment = two_loops(small_runs);
    Probe probe = probe_of(in_turns(8e6));
    Probe::Stretch& whole = probe.paths["main"].whole;
    whole.counts.insert({{"touched_bytes", touched_bytes},
                         {"touch_time", 0.75 * whole.seconds},
                         {"peak_rss", resident}});
    experiment.probes.push_back(probe);
    return forecast(models_of(experiment), target).total.value / (sweeps(target) * nanosecond);
  };
  // The probe has done 4 % of the work, at 8 ns of which 6 were the kernel's.
  const double all = 2e6 + 6 * cells(target);
  EXPECT_NEAR(predicted(all, 1.1 * all), 0.04 * 8 + 0.96 * 2, 0.05);
  EXPECT_NEAR(predicted(0.03 * all, 0.03 * all), 8, 0.1);
}

TEST(Probes, ShorterThanTheKernelsTickDoubtTheirFirstTouchesOnlyByTheirShare) {
  Experiment experiment = two_loops(small_runs);
  Probe probe = probe_of(in_turns(600));
  Probe::Stretch& whole = probe.paths["main"].whole;
  const double all = 2e6 + 6 * cells(target);
  whole.counts.insert(
      {{"touched_bytes", all}, {"touch_time", 0.75 * whole.seconds}, {"peak_rss", 1.1 * all}});
  experiment.probes.push_back(probe);
  const Interval time = forecast(models_of(experiment), target).total;
  EXPECT_LT(time.high / time.value, 11);
}

TEST(Probes, ThatEndWhileTheCachesAreColdLeaveRoomBelow) {
  const auto room_below = [](double blocks) {
    Experiment experiment = two_loops(small_runs);
    experiment.probes.push_back(probe_of(in_turns(blocks)));
    const Interval time = forecast(models_of(experiment), target).total;
    return time.value / time.low;
  };
  EXPECT_LT(room_below(4e6), 1.25);
  EXPECT_GT(room_below(4e4), 1.6);
}

TEST(Probes, NarrowWhatTheRunsSayAndOverruleItWhereTheyDisagree) {
  const auto predicted = [](double slowdown, double blocks) {
    Experiment experiment = two_loops(small_runs, constant(4 * nanosecond / slowdown));
    if (blocks > 0)
      experiment.probes.push_back(probe_of(in_turns(blocks)));
    return forecast(models_of(experiment), target).total;
  };
  const Interval by_runs = predicted(1, 0);
  const Interval brief = predicted(1, 4e4);
  EXPECT_LT(brief.high / brief.low, by_runs.high / by_runs.low);
  for (const double slowdown : {0.3, 3.0, 10.0})
    EXPECT_NEAR(predicted(slowdown, 4e6).value / (8 * sweeps(target) * nanosecond), 1, 0.03)
        << slowdown;
}

TEST(Probes, AllowForTheOtherPassesOfATriangle) {
  const auto predicted = [](bool is_triangular, double trips_a_pass) {
    Accesses columns{1, 1};
    columns.is_triangular = is_triangular;
    Experiment experiment = with_accesses(columns);
    CallPath& path = experiment.call_paths[0];
    path.counters.at("blocks:rows").loop.emplace().entries = path.metrics.at("visits");
    Probe probe = probe_of(in_turns(4e6));
    Probe::Path& probed = probe.paths["main"];
    for (Probe::Stretch& slice : probed.slices)
      slice.counts["blocks:rows"] = slice.count("blocks:first") / trips_a_pass;
    probed.whole.counts["blocks:rows"] = probed.whole.count("blocks:first") / trips_a_pass;
    experiment.probes.push_back(probe);
    return forecast(models_of(experiment), target).total;
  };
  const double mean_pass = target[0];
  const Interval typical = predicted(true, mean_pass);
  EXPECT_NEAR(typical.value / (8 * sweeps(target) * nanosecond), 1, 0.1);
  const Interval after_short_passes = predicted(true, mean_pass / 4);
  EXPECT_GT(after_short_passes.value, 1.5 * typical.value);
  EXPECT_GT(after_short_passes.high / after_short_passes.low, typical.high / typical.low);
  EXPECT_NEAR(predicted(false, mean_pass / 4).value / predicted(false, mean_pass).value, 1, 0.01);
}

TEST(Probes, LendACostOnlyToLoopsThatMoveThroughMemoryAlike) {
  const auto second_cost = [](const Accesses& accesses) {
    Experiment experiment = two_loops(small_runs);
    experiment.call_paths[0].counters.at("blocks:second").loop->accesses = accesses;
    experiment.probes.push_back(probe_of(std::vector<std::pair<double, double>>(16, {4e6, 0})));
    return forecast(models_of(experiment), target).total.value / (sweeps(target) * nanosecond) - 3;
  };
  EXPECT_NEAR(second_cost({}), 3, 0.2);
  EXPECT_NEAR(second_cost({0, 0, {8, 0, 0}}), 1, 0.2);
}

TEST(Probes, OfAnotherConfigurationAreLeftOutWithAWarning) {
  Experiment experiment = two_loops(grid({sizes, {10}}));
  experiment.probes.push_back(probe_of({{4e6, 4e6}}));
  const ExperimentModels models = models_of(experiment);
  EXPECT_THAT(models.experiment.warnings, Contains(HasSubstr("left out the probe at n=4000")));
  EXPECT_THAT(models.probed_points, testing::IsEmpty());
}

} // namespace
} // namespace pm::test
