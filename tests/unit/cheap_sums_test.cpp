#include "src/checking/cheap_sums.h"

#include <gtest/gtest.h>

#include "src/checking/reference.h"

using namespace checking;

namespace {

template <typename Sum>
Sum dot_product(Fill fill, int row, int k) {
  Sum sum;
  for (int i = 0; i < k; ++i) {
    sum.add(input_at<float>(fill, Operand::a, row, i), input_at<float>(fill, Operand::b, i, row));
    if constexpr (!std::is_same_v<Sum, ReferenceSum<float>>) {
      if ((i + 1) % FOLD_TERMS == 0) sum.fold();
    }
  }
  return sum;
}

// The tightest tolerance is 2^-21 of the magnitude.
TEST(CompensatedSum, IsWithinAMillionthOfTheToleranceOfASumInDouble) {
  for (const Fill fill : {Fill::random, Fill::positive, Fill::normal, Fill::digits}) {
    for (int row = 0; row < 16; ++row) {
      const int k = (1 << row) + row;
      const auto cheap = dot_product<CompensatedSum>(fill, row, k);
      const auto in_double = dot_product<ReferenceSum<float>>(fill, row, k);
      EXPECT_NEAR(cheap.value(), in_double.value(), 0x1p-41 * in_double.magnitude) << k;
      EXPECT_EQ(cheap.magnitude, in_double.magnitude);
    }
  }
}

TEST(WholeSum, StaysExactWhereAFloatWouldStall) {
  WholeSum sum;
  constexpr int TERMS = 2000001;
  for (int i = 1; i <= TERMS; ++i) {
    sum.add(3, 3);
    if (i % FOLD_TERMS == 0) sum.fold();
  }
  EXPECT_EQ(sum.value(), 9.0 * TERMS);
}

}  // namespace
