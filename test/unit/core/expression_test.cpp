#include "core/expression_parser.hpp"
#include "core/expression_writer.hpp"
#include "core/fraction.hpp"
#include "core/pieces.hpp"
#include "core/process_grid.hpp"
#include "core/simplify.hpp"

#include <gmock/gmock.h>

#include <random>

namespace pm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::vector<std::string> parameters{"p", "n"};
const ExpressionWriter readable(parameters, Notation::readable);
const ExpressionWriter python(parameters, Notation::python);
const ExpressionWriter whole(parameters, Notation::whole);

Expression read(const std::string& text, Syntax syntax = Syntax::arithmetic) {
  return parse_expression(text, names_of(parameters), syntax);
}

double number(const std::string& text) {
  return parse_expression(text, {{"n", 12}, {"p", 8}}).constant();
}

TEST(Expression, AddsLikeTermsAndKeepsBrackets) {
  EXPECT_EQ(readable(read("n + 3 + n^2 + 2*n - 3")), "n^2 + 3*n");
  EXPECT_EQ(readable(read("4*(n + 1)*(2*n + 2)*(n + 1)/2")), "4*(n + 1)^3");
  EXPECT_EQ(readable(read("n*(n - 1)/2")), "n*(n - 1)/2");
  EXPECT_EQ(readable(read("(n + 1)*p/(n + 1)")), "p");
  EXPECT_EQ(readable(read("cbrt(p)^3")), "p");
}

TEST(Expression, RoundsWhatIsWholeToItself) {
  EXPECT_EQ(read("floor(p^(1/3))")({64, 0}), 4);
  EXPECT_EQ(read("ceil(n/3)")({0, 300}), 100);
  EXPECT_EQ(read("floor(5*n/8)^3")({0, 42}), 26 * 26 * 26);
}

TEST(Expression, EvaluatesTheAxesOfAGrid) {
  EXPECT_THAT(process_grid(72, 2), ElementsAre(9, 8));
  EXPECT_THAT(process_grid(512, 3), ElementsAre(8, 8, 8));
  EXPECT_THAT(process_grid(14, 3), ElementsAre(7, 2, 1));
  EXPECT_THAT(process_grid(99999989, 2), ElementsAre(99999989, 1));
  EXPECT_EQ(read("ceil(n/grid(p, 3, 1))")({48, 100}), 25);
  EXPECT_NEAR(read("grid(p, 2, 1)")({2.25, 0}), 1.5, 1e-12);
}

TEST(Expression, IsCutOffWhereItWouldTurnNegative) {
  const Range range{{2, 100}, {32, 500}};
  EXPECT_EQ(readable(non_negative(read("n^2 - n"), range)), "n^2 - n");
  const Expression rows = non_negative(read("n/p - 2"), range);
  EXPECT_EQ(readable(rows), "max(0, n/p - 2)");
  EXPECT_EQ(rows({4, 100}), 23);
  EXPECT_EQ(rows({4096, 100}), 0);
}

TEST(SmoothView, HoldsAtLargeValues) {
  const auto smooth = [](const char* text) { return readable(read(text).normal_form()); };
  EXPECT_EQ(smooth("2*(floor(n/2) + 1)^2"), "n^2/2 + 2*n + 2");
  EXPECT_EQ(smooth("p*min(n, 400)"), "400*p");
  EXPECT_EQ(smooth("max(n, 400)"), "n");
  EXPECT_EQ(smooth("n/grid(p, 3, 2)"), "n/p^(1/3)");
  EXPECT_EQ(smooth("log2(8*n^2*p)"), "log2(p) + 2*log2(n) + 3");
  EXPECT_EQ(smooth("3*2^(n + 1)"), "6*2^n");
}

TEST(SmoothView, GrowthIsASetOfLeadingTerms) {
  const auto growth = [](const char* text) { return readable(read(text).normal_form().leading()); };
  EXPECT_EQ(growth("5*p + 2*n^3 + n"), "n^3 + p");
  EXPECT_EQ(growth("n^6 + 2^n"), "2^n");
  EXPECT_EQ(growth("1 + 100/p"), "1/p");
  EXPECT_EQ(growth("7"), "1");
}

