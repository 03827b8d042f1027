#include "core/expression_writer.hpp"

#include <gtest/gtest.h>

namespace pm {
namespace {

NormalForm p(int numerator, int denominator = 1, int log = 0) {
  return {1, Monomial::of(0, Factor::of(numerator, denominator, log))};
}

NormalForm n(int power) {
  return {1, Monomial::of(1, Factor::of(power))};
}

const ExpressionWriter readable({"p", "n"}, Notation::readable);

TEST(NormalForm, ProductsExpandAndCancel) {
  EXPECT_EQ(readable((n(1) - NormalForm(2)) * (n(1) + NormalForm(2))), "n^2 - 4");
  EXPECT_EQ(readable(p(1) * n(1) * (NormalForm(1) - p(-1))), "p*n - n");
}

TEST(NormalForm, GrowthIgnoresTheConstantAndCorrections) {
  EXPECT_EQ(readable((NormalForm(1) + p(-1) * 100).growth()), "1/p");
  EXPECT_EQ(readable((n(3) + n(2) * p(-1, 3)).growth()), "n^3");
  EXPECT_EQ(readable((n(1) * p(0, 1, 1) + n(2) - p(1)).growth()), "log2(p)*n^2");
}

} // namespace
} // namespace pm
