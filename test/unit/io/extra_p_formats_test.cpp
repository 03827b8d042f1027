#include "io/support.hpp"
#include "io/write_experiment.hpp"

#include <sstream>

namespace pm::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const std::vector<std::string> text_fixtures = {"solver.txt",   "solver.json", "solver_older.json",
                                                "solver.jsonl", "solver.csv",  "solver.tsv",
                                                "solver.talpas"};

void expect_solver(const Experiment& experiment) {
  EXPECT_THAT(experiment.parameters.names(), ElementsAre("p", "n"));
  EXPECT_THAT(experiment.points, ElementsAre(Point{2, 1000}, Point{4, 1000}, Point{4, 2500}));
  EXPECT_THAT(values(experiment, "main->größe", "time"),
              ElementsAre(1.5, 1.75, 0.25, 1234.5, 3e-7));
  EXPECT_THAT(values(experiment, "main->größe", "visits"), ElementsAre(1, 2, 3));
  EXPECT_THAT(experiment.warnings, IsEmpty());
}

std::string latin1(const std::string& text) {
  return replace_all(replace_all(text, "ö", "\xF6"), "ß", "\xDF");
}

std::string utf16(const std::string& text) {
  std::string wide = "\xFF\xFE";
  for (const char c : latin1(text))
    wide.append({c, '\0'});
  return wide;
}

TEST(Formats, EachIsDetectedFromItsContents) {
  for (const std::string& name : text_fixtures) {
    SCOPED_TRACE(name);
    expect_solver(parse(fixture(name)));
  }
  expect_solver(parse(fixture("solver.extra-p")));
}

TEST(Formats, EncodingsAndLineEndsChangeNothing) {
  for (const std::string& name : text_fixtures) {
    SCOPED_TRACE(name);
    const std::string text = fixture(name);
    expect_solver(parse("\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n")));
    expect_solver(parse(replace_all(text, "\n", "\r")));
    expect_solver(parse("\n# a note\n" + replace_all(text, "\n", " \n\n")));
    expect_solver(parse(text.substr(0, text.size() - 1)));
    expect_solver(parse(latin1(text)));
    expect_solver(parse(utf16(text)));
  }
}

TEST(Formats, ReadsGzipAndLinesAcrossBlocks) {
  std::string text;
  for (int i = 1; i <= 5000; ++i)
    text += R"({"params":{"p":)" + std::to_string(i) + R"(},"value":2})" + "\n";
  const TemporaryFolder folder;
  const std::string packed = deflated(text, true);
  folder.write("whole.gz", packed);
  folder.write("cut.gz", packed.substr(0, packed.size() / 2));
  EXPECT_EQ(read_experiment(folder.path() / "whole.gz").points.size(), 5000U);
  EXPECT_THAT(error_of_path(folder.path() / "cut.gz"), HasSubstr("damaged or cut short"));
}

TEST(Formats, RefusesWhatIsPastTheLimits) {
  const TemporaryFolder folder;
  folder.write("huge.json", fixture("solver.json"));
  std::filesystem::resize_file(folder.path() / "huge.json", std::uintmax_t{2} << 30U);
  EXPECT_THAT(error_of_path(folder.path() / "huge.json"), HasSubstr("limit of 1024 MiB"));

  std::string packed = deflated(fixture("solver.json"), true);
  const std::string spaces = deflated(std::string(1U << 20U, ' '), true);
  for (int i = 0; i < 100; ++i)
    packed += spaces;
  folder.write("bomb.gz", packed);
  EXPECT_THAT(error_of_path(folder.path() / "bomb.gz"), HasSubstr("500 times its size"));
}

