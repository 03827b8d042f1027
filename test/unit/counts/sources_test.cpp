// Each source of candidates, and the score, on its own.

#include "core/simplify.hpp"
#include "counts/sources/sources.hpp"
#include "counts/subset_search.hpp"
#include "modeling_support.hpp"

namespace pm::test {
namespace {

using std::ceil;
using std::floor;
using std::pow;

const CountOptions options;

Decomposition on_grid(int dimensions) {
  ProcessGrid grid{0, {}, 1};
  for (int axis = 1; axis <= dimensions; ++axis)
    grid.axes.push_back(Expression::apply(Expression::Kind::derived,
                                          {grid_axis(Expression::parameter(0), dimensions, axis)},
                                          std::string{'p', "xyz"[axis - 1]}));
  return {0, {grid}};
}

/// Simulated counts over p, or over p and n, with what a source makes of them.
class Proposals {
public:
  Proposals(const std::vector<Column>& axes, const Function& count)
      : design_(grid(axes)), scorer_(Counts::of(design_, design_.column(count)), options) {}

  Scorer& scorer() { return scorer_; }

  [[nodiscard]] std::vector<std::string> formulas() const {
    std::vector<std::string> texts;
    for (const Candidate& candidate : scorer_.shortlist().candidates())
      texts.push_back(ExpressionWriter({"p", "n"}, Notation::readable)(
          candidate.meets ? simplified(candidate.formula) : candidate.formula));
    return texts;
  }

