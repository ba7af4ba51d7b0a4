#include "src/explain/traffic.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "src/common/errors.h"
#include "src/explain/geometry.h"
#include "src/explain/placed_loads.h"
#include "src/explain/tag_passes.h"
#include "src/harness/kernel_table.h"

namespace {

using cpu::Memory;

KernelCode traced(const char* name, int block) { return find_kernel(name)->traced(block); }

Shape square(int n) { return {n, n, n, n, n, n}; }

Traffic count(const char* name, int block, const Shape& shape) {
  return TrafficCounter(traced(name, block), Type::float32).count(shape);
}

// Every block at full depth, with none of the counter's short cuts.
Traffic trace_everything(const KernelCode& code, Type type, const Shape& shape) {
  const Grid blocks = geometry_of(code.tiling, shape).grid;
  const cpu::Extent grid{static_cast<unsigned>(blocks.x), static_cast<unsigned>(blocks.y)};
  Traffic traffic;
  const auto tally = [&](const cpu::Request& request) {
    const RequestCost cost = cost_of(request);
    (request.is_store ? traffic.stores : traffic.loads)[static_cast<int>(request.memory)].add(
        {1, 1.0 * cost.sectors, 1.0 * cost.lines, 1.0 * cost.passes});
  };
  for (unsigned y = 0; y < grid.y; ++y) {
    for (unsigned x = 0; x < grid.x; ++x) cpu::trace_block(code, type, shape, grid, x, y, tally);
  }
  return traffic;
}

void expect_same_requests(const Traffic& got, const Traffic& want) {
  const auto sums = [](const Tally& t) {
    return std::array{t.requests, t.sectors, t.lines, t.passes};
  };
  for (int memory = 0; memory < cpu::MEMORY_COUNT; ++memory) {
    EXPECT_EQ(sums(got.loads[memory]), sums(want.loads[memory])) << "loads of " << memory;
    EXPECT_EQ(sums(got.stores[memory]), sums(want.stores[memory])) << "stores of " << memory;
  }
}

TEST(RequestCost, AgreesWithCountingEveryByteOnRandomWarps) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    cpu::Request request{Memory::a, false, 1 << random() % 5, 0, {}};
    const unsigned spread = 1 + random() % 400;
    std::set<int> sectors;
    std::set<int> lines;
    std::map<int, std::set<int>> words_in_bank;
    for (int& offset : request.offsets) {
      offset = cpu::Request::IDLE;
      if (random() % 5 == 0) continue;
      offset = static_cast<int>(random() % spread) * request.width;
      for (int byte = offset; byte < offset + request.width; ++byte) {
        sectors.insert(byte / 32);
        lines.insert(byte / 128);
        words_in_bank[byte / 4 % 32].insert(byte / 4);
      }
    }
    std::size_t passes = 0;
    for (const auto& bank : words_in_bank) passes = std::max(passes, bank.second.size());
    const RequestCost cost = cost_of(request);
    ASSERT_EQ(cost.sectors, sectors.size());
    ASSERT_EQ(cost.lines, lines.size());
    ASSERT_EQ(cost.passes, passes);
  }
}

TEST(Traffic, TheShortCutIsExactOnRandomShapesStridesAndTypes) {
  std::mt19937 random(2);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (const char* name : {"uncoalesced", "naive", "global", "shared", "registers"}) {
    for (int trial = 0; trial < 3; ++trial) {
      // One side at a time is long enough to be shortened, which keeps the full trace quick.
      const int m = trial == 0 ? 130 + up_to(40) : up_to(20);
      const int n = trial == 1 ? 130 + up_to(40) : up_to(20);
      const int k = trial == 2 ? 130 + up_to(40) : up_to(20);
      const Shape shape{m, n, k, k + up_to(100) - 1, n + up_to(100) - 1, n + up_to(3) - 1};
      const Type type = up_to(2) == 1 ? Type::float32 : Type::float64;
      const KernelCode code = traced(name, 4 << up_to(3));
      SCOPED_TRACE(testing::Message() << name << ' ' << m << 'x' << n << 'x' << k);
      expect_same_requests(TrafficCounter(code, type).count(shape),
                           trace_everything(code, type, shape));
    }
  }
}

TEST(Traffic, AKernelThatStepsDeeperThanItsTilingSaysIsStillCountedExactly) {
  KernelCode code = traced("global", 8);
  // Runs the real kernel over k rounded down to a multiple of 64.
  static const KernelFunction<float> real = code.function<float>();
  std::get<KernelFunction<float>>(code.functions) =
      [](const float* a, const float* b, float* c, int m, int n, int k, int lda, int ldb, int ldc) {
        real(a, b, c, m, n, k / 64 * 64, lda, ldb, ldc);
      };
  const Shape shape{8, 8, 491, 491, 8, 8};
  expect_same_requests(TrafficCounter(code, Type::float32).count(shape),
                       trace_everything(code, Type::float32, shape));
}

