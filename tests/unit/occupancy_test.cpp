#include "src/profile/occupancy.h"

#include <gtest/gtest.h>

#include <random>

#include "src/explain/geometry.h"
#include "src/product/compiled_kernels.h"
#include "src/profile/generations.h"

using namespace explain;
using namespace profile;

namespace {

std::vector<Limit> limits(int capability, int threads, std::optional<Footprint> footprint) {
  return limits_on_blocks(capability, capacity_of(capability).value_or(Capacity{}), threads,
                          footprint);
}

TEST(Occupancy, SmallBlocksOnTuringAreLimitedByTheirNumber) {
  EXPECT_EQ(tightest(limits(75, 32, Footprint{16, 0})), 16);
  EXPECT_EQ(tightest_resources(limits(75, 32, Footprint{16, 0})), "blocks");
}

TEST(Occupancy, OneBlockOf1024LeavesAThirdOfCapability86Empty) {
  EXPECT_EQ(tightest(limits(86, 1024, std::nullopt)), 1);
  EXPECT_DOUBLE_EQ(occupancy_of(1, 1024, capacity_of(86).value_or(Capacity{})), 2.0 / 3);
}

TEST(Occupancy, RegistersAreGivenOutEightToAThreadAtATime) {
  EXPECT_EQ(tightest(limits(90, 256, Footprint{32, 0})), 8);
  EXPECT_EQ(tightest(limits(90, 256, Footprint{33, 0})), 6);
  EXPECT_EQ(tightest_resources(limits(90, 256, Footprint{33, 0})), "registers");
}

TEST(Occupancy, NewerCardsKeepAKibibyteOfSharedMemoryForEachBlock) {
  EXPECT_EQ(tightest(limits(61, 64, Footprint{16, 48 * 1024})), 2);
  EXPECT_EQ(tightest(limits(86, 64, Footprint{16, 25 * 1024})), 3);
}

TEST(Occupancy, EveryResourceThatRunsOutIsNamed) {
  EXPECT_EQ(tightest_resources(limits(90, 1024, Footprint{32, 8192})), "threads and registers");
}

TEST(Occupancy, AnUnlistedCapabilityIsUnknown) { EXPECT_FALSE(capacity_of(99)); }

TEST(Generations, AnUnlistedCapabilityIsTakenForTheOneBefore) {
  EXPECT_EQ(nearest_generation(91).capability, 90);
  EXPECT_EQ(nearest_generation(61).capability, 61);
  EXPECT_EQ(find_generation(91), nullptr);
  EXPECT_EQ(nearest_generation(88).shared_kib, 100);
  EXPECT_EQ(nearest_generation(101).threads, 1536);
}

TEST(Footprint, IsReadFromTheAssemblersReport) {
  const std::vector<CompiledKernel> kernels = kernels_in_report(
      "ptxas info    : Compiling entry function '_Z6helperPf' for 'sm_75'\n"
      "ptxas info    : Used 8 registers\n"
      "ptxas info    : Compiling entry function '_ZN1g12multiply_a_bIdLi16EEEvPKT_' for 'sm_90a'\n"
      "ptxas info    : Used 32 registers, used 1 barriers, 4096 bytes smem\n");
  ASSERT_EQ(kernels.size(), 1U);
  const Footprint found =
      compiled_among(kernels, "a_b", Type::float64, 16, 90).value_or(CompiledKernel{}).footprint;
  EXPECT_EQ(found.registers_per_thread, 32);
  EXPECT_EQ(found.shared_bytes_per_block, 4096);
}

TEST(SharedLoads, AreThoseReportedForTheSameFunctionAndCard) {
  const std::vector<CompiledKernel> kernels = kernels_in_report(
      "ptxas info    : Compiling entry function '_Z10multiply_aIfLi8EE' for 'sm_50'\n"
      "ptxas info    : Compiling entry function '_Z10multiply_aIfLi8EE' for 'sm_90'\n"
      "ptxas info    : Shared loads of '_Z10multiply_aIfLi16EE' for 'sm_90': 7 narrow, 8 pairs, 9 "
      "quads\n"
      "ptxas info    : Shared loads of '_Z10multiply_aIfLi8EE' for 'sm_90': 32 narrow, 0 pairs, 8 "
      "quads\n");
  ASSERT_EQ(kernels.size(), 2U);
  EXPECT_FALSE(kernels[0].shared_loads);
  EXPECT_EQ(kernels[1].shared_loads, (LoadWidths{32, 0, 8}));
}

TEST(Footprint, ComesFromTheNewestCodeThatTheCardCanRun) {
  const std::vector<CompiledKernel> kernels{{"global", Type::float32, 16, 80, {30, 0}},
                                            {"global", Type::float32, 16, 86, {31, 0}},
                                            {"global", Type::float32, 32, 86, {40, 0}},
                                            {"global", Type::float64, 16, 86, {50, 0}}};
  const auto registers = [&](int capability) {
    return compiled_among(kernels, "global", Type::float32, 16, capability)
        .value_or(CompiledKernel{})
        .footprint.registers_per_thread;
  };
  EXPECT_EQ(registers(80), 30);
  EXPECT_EQ(registers(89), 31);
  EXPECT_EQ(registers(90), 0);
}

TEST(Geometry, AgreesWithTheLaunchAndAccountsForEveryBlockOnRandomShapes) {
  std::mt19937 random(3);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int trial = 0; trial < 500; ++trial) {
    const Tiling tiling{8, 8, up_to(70), up_to(70), up_to(32), trial % 2 == 0};
    const Shape shape{up_to(5000), up_to(5000), up_to(5000), 0, 0, 0};
    const Geometry geometry = geometry_of(tiling, shape);
    ASSERT_EQ(geometry.grid.x, grid_for(tiling, shape.m, shape.n).x);
    ASSERT_EQ(geometry.grid.y, grid_for(tiling, shape.m, shape.n).y);
    ASSERT_TRUE(geometry.edge_rows >= 1 && geometry.edge_rows <= tiling.rows);
    ASSERT_TRUE(geometry.padded_share >= 0 && geometry.padded_share < 1);

    const int multiprocessors = up_to(140);
    const Rounds rounds = rounds_of(geometry.blocks, multiprocessors);
    ASSERT_TRUE(rounds.blocks_in_last >= 1 && rounds.blocks_in_last <= multiprocessors);
    ASSERT_EQ((rounds.count - 1) * multiprocessors + rounds.blocks_in_last, geometry.blocks);
  }
}

}  // namespace
