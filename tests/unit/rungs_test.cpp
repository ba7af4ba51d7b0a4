// The real kernel sources on the emulator. Matrices have no margins, so ASan sees every overrun.

#include <random>

#include "src/common/format.h"
#include "src/product/kernel_table.h"
#include "tests/support/tiles.h"

using namespace checking;

namespace {

std::vector<KernelCode> emulated_kernels(int block, bool own_tiles) {
  std::vector<KernelCode> kernels;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.emulated == nullptr || kernel.emulated(block).own_tiles != own_tiles) continue;
    kernels.push_back(kernel.emulated(block));
  }
  return kernels;
}

void expect_right_exactly(const std::vector<KernelCode>& kernels, const Shape& shape, Type type) {
  expect_right(*open_emulator(), kernels, {shape, type, Fill::random, /*margins=*/false});
}

TEST(BlockKernels, MatchTheReferenceOnEveryRaggedEdge) {
  for (const int block : {8, 16, 32}) {
    for (const int n : {1, block - 1, block, block + 1}) {
      for (const Type type : ALL_TYPES) {
        expect_right_exactly(emulated_kernels(block, false), shape_of(std::to_string(n)), type);
      }
    }
  }
}

TEST(OwnTileKernels, MatchTheReferenceOnEveryRaggedEdge) {
  for (const char* size : {"1", "63x65x15", "64x64x16", "95x127x17", "96x128x16", "97x129x9"}) {
    for (const Type type : ALL_TYPES)
      expect_right_exactly(emulated_kernels(16, true), shape_of(size), type);
  }
}

// Strides of whole vectors and others, an edge inside a vector, and both buffers used twice.
TEST(Warps, GetsNoComplaintFromTheAccessChecker) {
  const KernelCode traced = find_kernel("warps")->traced(16);
  expect_right_exactly({traced}, shape_of("129x6x26", 4), Type::float32);
  expect_right_exactly({traced}, shape_of("3x131x9"), Type::float64);
}

TEST(EveryRung, MatchesTheReferenceOnRandomShapesAndStrides) {
  std::mt19937 random(17);
  const auto up_to = [&](int most) { return static_cast<int>(1 + random() % most); };
  for (int trial = 0; trial < 18; ++trial) {
    const Shape shape = shape_of(format("%dx%dx%d", up_to(70), up_to(70), up_to(70)), up_to(9));
    for (const bool own_tiles : {false, true}) {
      expect_right_exactly(emulated_kernels(8 << (trial / 3 % 3), own_tiles), shape,
                           ALL_TYPES[trial % 3]);
    }
  }
}

TEST(EveryRung, PassesTheCheckOnEveryKindOfInput) {
  for (const Fill fill : FLOAT_FILLS) {
    expect_right(*open_emulator(),
                 {find_kernel("shared")->emulated(8), find_kernel("tuned")->emulated(8)},
                 {shape_of("20x20x100"), Type::float32, fill});
  }
}

// The emulator holds five blocks: tiles cut in two, tiles cut anywhere, and a shared round followed
// by a whole one.
TEST(Tuned, AddsUpEveryTileHoweverItIsCut) {
  for (const Type type : ALL_TYPES) {
    for (const tuned::Option& option : tuned::options_for(type)) {
      expect_every_schedule_right(*open_emulator(), option, type, 1, 3, multiprocessor_count());
    }
  }
  const tuned::Option& smallest = tuned::options_for(Type::int32)[1];
  expect_every_schedule_right(*open_emulator(), smallest, Type::int32, 6, 2,
                              multiprocessor_count());
}

TEST(Tuned, GivesVectorsTheirOwnTilesAndCutsADeepProduct) {
  const auto choice = [](const char* size) { return tuned::choose(Type::float32, shape_of(size)); };
  EXPECT_EQ(choice("4096x1x4096").option->tile.cols, 1);
  EXPECT_EQ(choice("1x4096x4096").option->tile.rows, 1);
  EXPECT_GE(choice("128").option->tile.cols, 32);
  EXPECT_EQ(choice("4096").option->tile.rows, 96);
  EXPECT_GT(choice("16x32x16384").schedule.sharing_blocks, 1);
  EXPECT_EQ(choice("16x32x16").schedule.sharing_blocks, 0);
}

TEST(Tuned, OffersEveryTileForAVectorToAMatrixOfAnyHeight) {
  int offered = 0;
  for (const tuned::Option& option : tuned::options_for(Type::float32)) {
    if (option.tile.cols != 1) continue;
    EXPECT_TRUE(tuned::suits(option.tile, shape_of("15000x1x15000")));
    EXPECT_FALSE(tuned::suits(option.tile, shape_of("2x100x15000")));
    ++offered;
  }
  EXPECT_EQ(offered, 2);
}