TEST(Simplify, WritesWhatAPersonWould) {
  const auto tidy = [](const char* text) { return readable(simplified(read(text))); };
  EXPECT_EQ(tidy("4*n^3 + 12*n^2 + 12*n + 4"), "4*(n + 1)^3");
  EXPECT_EQ(tidy("26 - 54/p^(1/3) + 36/p^(2/3) - 8/p"), "(3 - 2/p^(1/3))^3 - 1");
  EXPECT_EQ(tidy("n*(n + 1) + n*(n - 1)"), "2*n^2");
  EXPECT_EQ(tidy("n^2 + 3*n + 7"), "n^2 + 3*n + 7");
  EXPECT_EQ(readable(without_scale(read("n^2/2 - n/2"))), "n^2 - n");
}

TEST(Fraction, IsTheSimplestInAnInterval) {
  EXPECT_EQ(simplest_between(0.61, 0.66).value(), 5.0 / 8);
  EXPECT_EQ(snapped(0.1 * 3), 0.3);
  EXPECT_FALSE(as_short_fraction(M_PI));
}

TEST(Pieces, AreFoundAgainInTheirOrder) {
  const Expression n = Expression::parameter(1);
  const std::vector<Piece> pieces =
      pieces_of(Piece{3, n - 40}.expression() + 1 + Piece{2, n, 40}.expression());
  ASSERT_EQ(pieces.size(), 2U);
  EXPECT_EQ(readable(pieces[0].expression()), "2*min(40, max(0, n))");
  EXPECT_EQ(readable(pieces[1].expression()), "3*max(0, n - 40)");
}

TEST(ExpressionWriter, DividesOnceForPeople) {
  EXPECT_EQ(readable(read("29/p^(2/3)/507")), "29/(507*p^(2/3))");
  EXPECT_EQ(readable(read("4/p/n")), "4/(p*n)");
}

TEST(ExpressionWriter, PythonKeepsEveryDigitAndValidNames) {
  const ExpressionWriter odd({"mesh size", "lambda"}, Notation::python);
  EXPECT_EQ(odd(read("p^(2/3)*log2(p)^2/n/3")),
            "0.3333333333333333*mesh_size**(2/3)*log2(mesh_size)**2/lambda_");
}

TEST(ExpressionWriter, PythonRoundsWithFloorDivision) {
  EXPECT_EQ(python(read("floor(5*n/8)^3")), "(5*n//8)**3");
  EXPECT_EQ(python(read("ceil(n^2/p/3)")), "(-(-n**2//(3*p)))");
  EXPECT_EQ(python(read("floor(sqrt(n))")), "((n**(1/2) + 1e-09)//1)");
  EXPECT_EQ(python(read("n/grid(p, 3, 1)")), "n/(p**(1/3))");
  EXPECT_EQ(python(read("3^n")), "3**n");
}

TEST(ExpressionWriter, Latex) {
  const ExpressionWriter latex({"p", "n_x"}, Notation::latex);
  EXPECT_EQ(latex(read("2.5e-7*sqrt(p)*log2(p)*n^2")),
            "2.5 \\cdot 10^{-7} \\cdot p^{1/2} \\cdot \\log_2(p) \\cdot \\textit{n\\_x}^{2}");
  EXPECT_EQ(latex(read("floor(p/3)")), "\\lfloor p/3 \\rfloor");
}

TEST(ExpressionWriter, NamesIterationsOnlyWhenAsked) {
  const Expression factor =
      Expression::apply(Expression::Kind::iterations, {read("min(200, 3*n)")}, "a.c:4");
  ExpressionWriter write = readable;
  EXPECT_EQ(write(factor * read("n^2")), "n^2*min(200, 3*n)");
  write.name_iterations({factor});
  EXPECT_EQ(write(factor * read("n^2")), "iterations*n^2");
}

