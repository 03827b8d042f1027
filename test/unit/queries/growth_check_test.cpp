#include "modeling_support.hpp"
#include "queries/comparison.hpp"
#include "queries/expectations.hpp"

namespace pm::test {
namespace {

using std::pow;

std::string verdict(const Simulation& simulation, const std::string& bound) {
  const ExperimentModels models = simulation.models();
  const auto expectations = parse_expectations("gate", {"f [blocks]: O(" + bound + ")"}, models);
  const Verdict result = check_expectations("gate", expectations, models).at(0);
  return !result.excesses.empty()    ? "failed " + result.excesses[0].metric
         : !result.undecided.empty() ? "undecided"
                                     : "ok";
}

Simulation along(const Column& values, const Function& count) {
  return Simulation({"n"}, grid({values})).add("f", "blocks:1", count);
}

const Column edges{4, 6, 8, 10, 12};

double cells(const Point& at) {
  return pow(std::floor(0.6246 * at[0]), 3);
}

/// Much work in n^3, and beside it a little for each pair of cells.
Simulation with_pairs() {
  return along(edges, [](const Point& at) { return 1e5 * pow(at[0], 3); })
      .add("f", "blocks:3", cells)
      .add("f", "blocks:2", [](const Point& at) { return cells(at) * (cells(at) + 1) / 2; });
}

TEST(GrowthCheck, FindsASmallLoopThatGrowsTooFast) {
  EXPECT_EQ(verdict(with_pairs(), "n^3"), "failed blocks:2");
  EXPECT_EQ(verdict(with_pairs(), "n^6"), "ok");
}

TEST(GrowthCheck, PassesAStaircaseAndLowerOrderTerms) {
  EXPECT_EQ(verdict(along(edges, cells), "n^3"), "ok");
  EXPECT_EQ(verdict(along(edges, cells), "n"), "failed blocks:1");
  EXPECT_EQ(verdict(along(edges, [](const Point& at) { return pow(at[0] - 3, 3); }), "n^3"), "ok");
}

TEST(GrowthCheck, AnExponentialFailsEveryPolynomial) {
  const Simulation subsets = along(ranks, [](const Point& at) { return pow(2, at[0]); });
  for (const char* bound : {"1", "n^3", "n^16"})
    EXPECT_EQ(verdict(subsets, bound), "failed blocks:1") << bound;
  EXPECT_EQ(verdict(subsets, "2^n"), "ok");
}

TEST(GrowthCheck, ThreeSmallCountsDecideNothing) {
  const Simulation tree = along({1, 2, 3}, [](const Point& at) { return pow(2, at[0]) - 1; });
  EXPECT_EQ(verdict(tree, "n^3"), "undecided");
  EXPECT_FALSE(is_exact(*model_of(tree.models(), "f", "blocks:1").exactness));
}

TEST(GrowthCheck, ScatterAloneFailsNothing) {
  int failed = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const Function count = [&](const Point& at) { return std::round(at[0] * dice.between(9, 11)); };
    failed += verdict(along(sizes, count), "n") != "ok";
  }
  EXPECT_LE(failed, 1);
}

TEST(Compare, ListsASmallLoopThatGrowsFasterThanAnyBefore) {
  const auto with_sum = [](Simulation simulation, double pairs) {
    return simulation
        .add("f", "blocks",
             [=](const Point& at) {
               return 1e5 * pow(at[0], 3) + pairs * cells(at) * (cells(at) + 1) / 2;
             })
        .models();
  };
  const Comparison result =
      compare(with_sum(along(edges, [](const Point& at) { return 1e5 * pow(at[0], 3); }), 0),
              with_sum(with_pairs(), 1), {12});
  ASSERT_EQ(result.changes.size(), 1U);
  ASSERT_EQ(result.changes[0].steeper_loops.size(), 1U);
  EXPECT_EQ(result.changes[0].steeper_loops[0].metric, "blocks:2");
  EXPECT_GE(result.changes[0].steeper_loops[0].term.factors[0].power(), 5);
}

} // namespace
} // namespace pm::test