  template <typename Source, typename... Arguments>
  std::string best(const Source& source, const Arguments&... arguments) {
    source(scorer_, arguments...);
    return formulas().empty() ? "none" : formulas().front();
  }

private:
  Design design_;
  Scorer scorer_;
};

Proposals along(const Column& values, double (*count)(double)) {
  return {{values}, [=](const Point& at) { return count(at[0]); }};
}

double axis(double p, int which) {
  return grid_axis(p, 3, which).constant();
}

const Column mixed_ranks{2, 4, 8, 12, 27, 48, 64};
const Column cubes{8, 27, 64, 125, 216};

TEST(SubsetSearch, FindsTheFewColumnsThatSpanTheTarget) {
  Columns columns;
  Column target;
  for (int power = 0; power < 9; ++power) {
    columns.emplace_back();
    for (int x = 1; x <= 6; ++x)
      columns.back().push_back(pow(x, power / 2.0));
  }
  for (int x = 1; x <= 6; ++x)
    target.push_back(3 * std::sqrt(x) - x * x + 2 * pow(x, 4));
  const Column lengths(columns.size(), 1.0);
  const Column weights(target.size(), 1.0);
  EXPECT_THAT(spanning_subsets({columns, lengths, target, weights, 3, 4, 1000}),
              testing::ElementsAre(Indices{1, 4, 8}));
  EXPECT_THAT(spanning_subsets({columns, lengths, target, weights, 2, 4, 1000}),
              testing::IsEmpty());
  EXPECT_THAT(spanning_subsets({columns, lengths, target, weights, 3, 3, 1000}),
              testing::IsEmpty());
}

TEST(Score, LargeCountsConfirmWhatSmallOnesDoNot) {
  const auto lead = [](double (*count)(double), const Column& values) {
    Proposals exact = along(values, count);
    propose_powers(exact.scorer(), {});
    Proposals near = along(values, count);
    propose_approximations(near.scorer());
    return near.scorer().shortlist().bound() - exact.scorer().shortlist().bound();
  };
  const auto cubic = [](double p) { return (p * p * p + 5 * p) / 6; };
  EXPECT_LT(lead(cubic, {1, 2, 3}), options.window);
  EXPECT_GT(lead(cubic, {101, 202, 303}), 10);
}

TEST(Score, RoundNumbersAreShort) {
  EXPECT_LT(length_as_fraction(1 / 2e9), length_as_fraction(1.0 / 97));
  EXPECT_LT(length_as_fraction(0.01), length_as_fraction(1.0 / 7));
  EXPECT_LT(length_as_fraction(1.0 / 7), length_as_fraction(9.0 / 47));
}

TEST(Powers, FindSumsShiftedPowersAndExponentials) {
  const auto best = [](const Column& values, double (*count)(double)) {
    return along(values, count).best(propose_powers, Decomposition());
  };
  EXPECT_EQ(best(ranks, [](double p) { return 3 * p * std::log2(p) + 5; }), "3*p*log2(p) + 5");
  EXPECT_EQ(best({3, 5, 6, 9}, [](double p) { return 4 * pow(p + 1, 3); }), "4*(p + 1)^3");
  EXPECT_EQ(best(ranks, [](double p) { return pow(2, p); }), "2^p");
  EXPECT_EQ(best({4, 5, 6, 7, 8}, [](double p) { return (pow(3, p) - 1) / 2; }), "3^p/2 - 0.5");
}

TEST(Powers, FindHalosOnAnyGrid) {
  const auto messages = [](double p) {
    return 6 - 2 / axis(p, 1) - 2 / axis(p, 2) - 2 / axis(p, 3);
  };
  EXPECT_EQ(along(mixed_ranks, messages).best(propose_powers, on_grid(3)),
            "6 - 2/px - 2/py - 2/pz");
}

TEST(Rounding, FindsTheRoundestConstant) {
  const auto best = [](const Column& values, double (*count)(double)) {
    return along(values, count).best(propose_roundings, Decomposition());
  };
  EXPECT_EQ(best({4, 6, 8, 10, 12}, [](double p) { return pow(floor(5 * p / 8), 3); }),
            "floor(5*p/8)^3");
  EXPECT_EQ(best(mixed_ranks, [](double p) { return 2 * ceil(10000 / p); }), "2*ceil(10000/p)");
  EXPECT_EQ(best(sizes, [](double p) { return p * ceil(std::log2(p)); }), "p*ceil(log2(p))");
}

TEST(Rounding, KeepsTheEndsOfTheBracketAsRivals) {
  Proposals cells = along({6, 8, 10, 12, 14}, [](double p) { return floor(0.6246 * p); });
  EXPECT_EQ(cells.best(propose_roundings, Decomposition()), "floor(3*p/5)");
  std::set<double> far;
  for (const Candidate& candidate : cells.scorer().shortlist().candidates())
    far.insert(candidate.formula({42}));
  EXPECT_THAT(far, testing::IsSupersetOf({25, 26}));
}

TEST(UnevenBlocks, AreRoundedAlongEachAxis) {
  const auto tile = [](double p) {
    return ceil(100 / axis(p, 1)) * ceil(100 / axis(p, 2)) * ceil(100 / axis(p, 3));
  };
  EXPECT_EQ(along(mixed_ranks, tile).best(propose_uneven_blocks, on_grid(3)),
            "ceil(100/px)*ceil(100/py)*ceil(100/pz)");
  const Function with_halo = [](const Point& at) {
    return (floor(at[1] / axis(at[0], 1)) + 2) * (floor(at[1] / axis(at[0], 2)) + 2) *
           (floor(at[1] / axis(at[0], 3)) + 2);
  };
  EXPECT_EQ(
      Proposals({mixed_ranks, {20, 31, 50}}, with_halo).best(propose_uneven_blocks, on_grid(3)),
      "(floor(n/px) + 2)*(floor(n/py) + 2)*(floor(n/pz) + 2)");
}

TEST(Products, MultiplyOrAddTheFormulasOfLines) {
  const auto best = [](const Column& p_values, const Function& count) {
    return Proposals({p_values, {4, 6, 8, 10, 12}}, count)
        .best(propose_products, Search(options, {}));
  };
  EXPECT_EQ(best(ranks, [](const Point& at) { return (at[0] - 1) * pow(at[1] + 2, 3); }),
            "(p - 1)*(n + 2)^3");
  EXPECT_EQ(best(cubes,
                 [](const Point& at) {
                   return pow(at[1] + 2 - 2 / std::cbrt(at[0]), 3) - pow(at[1], 3);
                 }),
            "(n + 2 - 2/p^(1/3))^3 - n^3");
}

TEST(Limits, StopACountWhereItStopped) {
  EXPECT_EQ(along(sizes, [](double p) { return std::min(p, 400.0); })
                .best(propose_limits, Search(options, {})),
            "min(p, 400)");
}

TEST(Approximation, KeepsTheSimpleFormulaUnderScatter) {
  Dice dice(3);
  const Function count = [&](const Point& at) {
    return std::round(50 * at[0] * at[0] * dice.between(0.98, 1.02));
  };
  EXPECT_THAT(Proposals({sizes}, count).best(propose_approximations),
              testing::MatchesRegex(R"((49|50)[.0-9]*\*p\^2)"));
}

TEST(Approximation, TakesWhatOutgrowsEveryPowerForAnExponential) {
  const auto fibonacci = [](double p) { return std::round(pow(1.6180339887, p) / std::sqrt(5.0)); };
  EXPECT_EQ(along({10, 15, 20, 25, 30}, fibonacci).best(propose_approximations), "0.447*1.62^p");
}

TEST(Known, FormulasMakeWhatNoSearchWouldFind) {
  Proposals pairs = along({6, 8, 10, 12, 14},
                          [](double p) { return 3 * pow(p, 3) + 7 * pow(floor(5 * p / 8), 3); });
  const Expression p = Expression::parameter(0);
  Dictionary known;
  for (const Expression& formula : {Expression(1), p, pow(p, 3), pow(floor(p * 0.625), 3)})
    known.add(pairs.scorer().design(), {formula, 1});
  EXPECT_EQ(pairs.best(propose_known, known), "3*p^3 + 7*floor(5*p/8)^3");
}

} // namespace
} // namespace pm::test
