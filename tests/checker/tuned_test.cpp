// The tuned kernel under the access checker: split k, flags and fences between blocks, warp sums.

#include "tests/support/products.h"

using namespace checking;

KernelCode tuned_traced(int block);

TEST(Tuned, GetsNoComplaintFromTheAccessChecker) {
  for (const char* size : {"1", "97x129x17", "5x5x250", "5x300x130", "300x1x200", "1x300x200"}) {
    expect_right(*open_emulator(), {tuned_traced(16)}, {shape_of(size)});
  }
  expect_right(*open_emulator(), {tuned_traced(16)}, {shape_of("40x40x100", 4), Type::float64});
}
