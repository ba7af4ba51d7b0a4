// The parts of the emulated runtime that need no program. tests/slow/programs.bats has the rest.

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "src/emulator/include/cuda_bf16.h"
#include "src/emulator/include/cuda_fp16.h"
#include "src/emulator/runtime/grid.h"

namespace {

using namespace emulator::runtime;
using emulator::Finding;

TEST(Verdict, AnyFindingComesBackFromItsRecord) {
  std::mt19937 random(3);
  const auto any_text = [&] {
    std::string text(random() % 9, ' ');
    for (char& letter : text) letter = "\t\n\"\\a7?\r\xe9"[random() % 9];
    return text;
  };
  for (int trial = 0; trial < 300; ++trial) {
    Finding given{static_cast<Finding::Kind>(trial % 12), any_text(), any_text(), trial};
    given.address = random();
    if (trial % 2 == 0) given.block = {3, 4, 5};
    const std::vector<Finding> read =
        emulator::read_findings("not a record\n" + emulator::record_of(given));
    ASSERT_EQ(read.size(), 1U);
    ASSERT_TRUE(read[0].kind == given.kind && read[0].text == given.text &&
                read[0].file == given.file);
    ASSERT_TRUE(read[0].line == trial && read[0].address == given.address && !read[0].thread);
    ASSERT_EQ(read[0].block ? read[0].block->z : 0, trial % 2 == 0 ? 5U : 0U);
  }
}

TEST(Footprints, ClashExactlyAtTheLowestByteThatOneWritesAndTheOtherUses) {
  std::mt19937 random(5);
  static char memory[10000];
  int clashes = 0;
  for (int trial = 0; trial < 200; ++trial) {
    Footprint footprints[2];
    std::vector<int> uses[2];  // a bit for each use of each byte
    for (int side = 0; side < 2; ++side) {
      uses[side].resize(sizeof memory);
      Footprint part;
      for (int count = trial % 9; count > 0; --count) {
        const std::size_t start = random() % 9500, bytes = random() % 500, use = random() % 3;
        (count % 2 == 0 ? part : footprints[side])
            .add(memory + start, bytes, static_cast<Use>(use));
        for (std::size_t at = start; at < start + bytes; ++at) uses[side][at] |= 1 << use;
      }
      footprints[side].add(part);
    }
    const char* expected = nullptr;
    for (std::size_t at = sizeof memory; at-- > 0;) {
      const int both = uses[0][at] | uses[1][at];
      const bool is_harmless =
          both == 1 << static_cast<int>(Use::read) || both == 1 << static_cast<int>(Use::atomic);
      if (uses[0][at] != 0 && uses[1][at] != 0 && !is_harmless) expected = memory + at;
    }
    const auto clash = footprints[0].clash_with(footprints[1]);
    ASSERT_EQ(static_cast<const void*>(clash ? clash->address : nullptr), expected);
    clashes += clash ? 1 : 0;
  }
  EXPECT_GT(clashes, 20);
}

TEST(ChosenBlocks, AreThatManyInOrderWithTheCornersAmongThem) {
  std::mt19937 random(7);
  const auto up_to = [&](unsigned most) { return 1 + static_cast<unsigned>(random() % most); };
  for (int trial = 0; trial < 300; ++trial) {
    const emulator::Extent grid{up_to(40), up_to(9), trial % 3 == 0 ? up_to(4) : 1};
    const std::uint64_t all = emulator::block_count(grid), wanted = 5 + up_to(30);
    const std::vector<std::uint64_t> chosen = blocks_to_check(grid, wanted);
    const std::set<std::uint64_t> distinct(chosen.begin(), chosen.end());
    ASSERT_TRUE(std::is_sorted(chosen.begin(), chosen.end()) &&
                distinct.size() == std::min(all, wanted));
    ASSERT_EQ(chosen.back(), all - 1);
    for (const std::uint64_t corner : {0U, grid.x - 1, grid.x * (grid.y - 1)})
      ASSERT_EQ(distinct.count(corner), 1U);
  }
}

TEST(Half, EveryValueSurvivesFloatAndTiesRoundToEven) {
  for (unsigned bits = 0; bits < 0x7c00; ++bits) {
    const float value = __ushort_as_half(bits), next = __ushort_as_half(bits + 1);
    ASSERT_EQ(__half_as_ushort(value), bits);
    ASSERT_EQ(__half_as_ushort(-value), bits | 0x8000);
    if (bits + 1 == 0x7c00) break;
    ASSERT_EQ(__half_as_ushort((value + next) / 2), bits + bits % 2);
  }
  EXPECT_EQ(__half_as_ushort(1), 0x3c00);
  EXPECT_EQ(__half_as_ushort(65520), 0x7c00);
  EXPECT_EQ(__half2float(__ushort_as_half(1)), 0x1p-24F);
  EXPECT_EQ(__bfloat16_as_ushort(3.14159F), 0x4049);
  EXPECT_EQ(__half2float(half(2048) + half(1)), 2048);
}

}  // namespace