TEST(Traffic, AKernelThatTakesKForTheStrideOfAGetsExactSectors) {
  KernelCode code = traced("shared", 8);
  static const KernelFunction<float> real = code.function<float>();
  std::get<KernelFunction<float>>(code.functions) =
      [](const float* a, const float* b, float* c, int m, int n, int k, int /*lda*/, int ldb,
         int ldc) { real(a, b, c, m, n, k, k, ldb, ldc); };
  const Shape shape{8, 8, 261, 261, 8, 8};
  EXPECT_EQ(TrafficCounter(code, Type::float32).count(shape).global_loads().sectors,
            trace_everything(code, Type::float32, shape).global_loads().sectors);
}

TEST(Traffic, SectorsMatchWhatNsightComputeCountedOnAnH100) {
  const auto sectors = [](const char* name, int block, int n) {
    const Tally loads = count(name, block, square(n)).global_loads();
    return loads.per_request(loads.sectors);
  };
  EXPECT_NEAR(sectors("global", 8, 1600), 2.500, 0.0005);
  EXPECT_NEAR(sectors("global", 8, 1601), 2.931, 0.0005);
  EXPECT_NEAR(sectors("shared", 8, 1601), 7.466, 0.0005);
  EXPECT_NEAR(sectors("global", 32, 1608), 2.471, 0.0005);
}

TEST(Traffic, TheUncoalescedKernelReadsASectorOfAForEveryLane) {
  const Tally loads = count("uncoalesced", 32, square(1600)).loads_from(Memory::a);
  EXPECT_EQ(loads.per_request(loads.sectors), 32);
}

TEST(Traffic, OnlyThreadsInsideCWrite) {
  EXPECT_EQ(count("shared", 16, square(1601)).writing_threads, 1601 * 1601);
}

TEST(Traffic, AHugeDepthIsCountedWithoutBeingWalked) {
  const int k = 2000000000;
  EXPECT_EQ(count("global", 8, {1, 1, k, k, 1, 1}).global_loads().requests, 2.0 * k);
}

TEST(Traffic, TheSampleLoadHasTheRealMatrixsOffsets) {
  PlacedLoads placed(traced("global", 8), Type::float32, 32);
  const SampleLoad load = placed.sample(square(1601), Memory::a).value_or(SampleLoad{});
  for (int lane = 0; lane < 32; ++lane)
    EXPECT_EQ(load.offsets[lane], ((4 + lane / 8) * 1601 + 1) * 4);
}

TEST(Traffic, MoreLoadsOfAWaitWhenAWarpsRowsEnterSectorsAtDifferentSteps) {
  const auto share = [](int n) {
    const Tally loads = count("global", 16, square(n)).loads_from(Memory::a);
    return loads.per_request(loads.waiting);
  };
  EXPECT_DOUBLE_EQ(share(1600), 3.0 / 8);
  EXPECT_NEAR(share(1603), 6.0 / 8, 0.005);
  EXPECT_NEAR(share(1601), 4.0 / 8, 0.005);
}

TEST(TagPasses, MatchWhatNsightComputeCountedOnAnH100) {
  const auto passes = [](const char* name, int block, int n) {
    PlacedLoads placed(traced(name, block), Type::float32, 32);
    return placed.tag_averages(square(n), count(name, block, square(n))).tag_passes;
  };
  EXPECT_NEAR(passes("global", 8, 1600), 1.562, 0.03);
  EXPECT_NEAR(passes("global", 16, 1616), 1.137, 0.03);
  EXPECT_NEAR(passes("shared", 8, 1607), 2.387, 0.03);
}

TEST(TagPasses, LinesInOneTagBankAreServedOneAfterAnother) {
  ASSERT_EQ(tag_bank(0), tag_bank(5));
  ASSERT_NE(tag_bank(0), tag_bank(1));
  const auto passes = [](const std::vector<long long>& words) {
    const TagCost cost = tag_cost(words, 0);
    return std::pair{cost.tag_passes, cost.miss_passes};
  };
  EXPECT_EQ(passes({0, 32 + 1}), std::pair(1, 1));
  EXPECT_EQ(passes({0, 32}), std::pair(1, 2));
  EXPECT_EQ(passes({0, 5 * 32 + 1}), std::pair(2, 2));
  EXPECT_EQ(passes({0, 32, 5 * 32}), std::pair(2, 3));
}

TEST(Tracer, AnAccessOutsideAMatrixIsAFault) {
  const Shape overlapping_the_start{4, 4, 4, 4, 4, 4};
  KernelCode code = traced("global", 8);
  static const auto kernel = code.function<float>();
  std::get<0>(code.functions) = [](const float* a, const float* b, float* c, int m, int n, int k,
                                   int lda, int ldb,
                                   int ldc) { kernel(a - 1, b, c, m, n, k, lda, ldb, ldc); };
  EXPECT_THROW(trace_everything(code, Type::float32, overlapping_the_start), KernelFault);
}

}  // namespace
