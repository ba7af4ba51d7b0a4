#include "src/gpu/check.h"
#include "src/gpu/harness_kernels.h"
#include "tests/gpu/gpu_test.h"

using namespace checking;

namespace {

using ReferenceOnGpu = OnGpu;

std::vector<double> reference_with(Matrices& matrices, int double_cost) {
  gpu::queue_reference(matrices.operands(), matrices.reference(), double_cost);
  return matrices.download<double>(matrices.reference().values,
                                   matrices.shape().m * matrices.shape().n);
}

// The absurd cost also cuts the work into launches of one tile for each multiprocessor.
TEST_F(ReferenceOnGpu, IsTheSameOnACardWithSlowDoubles) {
  const Shape shape = shape_of("1100x1030x777", 8);
  for (const Fill fill : FLOAT_FILLS) {
    Matrices matrices(*device, Type::float32, /*margins=*/true);
    matrices.load(shape, fill);
    const std::vector<double> slow = reference_with(matrices, 1 << 20);
    const std::vector<double> fast = reference_with(matrices, 2);
    const std::vector<float> magnitudes =
        matrices.download<float>(matrices.reference().magnitudes, fast.size());
    int different = 0;
    for (std::size_t i = 0; i < fast.size(); ++i) {
      const bool same = slow[i] == fast[i] || (std::isnan(slow[i]) && std::isnan(fast[i])) ||
                        std::abs(slow[i] - fast[i]) <= 0x1p-38 * magnitudes[i];
      different += same ? 0 : 1;
    }
    EXPECT_EQ(different, 0) << "fill " << static_cast<int>(fill);
  }
}

TEST_F(ReferenceOnGpu, OfWholeNumbersIsExactlyTheHosts) {
  const std::unique_ptr<Device> host = open_emulator();
  for (const Type type : ALL_TYPES) {
    Matrices on_gpu(*device, type, /*margins=*/true);
    Matrices on_host(*host, type, /*margins=*/true);
    on_gpu.load(shape_of("70x67x1031"), Fill::whole);
    on_host.load(on_gpu.shape(), Fill::whole);
    on_host.compute_reference();
    EXPECT_EQ(reference_with(on_gpu, 32),
              on_host.download<double>(on_host.reference().values, 70 * 67));
  }
}

// As on a slice of one, which cuts fills and comparisons of this size into three launches.
TEST_F(ReferenceOnGpu, AComparisonInPiecesCountsEveryElementOnce) {
  gpu::multiprocessors_in_slice = 1;
  Matrices matrices(*device, Type::float32, /*margins=*/true);
  matrices.load(shape_of("2300x2100x3"), Fill::positive);
  matrices.compute_reference();
  matrices.run(code_of("global"));
  EXPECT_TRUE(matrices.compare().passed());
  KernelCode idle;
  idle.multiply = [](const Operands& /*operands*/) {};
  matrices.run(idle);
  EXPECT_EQ(matrices.compare().wrong, 2300 * 2100);
  gpu::multiprocessors_in_slice = 0;
}

}  // namespace
