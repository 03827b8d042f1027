#include "report/laws/section_text.hpp"
#include "report/text_layout.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

namespace pm {
namespace {

/// The value that a text such as `1.5 h` stands for.
double value_of(const std::string& text) {
  static const std::map<std::string, double> units{
      {"", 1},          {" ns", 1e-9}, {" us", 1e-6}, {" ms", 1e-3},    {" s", 1},
      {" h", 3600},     {" d", 86400}, {" B", 1},     {" KiB", 0x1p10}, {" MiB", 0x1p20},
      {" GiB", 0x1p30}, {" kB", 1e3},  {" MB", 1e6},  {" GB", 1e9}};
  std::size_t end = 0;
  const double number = std::stod(text, &end);
  return number * units.at(text.substr(end));
}

TEST(BoundsText, RoundsOutwardsInThePrintedUnit) {
  EXPECT_EQ(interval_text({268.4, 201.9, 344.1}, seconds_text), "268 s (201 s to 345 s)");
  EXPECT_EQ(bounds_text({1, 0.9997, 7300}, seconds_text), "999 ms to 2.03 h");
  EXPECT_EQ(bounds_text({2000, 1535, 2049}, memory_text), "1.49 KiB to 2.01 KiB");
  EXPECT_EQ(bounds_text({-2, -2.341, -1.239}, amounts_of("gain")), "-2.35 to -1.23");
}

TEST(BoundsText, LeavesRoundAndEndlessBoundsAlone) {
  EXPECT_EQ(bounds_text({0.2, 0.1, 0.1 + 0.2}, seconds_text), "100 ms to 300 ms");
  EXPECT_EQ(bounds_text({1, 0, HUGE_VAL}, factor_text), "0 to unbounded");
  EXPECT_EQ(interval_text({20, 19.9999, 20.0001}, factor_text), "20");
}

TEST(BoundsText, NeverNarrowsAnIntervalNorWidensItByMoreThanADigit) {
  const NumberText prefixed = [](double value, Rounding rounding) {
    return prefixed_text(value, "B", rounding);
  };
  for (const NumberText& text : std::vector<NumberText>{
           seconds_text, factor_text, number_text, memory_text, prefixed, amounts_of("blocks")})
    for (const double edge :
         {1e-10, 1e-3, 1.0, 10.0, 1e3, 1024.0, 7200.0, 172800.0, 1e6, 1024e3, 1e9})
      for (int step = -100; step <= 100; ++step) {
        const double value = edge * (1 + 1.3e-4 * step);
        const double low = value_of(text(value, Rounding::down)) / value;
        const double high = value_of(text(value, Rounding::up)) / value;
        ASSERT_TRUE(low > 0.99 && low < 1 + 1e-9) << value << ": " << text(value, Rounding::down);
        ASSERT_TRUE(high < 1.01 && high > 1 - 1e-9) << value << ": " << text(value, Rounding::up);
      }
}

} // namespace
} // namespace pm