TEST(ExpressionParser, ComputesNumbersAsC) {
  EXPECT_EQ(number("n / p * p"), 12);
  EXPECT_EQ(number("-2^2 + 2^3^2"), 508);
  EXPECT_EQ(number("mod(n, p) == 4 && p > 2 || 0"), 1);
  EXPECT_EQ(number("n <= 11 ? 1 : n != p ? 2 : 3"), 2);
  EXPECT_EQ(number("min(n, p, 9) + max(1, 2) + abs(-1) + round(2.5) + cbrt(27)"), 17);
  EXPECT_EQ(number("sum(1, 2, 3) + avg(2, 4) + sign(-n) + rint(1.4) + ln(_e)"), 10);
  EXPECT_EQ(number("n > 20 ? grid(0.5, 2, 1) : grid(n, 2, 1)"), 4);
}

TEST(ExpressionParser, ConditionsOnParametersHoldAtEveryPoint) {
  const Expression choice = read("mod(n, 2) == 0 && p < 8 ? n/2 : p");
  EXPECT_EQ(choice({4, 10}), 5);
  EXPECT_EQ(choice({4, 11}), 4);
  EXPECT_EQ(choice({8, 10}), 8);
}

TEST(ExpressionParser, ReadsBoundsAsPeopleWriteThem) {
  const std::vector<std::string> names{"p", "n", "s", "steps"};
  const auto bound = [&](const char* text) {
    return ExpressionWriter(names, Notation::readable)(
        parse_expression(text, names_of(names), Syntax::mathematical).normal_form().leading());
  };
  EXPECT_EQ(bound("n log n"), "n*log2(n)");
  EXPECT_EQ(bound("3np²·s"), "p^2*n*s");
  EXPECT_EQ(bound("n log(n p) - n"), "log2(p)*n + n*log2(n)");
  EXPECT_EQ(bound("steps*n**3/p + log^2 p"), "n^3*steps/p + log2(p)^2");
  EXPECT_EQ(bound("sqrt(s) (n/p)^{2/3}"), "n^(2/3)*s^(1/2)/p^(2/3)");
  EXPECT_EQ(bound("n^1.5 √p"), "p^(1/2)*n^(3/2)");
  EXPECT_EQ(bound("n 2^n"), "n*2^n");
}

TEST(ExpressionParser, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", "ends too early"},          {"m + 1", "m is no parameter"},
      {"(n", "')' is missing"},        {"n)", "unexpected ')'"},
      {"n = 2", "compare with =="},    {"1, 2", "several values"},
      {"sin(n)", "cannot hold sin"},   {"mod(n)", "takes 2 arguments"},
      {"grid(p, 9, 1)", "grid takes"}, {std::string(5000, '('), "nested"}};
  for (const auto& fault : faults)
    EXPECT_THAT([&] { read(fault.first); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(fault.second)));
}

TEST(ExpressionParser, ReadsBackWhatIsWritten) {
  std::mt19937 dice(2);
  const std::vector<std::string> words{"n",  "p",   "log2(n)", "(",      ")",
                                       "^2", "2",   "/",       "+",      "-",
                                       "*",  "0.3", "floor(",  "min(7,", "*grid(p,2,1)"};
  int accepted = 0;
  for (int trial = 0; trial < 40000; ++trial) {
    std::string text;
    while (dice() % 8 != 0)
      text += words[dice() % words.size()];
    Expression expression;
    try {
      expression = read(text, trial % 2 == 0 ? Syntax::arithmetic : Syntax::mathematical);
    } catch (const std::invalid_argument& error) {
      EXPECT_STRNE(error.what(), "");
      continue;
    }
    if (const double value = expression({12, 37}); std::abs(value) < 1e12) {
      ++accepted;
      EXPECT_NEAR(read(whole(expression))({12, 37}), value, 1e-9 * (1 + std::abs(value))) << text;
      EXPECT_NEAR(simplified(expression)({12, 37}), value, 1e-9 * (1 + std::abs(value))) << text;
    }
  }
  EXPECT_GT(accepted, 1000);
}

} // namespace
} // namespace pm
