// The real kernel sources on the emulator. Matrices have no margins, so ASan sees every overrun.

#include <random>

#include "kernels/tuned/schedule.h"
#include "src/common/format.h"
#include "src/harness/kernel_table.h"
#include "tests/support/products.h"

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
  expect_right(*cpu::open_device(), kernels, {shape, type, Fill::random, /*margins=*/false});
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
    expect_right(*cpu::open_device(),
                 {find_kernel("shared")->emulated(8), find_kernel("tuned")->emulated(8)},
                 {shape_of("20x20x100"), Type::float32, fill});
  }
}

// The emulator holds five blocks: one tile in five parts, three tiles among five blocks, and a
// shared round followed by a whole one.
TEST(Tuned, AddsUpTilesHoweverTheyAreCut) {
  for (const char* size : {"5x5x250", "5x300x130", "3x1300x100"}) {
    for (const Type type : ALL_TYPES) {
      expect_right_exactly({find_kernel("tuned")->emulated(16)}, shape_of(size, 3), type);
    }
  }
}

TEST(TunedSchedule, DealsEveryStepOnceAndEvenly) {
  std::mt19937 random(19);
  const auto up_to = [&](int most) { return static_cast<int>(1 + random() % most); };
  for (int trial = 0; trial < 500; ++trial) {
    const int places = up_to(400);
    const tuned::Schedule schedule =
        tuned::schedule_for({up_to(45), up_to(35)}, up_to(300), places);
    ASSERT_LE(schedule.sharing_blocks, places);
    ASSERT_EQ(schedule.first_step(0), 0);
    ASSERT_EQ(schedule.first_step(schedule.blocks()), schedule.grid.tiles() * schedule.steps);
    const std::int64_t share = schedule.first_step(1);
    for (int block = 0; block < schedule.blocks(); ++block) {
      const std::int64_t steps = schedule.first_step(block + 1) - schedule.first_step(block);
      const bool sharing = block < schedule.sharing_blocks;
      ASSERT_TRUE(sharing ? steps > 0 && steps >= share && steps <= share + 1
                          : steps == schedule.steps);
    }
  }
}

TEST(TunedSchedule, FillsAnH100AtTheLabsSizes) {
  EXPECT_EQ(tuned::schedule_for({17, 13}, 100, 3 * 132).blocks(), 3 * 132);
}

TEST(TileGrid, VisitsEveryTileOnce) {
  std::mt19937 random(23);
  for (int trial = 0; trial < 100; ++trial) {
    const TileGrid grid{static_cast<int>(1 + random() % 50), static_cast<int>(1 + random() % 50)};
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
