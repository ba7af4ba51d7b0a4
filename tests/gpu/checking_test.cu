#include "tests/gpu/gpu_test.h"
#include "tests/support/faulty_kernels.cuh"

using namespace checking;

using CheckOnGpu = OnGpu;

TEST_F(CheckOnGpu, CatchesEveryPlantedFault) {
  for (const Type type : ALL_TYPES) expect_planted_faults_are_caught(*device, type);
}

TEST_F(CheckOnGpu, CatchesADroppedTermInALongSum) {
  expect_a_dropped_term_is_caught_in_a_long_sum(*device);
}

TEST_F(CheckOnGpu, HasTheSameReferenceAsTheHost) {
  const std::unique_ptr<Device> host = open_emulator();
  const Shape shape = shape_of("70x67x131", 8);
  for (const Type type : ALL_TYPES) {
    std::vector<double> values[2];
    for (const int side : {0, 1}) {
      Matrices matrices(side == 0 ? *device : *host, type, /*margins=*/true);
      matrices.load(shape, Fill::random);
      matrices.compute_reference();
      values[side] = matrices.download<double>(matrices.reference().values, shape.m * shape.n);
    }
    EXPECT_EQ(values[0], values[1]) << name_of(type);
  }
}
