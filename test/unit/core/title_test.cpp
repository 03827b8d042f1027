#include "core/title.hpp"

#include "core/expression_writer.hpp"
#include "core/metrics.hpp"
#include "core/names.hpp"

#include <gmock/gmock.h>

#include <map>

namespace pm {
namespace {

TEST(Title, FindsTheUnitOfATime) {
  for (const auto& [text, unit] : std::map<std::string, double>{{"Time (ms)", 1e-3},
                                                                {"time[µs]", 1e-6},
                                                                {"時間（ms）", 1e-3},
                                                                {"wallTimeMs", 1e-3},
                                                                {"Time / s", 1},
                                                                {"Time/ms", 1e-3},
                                                                {"Time (min)", 60},
                                                                {"time_h", 3600},
                                                                {"time in milli-seconds", 1e-3},
                                                                {"Runtime (mSec)", 1e-3},
                                                                {"ns/op", 1e-9},
                                                                {"time per step (ms)", 1e-3},
                                                                {"Time/step [us]", 1e-6},
                                                                {"solve_s", 1},
                                                                {"hours", 3600}})
    EXPECT_EQ(Title(text).unit, unit) << text;
  EXPECT_EQ(Title("time_min").unit, std::nullopt);
  EXPECT_EQ(Title("Solve (ms/step)").in_seconds, "Solve (s/step)");
}

TEST(Title, RatesAndCountsAreNoTimes) {
  for (const char* text :
       {"Bandwidth (B/s)", "ns/day", "bytes_per_second", "zone-cycles/cpu_second", "timesteps",
        "time_steps", "Time (%)", "core_hours", "s", "h", "ns", "second_pass", "timestamp", "MB_s",
        "GFLOP (per s)"})
    EXPECT_FALSE(Title(text).is_time) << text;
  EXPECT_FALSE(Metric::of("time (cycles)").is_time());
}

TEST(Title, ATimeOfTheWholeRunIsTheBestCost) {
  const std::vector<std::string> rising{"Bandwidth (B/s)", "cpu_time", "boot_time", "Time (s)",
                                        "time"};
  for (std::size_t i = 1; i < rising.size(); ++i)
    EXPECT_TRUE(Metric::of(rising[i]).is_better_cost_than(Metric::of(rising[i - 1]))) << rising[i];
}

TEST(Names, ValuesInBracketsArePartOfALabel) {
  for (const char* label : {"phase(1)", "io::phase(-2)", "sweep(dir=x)"})
    EXPECT_EQ(short_region_name(label), label);
  EXPECT_EQ(short_region_name("fill(Grid<3>, int32_t)"), "fill");
}

TEST(Names, PythonGetsOnlyLettersThatItKeeps) {
  EXPECT_THAT(
      ExpressionWriter({"area_m²", "area_m³", "größe", "µ", "大小", "n×m", "🚀"}, Notation::python)
          .variables(),
      testing::ElementsAre("area_m_", "area_m__", "größe", "_", "大小", "n_m", "__"));
}

} // namespace
} // namespace pm
