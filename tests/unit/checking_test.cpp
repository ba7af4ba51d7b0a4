#include <cfloat>

#include "src/common/errors.h"
#include "src/product/kernel_table.h"
#include "tests/support/faulty_kernels.cuh"

using namespace checking;

namespace {

TEST(Check, CatchesEveryPlantedFault) {
  for (const Type type : ALL_TYPES) expect_planted_faults_are_caught(*open_emulator(), type);
}

TEST(Check, CatchesADroppedTermInALongSum) {
  expect_a_dropped_term_is_caught_in_a_long_sum(*open_emulator());
}

TEST(Check, CatchesEitherMissingBarrierOnTheEmulator) {
  for (const Type type : ALL_TYPES) {
    const Trial trial{shape_of("16"), type};
    EXPECT_TRUE(mentions(fault_found<Fault::lacks_first_barrier>(*open_emulator(), trial),
                         "__syncthreads"));
    EXPECT_TRUE(mentions(fault_found<Fault::lacks_second_barrier>(*open_emulator(), trial),
                         "__syncthreads"));
  }
}

TEST(Check, PassesARightKernelOnLongSums) {
  for (const Fill fill : {Fill::random, Fill::positive}) {
    for (const char* size : {"5x5x2048", "5x5x4096", "5x5x16001"}) {
      expect_right(*open_emulator(), {find_kernel("global")->emulated(8)},
                   {shape_of(size), Type::float32, fill});
    }
  }
}

TEST(Check, AllowsNonFiniteValuesJustWhereAFloatProductHasThem) {
  const Reference reference{nullptr, nullptr, 100, false};
  EXPECT_TRUE(is_right(INFINITY, 1e40, INFINITY, reference));
  EXPECT_TRUE(is_right(NAN, NAN, NAN, reference));
  EXPECT_TRUE(is_right(NAN, 1.0, INFINITY, reference));  // terms that overflow and cancel
  EXPECT_FALSE(is_right(FLT_MAX, 1e40, INFINITY, reference));
  EXPECT_FALSE(is_right(1e37F, 1.0, INFINITY, reference));
  EXPECT_FALSE(is_right(1.0F, NAN, NAN, reference));
  EXPECT_FALSE(is_right(INFINITY, 1e38, 1e38F, reference));
  EXPECT_FALSE(is_right(poison<float>(Operand::c), NAN, NAN, reference));
}

TEST(Check, HasAnAbsoluteFloorForUnderflowAndNoMore) {
  const Reference reference{nullptr, nullptr, 100, false};
  EXPECT_TRUE(is_right(0.0F, 1e-44, 0.0F, reference));
  EXPECT_FALSE(is_right(0.0F, 1e-40, 1e-40F, reference));
}

TEST(Reference, KeepsWhatADoubleSumLoses) {
  ReferenceSum<double> sum;
  sum.add(1 + 0x1p-30, 1 + 0x1p-30);
  sum.add(0x1p-35, 0x1p-35);
  sum.add(-1, 1 + 0x1p-29);
  EXPECT_EQ(sum.value(), 0x1p-60 + 0x1p-70);
}

TEST(Matrices, RefuseWhatCannotFitBeforeAllocating) {
  const std::unique_ptr<Device> device = open_emulator();
  Matrices matrices(*device, Type::float32, /*margins=*/true);
  KernelCode greedy;
  greedy.scratch_bytes = [](Type, const Shape&) { return std::size_t{1} << 50; };
  const std::string message =
      message_of<RunError>([&] { matrices.reserve({shape_of("4")}, {greedy}); });
  EXPECT_TRUE(mentions(message, "need 1073741824 MiB"));
  EXPECT_TRUE(mentions(message, "MiB are free"));
  EXPECT_EQ(matrices.bytes_held(), 0U);
}

}  // namespace
