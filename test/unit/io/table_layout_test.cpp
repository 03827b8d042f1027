#include "io/support.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace pm::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

/// Rows are separated by spaces, to keep the tables short.
Experiment table(const std::string& header, const std::string& rows,
                 const ReadOptions& options = {}) {
  return parse(header + "\n" + replace_all(rows, " ", "\n"), options);
}

/// `parameters: cost`, with the parameters that vary.
std::string reading(const Experiment& experiment) {
  std::vector<std::string> varying;
  for (std::size_t i = 0; i < experiment.parameters.size(); ++i)
    if (std::any_of(experiment.points.begin(), experiment.points.end(),
                    [&](const Point& point) { return point[i] != experiment.points[0][i]; }))
      varying.push_back(experiment.parameters[i]);
  return fmt::format("{}: {}", fmt::join(varying, ","), experiment.cost_metric);
}

struct Case {
  const char* header;
  const char* rows;
  const char* reading;
};

void expect_readings(std::initializer_list<Case> cases) {
  for (const Case& each : cases)
    EXPECT_EQ(reading(table(each.header, each.rows)), each.reading) << each.header;
}

TEST(TableLayout, ResultsAreNoParameters) {
  expect_readings({
      {"ranks,gain,time", "1,12.5,8 2,24.39,4.1 4,46.51,2.15", "ranks: time"},
      {"gain,tasks,time", "12.5,1,8 24.39,2,4.1 46.51,4,2.15", "tasks: time"},
      {"tasks,gain,time", "1,12.53,8 1,12.41,8.1 2,24.39,4.1 2,25.07,4", "tasks: time"},
      {"cores,solve_time,speedup,efficiency", "1,80,1,100 2,40,2,100 4,25,3.2,80",
       "cores: solve_time"},
      {"tasks,time,retries", "1,8,0 1,8.1,1 2,4,0 2,4.1,0 4,2,1 4,2.1,0", "tasks: time"},
      {"n,S,time", "1,1,8.13 2,1.9,4.27 4,3.5,2.31", "n: time"},
      {"command,mean,stddev,user,parameter_n",
       "a1,0.1,0.01,0.1,10 a2,0.2,0.02,0.2,20 a4,0.4,0.04,0.4,40", "parameter_n: mean"},
  });
}

TEST(TableLayout, RunningNumbersAreNoParameters) {
  expect_readings({
      {"JobID,NNodes,Elapsed", "501,1,80 502,2,41 503,4,22", "NNodes: Elapsed"},
      {"job,width,time", "900,1,80 903,2,41 906,4,22", "width: time"},
      {"No,width,time", "1,1,80 2,1,79 3,2,41 4,2,42 5,4,22 6,4,22", "width: time"},
      {"width,pass,time", "1,1,80 1,2,79 2,1,41 2,2,42 4,1,22 4,2,21", "width: time"},
      // The same numbers, but the time follows them.
      {"width,level,time", "1,1,80 1,2,160 2,1,41 2,2,82 4,1,22 4,2,44", "width,level: time"},
      {"width,threads,time", "1,1,80 1,2,79 2,1,41 2,2,42 4,1,22 4,2,21", "width,threads: time"},
      {"level,time", "1,5 2,5 3,5", "level: time"},
  });
}

TEST(TableLayout, TakesTheFewestColumnsThatTellRunsApart) {
  expect_readings({
      {"nodes,ranks,time", "1,1,9 1,2,5 2,4,3 4,8,2", "ranks: time"},
      {"hosts,tasks,time", "1,1,9 1,2,5 2,4,3 4,8,2", "tasks: time"},
      {"nx,ny,cells,time", "2,10,20,1 2,30,60,3 4,10,40,2 4,30,120,6", "nx,ny: time"},
      {"tasks,time,size", "1,4,100 2,2,100 1,8,200 2,4,200", "tasks,size: time"},
      {"p,n,time", "2,200,1 4,400,1 8,800,1", "p,n: time"},
      {"nonzeros,time", "1237,1 2741,2 9013,7", "nonzeros: time"},
      {"mesh,time", "0.37,9 1.13,2 2.71,1", "mesh: time"},
      {"learning_rate,time", "0.001,9 0.01,2 0.1,1", "learning_rate: time"},
      {"sleep_ms,wall_time", "10,0.11 20,0.13 40,0.15", "sleep_ms: wall_time"},
      {"Thread(s),Solve (s)", "1,8.3 2,4.2 4,2.3", "Thread(s): Solve (s)"},
  });
  EXPECT_THAT(
      table("nodes,ranks,time", "1,2,5 2,4,3 4,8,2").warnings,
      ElementsAre(
          "in:1: took 'ranks' for the parameter, and not 'nodes'; --parameters says otherwise"));
}

TEST(TableLayout, NamesAColumnThatMayBeAMissedParameter) {
  EXPECT_THAT(
      table("p,time,nonzeros", "1,1,1237 1,7,9013 2,0.5,1249 2,3.6,9029 4,0.3,1259 4,2,9041")
          .warnings,
      Contains(HasSubstr("'nonzeros' is taken for no parameter")));
  EXPECT_EQ(reading(table("p,matrix_id,time", "1,1,1 1,2,7 2,1,0.5 2,2,3.6 4,1,0.3 4,2,2")),
            "p,matrix_id: time");
}

