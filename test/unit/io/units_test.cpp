#include "io/duration.hpp"
#include "io/support.hpp"
#include "io/text.hpp"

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
           "PARAMETER n\nPOINTS 1 2\nMETRIC wall_ms\nDATA 1500\nDATA 2500\n",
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

TEST(Decoding, WhatIsNotUtf8IsWindows1252) {
  EXPECT_EQ(io::to_utf8("größe €"), "größe €");
  EXPECT_EQ(io::to_utf8("gr\xF6\xDF \x80\x81"), "größ €?");
  EXPECT_EQ(io::to_utf8("\xED\xA0\x80"), "í\u00A0€"); // A surrogate is no UTF-8.
}

} // namespace
} // namespace pm::test
