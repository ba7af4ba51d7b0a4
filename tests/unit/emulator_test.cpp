#include "src/emulator/emulator.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <random>
#include <string>
#include <vector>

#include "src/common/errors.h"
#include "src/emulator/include/cuda_runtime.h"

namespace {

using emulator::emulate;
using emulator::Extent;

std::string fault_of(Extent grid, Extent block, const std::function<void()>& body) {
  try {
    emulate(grid, block, body);
  } catch (const KernelFault& fault) {
    return fault.what();
  }
  return "no fault";
}

testing::AssertionResult holds(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

class EmulatorInEitherOrder : public testing::TestWithParam<emulator::ThreadOrder> {
  void SetUp() override { emulator::set_thread_order(GetParam()); }
  void TearDown() override { emulator::set_thread_order(emulator::ThreadOrder::ascending); }
};
INSTANTIATE_TEST_SUITE_P(Orders, EmulatorInEitherOrder,
                         testing::Values(emulator::ThreadOrder::ascending,
                                         emulator::ThreadOrder::descending));

TEST_P(EmulatorInEitherOrder, RunsEveryThreadOfRandomGridsOnce) {
  std::mt19937 random(1);
  const auto up_to = [&](unsigned most) { return 1 + static_cast<unsigned>(random() % most); };
  for (int trial = 0; trial < 20; ++trial) {
    const Extent grid{up_to(4), up_to(3), up_to(2)};
    const Extent block{up_to(19), up_to(7), up_to(3)};
    const unsigned block_threads = block.x * block.y * block.z;
    std::vector<int> visits(std::size_t{block_threads} * grid.x * grid.y * grid.z);
    emulate(grid, block, [&] {
      __syncthreads();
      const unsigned which = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
      const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
      atomicAdd(&visits.at(which * block_threads + rank), 1);
    });
    EXPECT_EQ(visits, std::vector<int>(visits.size(), 1));
  }
}

TEST_P(EmulatorInEitherOrder, ShufflesMoveValuesBetweenTheLanesOfEachWarp) {
  emulate({}, {64}, [] {
    const int rank = static_cast<int>(threadIdx.x);
    EXPECT_EQ(__shfl_sync(~0U, rank, 3), rank / 32 * 32 + 3);
    EXPECT_EQ(__shfl_xor_sync(~0U, rank * 0.5, 5), (rank ^ 5) * 0.5);
    EXPECT_EQ(__shfl_up_sync(~0U, rank, 2, 8), rank % 8 < 2 ? rank : rank - 2);
    EXPECT_EQ(__shfl_down_sync(~0U, rank, 16), rank % 32 < 16 ? rank + 16 : rank);
  });
}

TEST_P(EmulatorInEitherOrder, AWarpBarrierWaitsForLanesThatAreStillAtAnEarlierOne) {
  int arrived = 0;
  emulate({}, {32}, [&] {
    if (threadIdx.x < 16) __syncwarp(0xffff);
    ++arrived;
    __syncwarp();
    EXPECT_EQ(arrived, 32);
  });
}

TEST(Emulator, DescendingOrderRunsTheLastThreadFirst) {
  std::vector<unsigned> order;
  emulator::set_thread_order(emulator::ThreadOrder::descending);
  emulate({}, {40}, [&] { order.push_back(threadIdx.x); });
  emulator::set_thread_order(emulator::ThreadOrder::ascending);
  EXPECT_EQ(order.size(), 40U);
  EXPECT_TRUE(std::is_sorted(order.rbegin(), order.rend()));
}

TEST_P(EmulatorInEitherOrder, ABarrierWaitsOnlyForTheThreadsThatAreLeft) {
  emulate({}, {8, 8}, [] {
    if (threadIdx.y < 4 || threadIdx.x == 5) return;
    EXPECT_EQ(__syncthreads_count(1), 4 * 7);
  });
}

TEST(Emulator, WaitingAtDifferentBarriersIsAFaultThatNamesThreadAndLine) {
  const int line = __LINE__ + 3;
  try {
    emulate({2}, {64}, [] {
      if (threadIdx.x < 32 || blockIdx.x == 0) __syncthreads();
      if (threadIdx.x >= 32 && blockIdx.x == 1) __syncthreads();
    });
    FAIL();
  } catch (const emulator::Fault& fault) {
    EXPECT_TRUE(holds(fault.what(), "thread (32, 0) waits at the __syncthreads()"));
    EXPECT_TRUE(holds(fault.finding.file, "emulator_test.cpp"));
    EXPECT_EQ(fault.finding.line, line);
    EXPECT_EQ(fault.finding.block.value().x, 1U);
  }

  int finished = 0;
  emulate({}, {8, 8}, [&] { ++finished; });
  EXPECT_EQ(finished, 64) << "threads stranded by the fault must start afresh";
}

TEST(Emulator, AWarpBarrierThatCanNeverFillIsAFault) {
  const std::string fault = fault_of({}, {32}, [] {
    if (threadIdx.x == 0) __syncwarp();
    __syncthreads();
  });
  EXPECT_TRUE(holds(fault, "warp barrier"));
}

TEST(Emulator, ALaunchPastCudasLimitsIsAFaultThatNamesTheLimit) {
  EXPECT_TRUE(
      holds(fault_of({}, {64, 64}, [] {}), "4096 threads in a block; CUDA allows 1 to 1024"));
  EXPECT_TRUE(holds(fault_of({1, 65536}, {}, [] {}), "65535"));
  EXPECT_TRUE(holds(fault_of({0}, {}, [] {}), "has 0 blocks"));
  EXPECT_TRUE(holds(fault_of({}, {1, 1, 65}, [] {}), "1 to 64"));
}

TEST(Emulator, AnExceptionInAThreadReachesTheCaller) {
  EXPECT_EQ(fault_of({}, {4}, [] { throw KernelFault("from inside"); }), "from inside");
}

TEST(Emulator, AnIllegalAddressIsAFaultEachTimeAndNotACrash) {
  void* page = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const auto store_from_thread_2 = [&] {
    if (threadIdx.x == 2) *static_cast<volatile int*>(page) = 1;
  };
  EXPECT_TRUE(
      holds(fault_of({}, {4}, store_from_thread_2), "(2, 0) of block (0, 0) uses an illegal"));
  EXPECT_TRUE(
      holds(fault_of({}, {4}, store_from_thread_2), "(2, 0) of block (0, 0) uses an illegal"));
  munmap(page, 4096);
}

TEST(CudaShim, VectorTypesHaveCudasAlignment) {
  EXPECT_EQ(alignof(float2), 8U);
  EXPECT_EQ(alignof(float4), 16U);
  EXPECT_EQ(alignof(double2), 16U);
  EXPECT_EQ(alignof(uint2), 8U);
  EXPECT_EQ(make_int4(1, 2, 3, 4).w, 4);
}

}  // namespace
