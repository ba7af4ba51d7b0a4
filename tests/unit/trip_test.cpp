#include "src/harness/trip.h"

#include <gtest/gtest.h>

#include "src/product/blocks.h"
#include "src/product/kernel_table.h"

namespace {

// Stands in for matmul.cu's code, and forgets to bring back so many rows of C.
template <int LOST_ROWS>
TripTimes multiply_on_host(const KernelCode& /*code*/, const Operands& operands) {
  const Product<float> product = operands.as<float>();
  const auto [m, n, k, lda, ldb, ldc] = product.shape;
  for (int row = 0; row < m - LOST_ROWS; ++row) {
    for (int col = 0; col < ldc; ++col) {
      float sum = 0;
      for (int i = 0; i < k && col < n; ++i) {
        sum += product.a[row * lda + i] * product.b[i * ldb + col];
      }
      product.c[row * ldc + col] = sum;
    }
  }
  return {1, 2, 3};
}

std::optional<harness::Trip> trip_of(harness::MultiplyFromHost multiply, const char* kernel,
                                     const Shape& shape) {
  const std::unique_ptr<checking::Device> device = checking::open_emulator();
  checking::Matrices matrices(*device, Type::float32, /*margins=*/true);
  matrices.load(shape, checking::Fill::random);
  matrices.compute_reference();
  return harness::make_trips(multiply, find_kernel(kernel)->emulated(block_sizes().front()), 3,
                             *device, matrices);
}

constexpr Shape PADDED{5, 7, 9, 12, 8, 8};

TEST(Trip, GivesItsTimesAndIgnoresWhatComesBackInThePadding) {
  const harness::Trip trip =
      trip_of(multiply_on_host<0>, "global", PADDED).value_or(harness::Trip{{}, -1});
  EXPECT_EQ(trip.wrong_elements, 0);
  EXPECT_EQ(trip.seconds.copy_in, 1);
  EXPECT_EQ(trip.seconds.copy_back, 3);
}

TEST(Trip, CountsEveryElementThatAShortCopyLeavesBehind) {
  EXPECT_EQ(trip_of(multiply_on_host<2>, "global", PADDED).value_or(harness::Trip{}).wrong_elements,
            14);
}

TEST(Trip, IsNotMadeWithWhatOneLaunchCannotDo) {
  EXPECT_FALSE(trip_of(multiply_on_host<0>, "tuned", PADDED));
  EXPECT_FALSE(trip_of(multiply_on_host<0>, "global", {32 * MAX_GRID_Y + 1, 1, 1, 1, 1, 1}));
}

}  // namespace