TEST(Formats, NamesWhatItCannotRead) {
  EXPECT_EQ(error_of(" \n"), "in: the file is empty");
  EXPECT_THAT(error_of("Dear reader,\nhello."), StartsWith("in: unknown format"));
  EXPECT_THAT(error_of(R"({"name": "package"})"), StartsWith("in: unknown format"));
  EXPECT_THAT(error_of(R"({"na)"), StartsWith("in:1: the JSON ends too early"));
  EXPECT_EQ(error_of_path("no/such/file"), "no/such/file: cannot open: No such file or directory");
}

TEST(Formats, DeclaredCountsMustExist) {
  ReadOptions options;
  options.count_metrics = {"visits"};
  EXPECT_THAT(parse(fixture("solver.txt"), options).count_metrics, ElementsAre("visits"));
  options.count_metrics = {"vists"};
  EXPECT_EQ(error_of(fixture("solver.txt"), options),
            "in: there is no metric 'vists' to declare noise-free; it has time, visits");
}

TEST(Text, AcceptsWhatPeopleType) {
  expect_solver(parse("Solver, measured on Monday\n"
                      "parameter p\n\tParameter\tn # size\n"
                      "points((2) (1000)) (4, 1000)(4 2.5e3)\n"
                      "  # indented\n"
                      "Metric time # seconds\nREGION   main->größe\n"
                      "DATA 1.5, 1.75#two\nDATA +.25\nDATA\t1234.5 3E-07\n"
                      "METRIC Visits\nDATA 1\nDATA 2\nDATA 3"));
}

TEST(Text, NeedsNoRegionAndKeepsHashesInNames) {
  const Experiment experiment = parse("PARAMETER ranks\nPOINTS 0 0.5\nDATA 1\nDATA 2\n"
                                      "REGION f::{lambda#1} #cells # note\nDATA\nDATA 4\n");
  EXPECT_THAT(experiment.points, ElementsAre(Point{0}, Point{0.5}));
  EXPECT_THAT(values(experiment, "<root>", "<default>"), ElementsAre(1, 2));
  EXPECT_EQ(call_path(experiment, "f::{lambda#1} #cells").metrics.at("<default>").at(0).point, 1U);
}

TEST(Text, WarnsOfShortAndRepeatedSeries) {
  EXPECT_THAT(parse("PARAMETER p\nPOINTS 1 2\nREGION a\nDATA 1\nREGION a\nDATA 1\nDATA 2").warnings,
              ElementsAre(StartsWith("in:4: fewer DATA lines"), StartsWith("in:6: a REGION and")));
}

TEST(Text, ErrorsNameTheLineAndTheCause) {
  const std::string header = "PARAMETER p n\nPOINTS (1 2)\n";
  EXPECT_EQ(error_of(header + "POINTS (3)"),
            "in:3: a point has 1 value, but there are 2 parameters (p, n)");
  EXPECT_EQ(error_of(header + "POINTS (3 4"), "in:3: the brackets of POINTS do not match");
  EXPECT_EQ(error_of(header + "DATA 1\nDATA 2"),
            "in:4: '<root>' has more DATA lines than the 1 point");
  EXPECT_THAT(error_of(header + "DATA 1,5"), StartsWith("in:3: '1,5' is not a number; write"));
  EXPECT_THAT(error_of(header + "DTAA 1"), StartsWith("in:3: 'DTAA' is not one of"));
  EXPECT_EQ(error_of("PARAMETER p p\nPOINTS (1 2)"), "in:1: parameter 'p' is named twice");
  EXPECT_EQ(error_of(header), "in: there are no measurements");
}

TEST(Json, ErrorsNameTheLineAndTheCause) {
  EXPECT_EQ(error_of(replace_all(fixture("solver.json"), "[4, 2500]", "[4]")),
            "in:5: a point has 1 value, but there are 2 parameters (p, n)");
  EXPECT_EQ(
      error_of(replace_all(fixture("solver_older.json"), R"("metric_id": 2)", R"("metric_id": 9)")),
      "in:19: 'metrics' has no id 9");
}

TEST(ExperimentFile, WithoutSingleValuesGivesTheChosenStatistic) {
  const std::string file = fixture("solver_summary.extra-p");
  EXPECT_EQ(values(parse(file), "main->größe", "time").at(0), 1.625);
  ReadOptions options;
  options.statistic = StoredStatistic::maximum;
  EXPECT_THAT(values(parse(file, options), "main->größe", "time"), ElementsAre(1.75, 0.25, 1234.5));
  EXPECT_EQ(error_of(file.substr(0, 200)), "in: not a ZIP archive, or a truncated one");
}

TEST(Export, PadsMissingPointsForExtraPAndSaysSo) {
  Experiment experiment = parse("PARAMETER p\nPOINTS 1 2\nMETRIC time\nREGION a\nDATA 1\nDATA 2\n"
                                "REGION b\nDATA\nDATA 3\nREGION c\nDATA 4\nDATA\n");
  experiment.call_paths[2].spreads.push_back({});
  std::ostringstream out;
  EXPECT_THAT(write_experiment(out, experiment, {ExportFormat::text}),
              ElementsAre(HasSubstr("0 where a call path did not run: 'c'"),
                          HasSubstr("NaN where a call path was not measured: 'b'")));
  EXPECT_THAT(out.str(), HasSubstr("REGION b\nMETRIC time\n#pm padding\nDATA NaN\nDATA 3\n"));
  EXPECT_THAT(out.str(), HasSubstr("DATA 4\n#pm padding\nDATA 0\n"));
}

TEST(Export, JsonLinesKeepWhatModelsNeed) {
  Experiment experiment = parse(fixture("solver.txt"));
  experiment.count_metrics = {"visits"};
  experiment.call_paths[0].location = "solver.c:12";
  experiment.call_paths[0].metrics["time"][2].oversubscribed = true;
  std::ostringstream out;
  write_experiment(out, experiment);
  const Experiment again = parse(out.str());
  EXPECT_THAT(again.count_metrics, ElementsAre("visits"));
  EXPECT_EQ(again.call_paths[0].location, "solver.c:12");
  EXPECT_FALSE(again.call_paths[0].metrics.at("time")[1].oversubscribed);
  EXPECT_TRUE(again.call_paths[0].metrics.at("time")[2].oversubscribed);
}

} // namespace
} // namespace pm::test
