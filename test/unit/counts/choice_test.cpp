#include "modeling_support.hpp"

namespace pm::test {
namespace {

using std::ceil;
using std::floor;
using std::log2;
using std::pow;

/// The count's formula, then how exact it is.
std::string recover(const std::vector<std::string>& parameters, const std::vector<Point>& points,
                    const Function& count) {
  const ExperimentModels models = Simulation(parameters, points).add("f", "blocks", count).models();
  const MetricModel model = model_of(models, "f", "blocks");
  constexpr std::array remarks{
      "", "", " conditional", " unchecked", " partial", " approximate", " no formula"};
  return writer(models)(model.fitted.model) +
         remarks.at(static_cast<std::size_t>(*model.exactness));
}

std::string along(const Column& values, double (*count)(double)) {
  return recover({"n"}, grid({values}), [&](const Point& at) { return count(at[0]); });
}

std::string over(const std::vector<Point>& points, double (*count)(double, double)) {
  return recover({"p", "n"}, points, [&](const Point& at) { return count(at[0], at[1]); });
}

const auto not_exact =
    testing::AnyOf(testing::EndsWith("approximate"), testing::EndsWith("unchecked"),
                   testing::EndsWith("partial"), testing::EndsWith("no formula"));

TEST(ExactCounts, SeveralTermsInOneParameter) {
  EXPECT_EQ(along(ranks, [](double n) { return 1000 * n + 5 * n * n; }), "5*n^2 + 1000*n");
  EXPECT_EQ(along(ranks, [](double n) { return 1 + 100 / n; }), "1 + 100/n");
  EXPECT_EQ(along(sizes, [](double n) { return n * (n - 1) / 2; }), "n^2/2 - n/2");
  EXPECT_EQ(along(sizes, [](double n) { return pow(n - 2, 3); }), "(n - 2)^3");
  EXPECT_EQ(along(sizes, [](double n) { return n * (n + 1) * (n + 2) / 6 + 7; }),
            "n^3/6 + n^2/2 + n/3 + 7");
  EXPECT_EQ(along(ranks, [](double n) { return 3 * n * log2(n) + 2 * n + 5; }),
            "3*n*log2(n) + 2*n + 5");
}

TEST(ExactCounts, PowersUpToSix) {
  EXPECT_EQ(along(ranks, [](double n) { return 2 * pow(n, 6) + 9; }), "2*n^6 + 9");
  EXPECT_EQ(along(ranks, [](double n) { return pow(n, 5) + 40 * n * n; }), "n^5 + 40*n^2");
  EXPECT_EQ(along(ranks, [](double n) { return pow(n + 1, 4); }), "(n + 1)^4");
}

TEST(ExactCounts, NeighboursOnACubeOfRanks) {
  EXPECT_EQ(along({8, 27, 64, 125, 216}, [](double n) { return pow(3 - 2 / std::cbrt(n), 3) - 1; }),
            "(3 - 2/n^(1/3))^3 - 1");
}

TEST(ExactCounts, IntegerRounding) {
  const Column odd{250, 530, 777, 1040, 1999};
  EXPECT_EQ(along(odd, [](double n) { return 3 * floor(n / 100); }), "3*floor(n/100)");
  EXPECT_EQ(along(odd, [](double n) { return 5 + 3 * floor(n / 100); }), "3*floor(n/100) + 5");
  EXPECT_EQ(along(odd, [](double n) { return floor(std::sqrt(n)); }), "floor(n^(1/2))");
  EXPECT_EQ(along(odd, [](double n) { return n * ceil(log2(n)); }), "n*ceil(log2(n))");
  EXPECT_EQ(over(grid({ranks, odd}), [](double p, double n) { return 4 * floor(n / p); }),
            "4*floor(n/p)");
  EXPECT_EQ(over(grid({ranks, odd}), [](double p, double n) { return floor(n / 100) * p; }),
            "p*floor(n/100)");
}

// Each of these lies exactly on some four-term formula with quite another growth.
TEST(ExactCounts, RoundedPowersAreNotTakenForInterpolatingFormulas) {
  const Column thousands{1000, 2000, 3000, 4000, 5000};
  const Column doubling{32, 64, 128, 256, 512};
  EXPECT_EQ(along(thousands, [](double n) { return 10 * floor(pow(n, 1.25) / 100); }),
            "10*floor(n^(5/4)/100) unchecked");
  EXPECT_EQ(along(doubling, [](double n) { return 80 * floor(n * std::cbrt(n) / 5); }),
            "80*floor(n^(4/3)/5)");
  EXPECT_EQ(along(doubling, [](double n) { return pow(floor(n / 5), 2); }), "floor(n/5)^2");
}

TEST(ExactCounts, ARoundDivisorDecidesBetweenLookalikes) {
  EXPECT_EQ(along(sizes, [](double n) { return 4 * floor(pow(n, 7.0 / 3) / 5000); }),
            "4*floor(n^(7/3)/5000) unchecked");
  EXPECT_EQ(along(sizes, [](double n) { return floor(pow(n, 2.25) * log2(n) / 50000); }),
            "floor(n^(9/4)*log2(n)/50000) unchecked");
  EXPECT_EQ(along(sizes, [](double n) { return 8 * (n / 20) * floor(pow(n, 2.25) / 5000); }),
            "2*n*floor(n^(9/4)/5000)/5");
}

// These five counts also lie on 5*x^3 - 8*x^2 + 10*x - 5, with x = n/10.
TEST(ExactCounts, ACubicThatAlternatesIsNoSurerThanADivisorOfTwoDigits) {
  EXPECT_EQ(along({10, 20, 30, 40, 50}, [](double n) { return floor(pow(n, 3) * log2(n) / 1500); }),
            "floor(n^3*log2(n)/1500) unchecked");
}

TEST(ExactCounts, AnotherParametersFactorDoesNotSpeakAgainstARounding) {
  const auto rounded = [](double n) { return floor(pow(n, 0.75) * pow(log2(n), 2) / 300); };
  const auto points = grid({{32, 64, 128, 256, 512}, {1000, 2000, 3000, 4000, 5000}});
  EXPECT_THAT(
      recover({"p", "n"}, points, [&](const Point& at) { return pow(at[0], 3) * rounded(at[1]); }),
      testing::StartsWith("p^3*floor(n^(3/4)*log2(n)^2/300)"));
}

// The rounding of such counts is about as large as the error of a double.
TEST(ExactCounts, AFormulaThatNearlyMeetsHugeCountsIsNeverLost) {
  for (int step = 0; step < 68; ++step) {
    const double scale = std::exp(23) * pow(1.07, step);
    const std::string found = recover({"n"}, grid({{1000, 2000, 3000, 4000, 5000}}),
                                      [&](const Point& at) { return floor(scale * log2(at[0])); });
    EXPECT_THAT(found, testing::ContainsRegex("^(floor\\()?[0-9.e+]+\\*log2\\(n\\)")) << scale;
    EXPECT_THAT(found, testing::Not(testing::HasSubstr("^"))) << scale;
  }
}

TEST(ExactCounts, SeveralParametersOnAGrid) {
  const auto points = grid({ranks, sizes});
  EXPECT_EQ(over(points, [](double p, double n) { return p + n * log2(n * p); }),
            "log2(p)*n + n*log2(n) + p");
  EXPECT_EQ(over(points, [](double p, double n) { return 7 + n * n / p + 3 * log2(p); }),
            "n^2/p + 3*log2(p) + 7");
  EXPECT_EQ(over(points, [](double, double n) { return 4 * n; }), "4*n");
  EXPECT_EQ(over(grid({{1, 2, 4, 8, 16}, sizes}), [](double p, double n) { return (p - 1) * n; }),
            "p*n - n");
}

TEST(ExactCounts, FourParametersOnFullAndSparseDesigns) {
  const std::vector<Column> axes{ranks, sizes, {4, 8, 16, 32, 64}, {10, 20, 30, 40, 50}};
  const Function count = [](const Point& x) {
    return 5 + 2 * x[1] * x[2] / x[0] + x[3] * x[3] * log2(x[2]);
  };
  const std::vector<Point> extra{
      {4, 200, 8, 20}, {8, 300, 32, 30}, {16, 200, 16, 50}, {4, 400, 64, 40}};
  for (const auto& points : {grid(axes), lines(axes, extra)})
    EXPECT_EQ(recover({"p", "n", "m", "k"}, points, count), "log2(m)*k^2 + 2*n*m/p + 5");
}

TEST(ExactCounts, AreNotClaimedWithoutAPointToCheckThem) {
  EXPECT_THAT(along({2, 3, 4}, [](double n) { return 7 + 3 * n + 11 * n * n; }), not_exact);
  EXPECT_THAT(along(ranks, [](double n) { return 3 + n * (5 + n * (7 + n * (11 + 13 * n))); }),
              not_exact);
  // Lines alone cannot tell a product from a sum; one more point can.
  const auto product = [](double p, double n) { return p * n; };
  EXPECT_EQ(over(lines({ranks, sizes}), product), "p*n unchecked");
  EXPECT_EQ(over(lines({ranks, sizes}, {{4, 200}}), product), "p*n");
  EXPECT_THAT(over({{1, 10}, {2, 20}, {4, 40}, {8, 80}, {16, 160}}, product), not_exact);
}

TEST(ExactCounts, SmallIrregularNumbersGetNoFormula) {
  Dice dice(5);
  int exact = 0;
  for (int trial = 0; trial < 200; ++trial) {
    double count = 20;
    const std::string found = recover(
        {"n"}, grid({sizes}), [&](const Point&) { return count += floor(dice.between(1, 40)); });
    exact += testing::Value(found, not_exact) ? 0 : 1;
  }
  EXPECT_LE(exact, 4);
}

TEST(Choice, ACountThatStopsIsNoPower) {
  EXPECT_EQ(along(sizes, [](double n) { return std::min(n, 400.0); }), "min(n, 400) unchecked");
}

TEST(Choice, FormulasThatAgreeOnTheRunsAreAllInsideTheInterval) {
  const auto models =
      Simulation({"n"}, grid({{6, 8, 10, 12, 14}}))
          .add("f", "blocks", [](const Point& at) { return pow(floor(0.6246 * at[0]), 3); })
          .models();
  const MetricModel cells = model_of(models, "f", "blocks");
  EXPECT_EQ(cells.exactness, Exactness::unchecked);
  EXPECT_LE(cells.fitted.predict({42}).low, pow(25, 3));
  EXPECT_GE(cells.fitted.predict({42}).high, pow(26, 3));
}

TEST(Choice, AFitThatMissesBadlyIsNoFormula) {
  std::map<double, double> counts{
      {100, 9001}, {200, 1203}, {300, 40007}, {400, 5309}, {500, 70001}};
  EXPECT_THAT(recover({"n"}, grid({sizes}), [&](const Point& at) { return counts[at[0]]; }),
              testing::EndsWith("no formula"));
}

TEST(Choice, ParametersThatChangedTogetherPredictOnlyAlongTheirLine) {
  const auto models = Simulation({"p", "n"}, {{2, 200}, {4, 400}, {8, 800}, {16, 1600}, {32, 3200}})
                          .add("f", "blocks", constant(700))
                          .models();
  const FittedModel fitted = model_of(models, "f", "blocks").fitted;
  EXPECT_FALSE(is_exact(*model_of(models, "f", "blocks").exactness));
  EXPECT_LT(fitted.predict({64, 6400}).high, 1000);
  EXPECT_GT(fitted.predict({32, 32000}).high, 7000);
  EXPECT_LT(fitted.predict({320, 3200}).low, 70);
}

TEST(ApproximateCounts, FindTheDepthOfAPipelineOnACubeOfRanks) {
  std::map<double, double> waits{{8, 8.47}, {27, 13.85}, {64, 18.82}, {125, 24.02}, {216, 29.51}};
  EXPECT_THAT(
      recover({"p"}, grid({{8, 27, 64, 125, 216}}), [&](const Point& at) { return waits[at[0]]; }),
      testing::HasSubstr("p^(1/3) - "));
}

TEST(ApproximateCounts, KeepNegativeLowerTermsAndIgnoreIdleParameters) {
  Dice dice(6);
  std::map<double, double> misses;
  for (const double n : {40, 60, 80, 100, 150, 200, 300, 400})
    misses[n] = (2 * pow(n, 3) - 60 * n * n) * dice.between(0.998, 1.002);
  const std::string found =
      recover({"p", "n"}, grid({ranks, {40, 60, 80, 100, 150, 200, 300, 400}}),
              [&](const Point& at) { return misses[at[1]]; });
  EXPECT_THAT(found, testing::MatchesRegex(R"([0-9.]+\*n\^3 - [0-9.]+\*n\^2 approximate)"));
}

} // namespace
} // namespace pm::test