TEST(Tuned, HasAChoiceForTheLargestProducts) {
  for (const char* size : {"46340", "2147418112x1x1", "1x2147418112x1", "1x1x2147418112"}) {
    for (const Type type : ALL_TYPES) EXPECT_GT(tuned::choose(type, shape_of(size)).cycles, 0);
  }
}

void expect_even_and_whole(const tuned::Schedule& schedule) {
  int dealt = 0;
  for (int block = 0; block < schedule.blocks(); ++block) {
    const tuned::Schedule::Share share = schedule.share_of(block);
    const int first = share.first_tile * schedule.steps + share.steps_skipped;
    ASSERT_EQ(first, dealt);
    dealt = share.last_tile * schedule.steps + share.steps_of_last_tile;
    ASSERT_GT(dealt, first);
    if (block >= schedule.sharing_blocks) continue;
    ASSERT_LE(std::abs(dealt - first - schedule.first_step(1)), 1);
    for (int tile = share.first_tile; tile <= share.last_tile; ++tile) {
      ASSERT_EQ(schedule.starter_of(tile) == block, tile * schedule.steps >= first);
    }
  }
  ASSERT_EQ(dealt, schedule.grid.tiles() * schedule.steps);
}

TEST(Divisor, AgreesWithDivisionUpToTheLargestInt) {
  std::mt19937 random(29);
  const auto any_size = [&] { return static_cast<int>(random() >> (1 + random() % 31)); };
  std::vector<int> values = {1, 2, 3, 7, 1 << 30, (1 << 30) + 1, INT_MAX};
  while (values.size() < 3000) values.push_back(std::max(1, any_size()));
  for (const int value : values) {
    const Divisor divisor(value);
    const int last_multiple = INT_MAX / value * value;
    for (const int x :
         {0, value - 1, value, last_multiple - 1, last_multiple, INT_MAX, any_size()}) {
      ASSERT_EQ(divisor.quotient(x), x / value) << x << " / " << value;
      ASSERT_EQ(divisor.remainder(x), x % value) << x << " % " << value;
    }
  }
}

TEST(TunedSchedule, CutsNoTileWhereTheStepsWouldOverflow) {
  const tuned::TileFacts tile{2, 1, 1, 128, 4, 100, {}};
  EXPECT_EQ(tuned::schedules_for(tile, shape_of("10x10x100000000"), 100).size(), 1);
  EXPECT_GT(tuned::schedules_for(tile, shape_of("10x10x10000000"), 100).size(), 1);
}

TEST(TunedSchedule, DealsEveryStepOnceAndEvenly) {
  std::mt19937 random(19);
  const auto up_to = [&](int most) { return static_cast<int>(1 + random() % most); };
  for (int trial = 0; trial < 300; ++trial) {
    const int multiprocessors = up_to(140);
    const tuned::TileFacts tile{2, 1, 1, 128, 4, multiprocessors * up_to(4), {}};
    const Shape shape = shape_of(format("%dx%dx%d", up_to(90), up_to(up_to(35)), up_to(300)));
    for (const tuned::Schedule& schedule : tuned::schedules_for(tile, shape, multiprocessors)) {
      ASSERT_LE(schedule.sharing_blocks, tile.resident);
      expect_even_and_whole(schedule);
    }
  }
}

TEST(TunedSchedule, GivesEveryMultiprocessorOfAnH100AnEqualShareAtTheLabsSizes) {
  tuned::TileFacts tile = tuned::options_for(Type::float32)[0].tile;
  tile.resident = 3 * 132;
  const Shape shape = shape_of("1600");
  const std::vector<tuned::Schedule> all = tuned::schedules_for(tile, shape, 132);
  const auto best = std::min_element(all.begin(), all.end(), [&](const auto& x, const auto& y) {
    return cycles_for(tile, x, shape, 132) < cycles_for(tile, y, shape, 132);
  });
  EXPECT_EQ(best->blocks() % 132, 0);
}

TEST(TileGrid, VisitsEveryTileOnce) {
  std::mt19937 random(23);
  for (int trial = 0; trial < 100; ++trial) {
    const TileGrid grid{static_cast<int>(1 + random() % 50), static_cast<int>(1 + random() % 50),
                        trial % 2 == 0 ? 1 : 16};
    std::vector<int> visits(grid.tiles());
    for (int tile = 0; tile < grid.tiles(); ++tile) {
      const TileGrid::Place place = grid.place_of(tile);
      ASSERT_TRUE(place.down < grid.down && place.across < grid.across);
      ++visits.at(place.down * grid.across + place.across);
    }
    EXPECT_EQ(visits, std::vector<int>(grid.tiles(), 1));
  }
}

}  // namespace
