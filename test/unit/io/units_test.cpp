#include "io/duration.hpp"
#include "io/support.hpp"
#include "io/text.hpp"
#include "io/write_experiment.hpp"

#include <sstream>

namespace pm::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Units, ReadsDurations) {
  for (const auto& [text, seconds] : std::map<std::string, double>{{"00:21:23", 1283},
                                                                   {"2-01:00:00", 176400},
                                                                   {"1:20.5", 80.5},
                                                                   {"1m20.5s", 80.5},
                                                                   {"310 us", 0.00031},
                                                                   {"3 µs", 3e-6},
                                                                   {"1e3ms", 1},
                                                                   {"1h 2min", 3720},
                                                                   {"2 Seconds", 2}})
    EXPECT_EQ(io::parse_duration(text, io::parse_number), seconds) << text;
  for (const char* text :
       {"12", "5m", "3D", "1:75", "1:2", "2s1m", "4 MB", "1:00:00:00", "2024-01-05", "s"})
    EXPECT_EQ(io::parse_duration(text, io::parse_number), std::nullopt) << text;
}

TEST(Units, EveryFormatGivesSeconds) {
  for (const char* text : {
           "n,wall_ms\n1,1500\n2,2.5 s\n",
           "n;wall_ms\n1;0m1,5s\n2;00:00:02,5\n",
           "n,metric,value\n1,wall_ms,1500\n2,wall_ms,2.5s\n",
           "n,metric,value,unit\n1,wall_s,1500,ms\n2,wall_s,2.5,s\n",
           "PARAMETER n\nPOINTS 1 2\nMETRIC wall_ms\nDATA 1500\nDATA 2.5s\n",
           R"({"params":{"n":1},"metric":"wall_ms","value":1500}
              {"params":{"n":2},"metric":"wall_ms","value":["2.5 s"]})",
           R"({"parameters":["n"],"measurements":{"":{"wall_ms":[{"point":[1],"values":[1500]},
               {"point":[2],"values":["0:02.5"]}]}}})",
       })
    EXPECT_THAT(values(parse(text), "<root>", "wall_s"), ElementsAre(DoubleEq(1.5), DoubleEq(2.5)))
        << text;
}

TEST(Units, OneTimeInTwoUnitsStaysTwoMetrics) {
  const Experiment experiment = parse("n,wall_s,wall_ms\n1,1.5,1500\n");
  EXPECT_THAT(values(experiment, "<root>", "wall_s"), ElementsAre(1.5));
  EXPECT_THAT(values(experiment, "<root>", "wall_ms"), ElementsAre(1500));
}

TEST(Units, SaysWhereADurationIsInDoubt) {
  EXPECT_EQ(error_of("n,time\n1,310 us\n2,620\n"),
            "in:3: '620' in column 'time' has no unit, but '310 us' on line 2 has one");
  const Experiment experiment = parse("n,time\n1,21:23\n");
  EXPECT_THAT(values(experiment, "<root>", "time"), ElementsAre(1283));
  EXPECT_THAT(experiment.warnings, ElementsAre(HasSubstr("minutes:seconds")));
  EXPECT_THAT(values(parse("n,Elapsed (hh:mm)\n1,02:30\n"), "<root>", "Elapsed (hh:mm)"),
              ElementsAre(9000));
}

TEST(Units, AnUnknownUnitOfATimeIsRefused) {
  EXPECT_EQ(error_of("n,real_time,time_unit\n1,3,ns\n2,5,jiffies\n"),
            "in:3: 'jiffies' in column 'time_unit' is no unit of time");
  EXPECT_THAT(values(parse("n,metric,value,unit\n1,time,3,ms\n1,copy,5,MB/s\n"), "<root>", "copy"),
              ElementsAre(5));
}

TEST(Units, OptionsTakeTheNameThatTheFileGives) {
  ReadOptions options;
  options.metric = "io_ms";
  options.count_metrics = {"io_ms"};
  for (const char* text :
       {"n,time,io_ms\n1,2,3\n", R"({"params":{"n":1},"metric":"io_ms","value":3})"}) {
    const Experiment experiment = parse(text, options);
    EXPECT_EQ(experiment.cost_metric, "io_s");
    EXPECT_THAT(experiment.count_metrics, ElementsAre("io_s"));
  }
}

TEST(Names, ASlipInOneRowIsNamed) {
  for (const std::string slip : {"Solve", "solve.", "ｓｏｌｖｅ"})
    EXPECT_THAT(parse("region,n,time\nsolve,1,1\nsolve,2,2\n" + slip + ",4,4\n").warnings,
                ElementsAre(HasSubstr("'" + slip + "'")));
  EXPECT_THAT(parse("region,n,time\nf,1,1\nF,1,2\n").warnings, ElementsAre());
}

TEST(Names, ATextExportReadsBack) {
  const Experiment experiment =
      parse(R"({"params":{"#a,b":1},"callpath":"step # 1","metric":"m # 1","value":1}
     {"params":{"#a,b":1},"callpath":"step # 2","metric":"m #","value":2})");
  std::ostringstream text;
  write_experiment(text, experiment, {ExportFormat::text});
  const Experiment again = parse(text.str());
  EXPECT_THAT(again.parameters.names(), ElementsAre("_a_b"));
  EXPECT_THAT(values(again, "step # 1", "m # 1"), ElementsAre(1));
  EXPECT_THAT(values(again, "step # 2", "m #"), ElementsAre(2));
}

TEST(Decoding, WhatIsNotUtf8IsWindows1252) {
  EXPECT_EQ(io::to_utf8("größe €"), "größe €");
  EXPECT_EQ(io::to_utf8("gr\xF6\xDF \x80\x81"), "größ €?");
  EXPECT_EQ(io::to_utf8("\xED\xA0\x80"), "í\u00A0€"); // A surrogate is no UTF-8.
}

} // namespace
} // namespace pm::test
