#include "core/model_text.hpp"

#include <gtest/gtest.h>

namespace pm {
namespace {

NormalForm p(int numerator, int denominator = 1, int log = 0) {
  return {1, Monomial::of(0, Factor::of(numerator, denominator, log))};
}

NormalForm n(int power) {
  return {1, Monomial::of(1, Factor::of(power))};
}

const ModelWriter readable({"p", "n"}, Notation::readable);

TEST(NormalForm, ProductsExpandAndCancel) {
  EXPECT_EQ(readable((n(1) - NormalForm(2)) * (n(1) + NormalForm(2))), "n^2 - 4");
  EXPECT_EQ(readable(p(1) * n(1) * (NormalForm(1) - p(-1))), "p*n - n");
}

TEST(NormalForm, GrowthIgnoresTheConstantAndCorrections) {
  EXPECT_EQ(readable((NormalForm(1) + p(-1) * 100).growth()), "1/p");
  EXPECT_EQ(readable((n(3) + n(2) * p(-1, 3)).growth()), "n^3");
  EXPECT_EQ(readable((n(1) * p(0, 1, 1) + n(2) - p(1)).growth()), "log2(p)*n^2");
}

TEST(Model, IsCutOffWhereAFormulaWouldTurnNegative) {
  const Range range{{2, 100}, {32, 500}};
  EXPECT_EQ(readable(Model::non_negative(n(2) - n(1), range)), "n^2 - n");
  const Model rows = Model::non_negative(n(1) * p(-1) - NormalForm(2), range);
  EXPECT_EQ(readable(rows), "max(0, n/p - 2)");
  EXPECT_EQ(rows({4, 100}), 23);
  EXPECT_EQ(rows({4096, 100}), 0);
}

TEST(ModelWriter, PythonKeepsEveryDigitAndValidNames) {
  const ModelWriter python({"mesh size", "lambda"}, Notation::python);
  EXPECT_EQ(python(p(2, 3, 2) * n(-1) * (1.0 / 3)),
            "0.3333333333333333*mesh_size**(2/3)*log2(mesh_size)**2/lambda_");
}

TEST(ModelWriter, Latex) {
  EXPECT_EQ(ModelWriter({"p", "n_x"}, Notation::latex)(p(1, 2, 1) * n(2) * 2.5e-7),
            "2.5 \\cdot 10^{-7} \\cdot p^{1/2} \\cdot \\log_2(p) \\cdot \\textit{n\\_x}^{2}");
}

} // namespace
} // namespace pm