TEST(TableLayout, TheOrderOfRowsAndOfResultsChangesNothing) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> noise(0.97, 1.03);
  std::vector<std::string> titles{"wall_time", "gain", "io_time", "job"};
  for (int round = 0; round < 30; ++round) {
    std::shuffle(titles.begin(), titles.end(), random);
    std::vector<std::string> rows;
    for (const int tasks : {24, 48, 96, 192})
      for (const int size : {65, 129, 257, 513})
        for (int repetition = 0; repetition <= round % 3; ++repetition) {
          const double seconds = noise(random) * size / tasks;
          const std::map<std::string, double> cells{{"wall_time", seconds},
                                                    {"gain", 1 / seconds},
                                                    {"io_time", noise(random)},
                                                    {"job", 81000 + random() % 999}};
          std::string& row = rows.emplace_back(fmt::format("{},{}", tasks, size));
          for (const std::string& title : titles)
            row += fmt::format(",{}", cells.at(title));
        }
    std::shuffle(rows.begin(), rows.end(), random);
    const std::string header = fmt::format("tasks,size,{}", fmt::join(titles, ","));
    EXPECT_EQ(reading(table(header, fmt::format("{}", fmt::join(rows, " ")))),
              "tasks,size: wall_time")
        << header;
  }
}

TEST(TableLayout, TheCostIsTheTimeOfTheWholeRun) {
  const char* rows = "1,3.1,44.3 2,3.3,24.7 4,3.2,15.1";
  expect_readings({
      {"p,boot_time,wall_time", rows, "p: wall_time"},
      {"p,cpu_time,solve_time", rows, "p: solve_time"},
      {"p,energy,Execution Time (s)", rows, "p: Execution Time (s)"},
      {"p,min_ms,mean_ms", rows, "p: mean_s"},
      {"p,cells/s,total", rows, "p: total"},
      {"n,blocks,visits", "1,3,1 2,6,1 4,12,1", "n: "},
  });
}

TEST(TableLayout, StopsWhereTheCostIsAmbiguous) {
  for (const std::string titles : {"setup_time,solve_time", "energy,power"}) {
    const std::string text = "p," + titles + "\n1,3.1,44.3\n2,3.3,24.7\n4,3.2,15.1\n";
    ReadOptions options;
    options.metric = titles.substr(titles.find(',') + 1);
    EXPECT_THAT(error_of(text), AllOf(HasSubstr("--metric"), HasSubstr(options.metric)));
    EXPECT_EQ(reading(parse(text, options)), "p: " + options.metric);
    options = {};
    options.needs_cost = false; // As for an export.
    EXPECT_EQ(reading(parse(text, options)), "p: ");
  }
}

TEST(TableLayout, AnUnreadableTimeGivesWayToNoOtherColumn) {
  EXPECT_EQ(error_of("p,energy,time\n1,5.1,8 Sek\n2,5.3,4 Sek\n"),
            "in:2: '8 Sek' in column 'time' is not a number");
}

TEST(TableLayout, ATextColumnSeparatesSeries) {
  const char* rows = "cg,1,9 cg,2,5 cg,4,3 mg,1,2 mg,2,1 mg,4,0.5";
  const Experiment both = table("method,threads,time", rows);
  EXPECT_THAT(values(both, "cg", "time"), ElementsAre(9, 5, 3));
  EXPECT_THAT(values(both, "mg", "time"), ElementsAre(2, 1, 0.5));
  EXPECT_THAT(both.warnings, ElementsAre(HasSubstr("--where 'method=cg'")));

  ReadOptions options;
  options.where = {{"method", "mg"}};
  const Experiment one = table("method,threads,time", rows, options);
  EXPECT_THAT(values(one, "<root>", "time"), ElementsAre(2, 1, 0.5));
  EXPECT_THAT(one.warnings, IsEmpty());
  options.where = {{"method", "lu"}};
  EXPECT_EQ(error_of("method,n,time\ncg,1,9\nmg,1,2\n", options),
            "in: no measurement has method=lu; its values are 'cg', 'mg'");

  EXPECT_THAT(call_path_names(table("gpu,region,n,time", "a,f,1,1 a,f,2,2 b,f,1,3 b,f,2,4")),
              ElementsAre("a->f", "b->f"));
  EXPECT_THAT(call_path_names(table("gpu,n,time", "a,1,1 a,2,2 a,3,3 b,4,1 b,5,2 b,6,3")),
              ElementsAre("a", "b"));
}

TEST(TableLayout, LabelsOfRunsSeparateNothing) {
  EXPECT_THAT(call_path_names(table("name,n,time", "small,1,1 medium,2,2 large,4,4")), SizeIs(1));
  const Experiment noted = table("n,time,note", "1,1, 1,2,again 2,3,");
  EXPECT_THAT(values(noted, "<root>", "time"), ElementsAre(1, 2, 3));
  EXPECT_THAT(noted.warnings, Contains(HasSubstr("'note' is taken for no parameter")));
  EXPECT_EQ(
      reading(table("date,time,n,elapsed", "2024-01-05,10:00:00,1,3 2024-01-05,10:20:00,2,5")),
      "n: elapsed");
}

TEST(TableLayout, ReadsGoogleBenchmarksNamesAndUnits) {
  const Experiment experiment =
      table("name,iterations,real_time,cpu_time,time_unit",
            "Sum/64/threads:2,156251,250,240,ns Sum/256/threads:2,39062,1.5,1.4,us");
  EXPECT_THAT(experiment.parameters.names(), ElementsAre("n", "threads"));
  EXPECT_EQ(experiment.cost_metric, "real_time");
  EXPECT_THAT(values(experiment, "Sum", "real_time"), ElementsAre(250e-9, 1.5e-6));
}

TEST(TableLayout, AColumnMarksOversubscribedRuns) {
  const Experiment experiment = table("p,time,oversubscribed", "2,1,False 64,9,True");
  const Series& series = *call_path(experiment, "<root>").find("time");
  EXPECT_FALSE(series[0].oversubscribed);
  EXPECT_TRUE(series[1].oversubscribed);
}

} // namespace
} // namespace pm::test
