#include "io/support.hpp"

namespace pm::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string header = "PARAMETER n\nPOINTS 10\nMETRIC time\n";

TEST(IndentedTimers, BecomeATreeWhoseTimesAddUpToTheOutermost) {
  const Experiment experiment = parse(fixture("timers.txt"));
  EXPECT_THAT(call_path_names(experiment),
              ElementsAre("main()", "main()->loop", "main()->loop->compute",
                          "main()->loop->compute->wait", "main()->loop->exchange",
                          "main()->loop->exchange->wait", "main()->setup"));
  EXPECT_THAT(values(experiment, "main()", "time"), ElementsAre(0.5, 0.5, 1));
  EXPECT_THAT(values(experiment, "main()->loop->compute", "time"), ElementsAre(5, 6, 12));
  std::vector<double> totals(3);
  for (const CallPath& path : experiment.call_paths)
    for (std::size_t i = 0; i < totals.size(); ++i)
      totals[i] += path.metrics.at("time")[i].value;
  EXPECT_THAT(totals, ElementsAre(10, 11, 20));
  EXPECT_THAT(experiment.warnings, ElementsAre(HasSubstr("made exclusive")));
}

TEST(IndentedTimers, MayBeIndentedByTabsOrBeforeTheKeyword) {
  for (const char* inner : {"REGION \tb", "  REGION b", "REGION     b # note"})
    EXPECT_THAT(values(parse(header + "REGION a\nDATA 5\n" + inner + "\nDATA 3\n"), "a", "time"),
                ElementsAre(2))
        << inner;
}

TEST(IndentedTimers, CountsAreNotSubtracted) {
  const Experiment experiment =
      parse(header + "REGION a\nDATA 5\nREGION   b\nDATA 3\n"
                     "METRIC visits\nREGION a\nDATA 9\nREGION   b\nDATA 4\n");
  EXPECT_THAT(values(experiment, "a", "visits"), ElementsAre(9));
  EXPECT_THAT(values(experiment, "a->b", "visits"), ElementsAre(4));
}

TEST(IndentedTimers, AWaitForAnotherRanksWorkIsNotCountedTwice) {
  const Experiment experiment =
      parse(header + "REGION all\nDATA 11\nREGION   step\nDATA 10\n"
                     "REGION     wait\nDATA 8\nREGION     work\nDATA 9\n");
  EXPECT_THAT(values(experiment, "all->step", "time"), ElementsAre(1));
  EXPECT_THAT(values(experiment, "all->step->work", "time"), ElementsAre(9));
  EXPECT_EQ(call_path(experiment, "all->step->wait").find("time"), nullptr);
  EXPECT_THAT(values(experiment, "all->step->wait", "max_time"), ElementsAre(8));
  EXPECT_THAT(experiment.warnings.back(), HasSubstr("no room for the time of 'wait'"));
}

TEST(IndentedTimers, IndentationThatTheTimesContradictMeansNothing) {
  for (const char* inner : {"REGION   b\nDATA 7\n", "REGION  b\nDATA 3\n"}) {
    const Experiment experiment = parse(header + "REGION a\nDATA 5\n" + inner);
    EXPECT_THAT(call_path_names(experiment), ElementsAre("a", "b"));
    EXPECT_THAT(values(experiment, "a", "time"), ElementsAre(5));
    EXPECT_THAT(experiment.warnings, IsEmpty());
  }
  EXPECT_THAT(values(parse(header + "REGION a\nDATA 5\nREGION   a->b\nDATA 3\n"), "a", "time"),
              ElementsAre(5));
}

TEST(ExtraP3, GivesTheStatisticThatIsAskedFor) {
  for (const char* name : {"solver.extra-p-3", "solver_sparse_big_endian.extra-p-3"}) {
    const Experiment experiment = read_experiment(fixture_path(name));
    EXPECT_THAT(experiment.points, ElementsAre(Point{2}, Point{4}));
    EXPECT_THAT(values(experiment, "main->solve", "time"), ElementsAre(8, 4));
    EXPECT_EQ(call_path(experiment, "main->solve").location, "solver.c:12");
  }
  for (const auto& [statistic, value] : {std::pair(StoredStatistic::median, 7.75),
                                         {StoredStatistic::minimum, 7.5},
                                         {StoredStatistic::maximum, 9}}) {
    ReadOptions options;
    options.statistic = statistic;
    EXPECT_EQ(values(parse(fixture("solver.extra-p-3"), options), "main->solve", "time")[0], value);
  }
}

TEST(ExtraP3, DamageIsNamed) {
  const std::string whole = fixture("solver.extra-p-3");
  EXPECT_THAT(error_of(whole.substr(0, whole.size() - 3)), HasSubstr("truncated"));
  EXPECT_THAT(error_of(replace_all(whole, "Callpath", "Callpatx")),
              HasSubstr("'Callpatx' is no kind of object"));
}

} // namespace
} // namespace pm::test
