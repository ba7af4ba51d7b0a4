// The tuned kernel under the access checker: split k, flags and fences between blocks, warp sums.

#include "tests/support/products.h"

KernelCode tuned_traced(int block);

TEST(Tuned, GetsNoComplaintFromTheAccessChecker) {
  for (const char* size : {"1", "97x129x17", "5x5x250", "5x300x130", "3x1300x100", "300x1x200",
                           "1x300x200", "40x40x700", "200x260x40"}) {
    for (const Type type : {Type::float32, Type::float64}) {
      for (const int pad : {1, 4}) {
        expect_right(*cpu::open_device(), {tuned_traced(16)}, {shape_of(size, pad), type});
      }
    }
  }
}
