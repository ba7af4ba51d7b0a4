// Cards by name and from files, and the blocks that a whole program's profile traces.
#include "src/profile/target.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/text.h"
#include "src/profile/card_file.h"
#include "src/profile/kernel_source.h"
#include "src/profile/named_cards.h"
#include "src/profile/program/block_choice.h"

using namespace profile;

namespace {

double megahertz_of(const Target& target) { return target.speeds.value_or(Speeds{}).megahertz; }

std::string refusal_of(const std::string& text) {
  try {
    parse_card_file(text, "x.card");
  } catch (const RunError& error) {
    return error.what();
  }
  return "";
}

TEST(Cards, AreFoundAsUsersAndTheDriverSpellThem) {
  for (const auto& [typed, name] : {std::pair{"t4", "T4"},
                                    {"Tesla T4", "T4"},
                                    {"rtx 3060", "RTX3060"},
                                    {"NVIDIA GeForce RTX 3060 Ti", "RTX3060Ti"},
                                    {"RTX 4060 Laptop GPU", "RTX4060Laptop"},
                                    {"RTX4050", "RTX4050Laptop"},
                                    {"NVIDIA A100-SXM4-40GB", "A100"},
                                    {"A100 80GB PCIe", "A100"},
                                    {"H100-80GBHBM3", "H100"},
                                    {"H100 PCIe", "H100PCIe"}}) {
    EXPECT_EQ(target_for({typed}).name, name);
  }
}

TEST(Cards, ANameThatOnlyStartsLikeAKnownOneIsRefused) {
  for (const char* name : {"T400", "A1000", "RTX3060Super", "NVIDIA", "?"})
    EXPECT_THROW(target_for({name}), UsageError) << name;
}

TEST(Cards, EachListedOneHasAllItsFiguresIfItsGenerationHasSpeeds) {
  for (const NamedCard& card : NAMED_CARDS) {
    const Target target = target_for({card.name});
    EXPECT_EQ(target.name, card.name);
    EXPECT_TRUE(target.capacity) << card.name;
    EXPECT_EQ(target.speeds.has_value(), card.megahertz > 0) << card.name;
  }
}

TEST(Cards, TheOptionsChangeTheClockAndTheMultiprocessors) {
  const Target slowed = target_for({"T4", {}, 4, 900});
  EXPECT_EQ(megahertz_of(slowed), 900);
  EXPECT_EQ(slowed.multiprocessors, 4);
  EXPECT_THROW(target_for({"T4", 90}), UsageError);
}

TEST(Cards, TheMachinesOwnHasItsOwnClock) {
  const Card own{"NVIDIA T1000", 75, 14, 1395000, 1 << 20, 1024, 16, 65536, 65536, "", 0, 160e9};
  EXPECT_EQ(megahertz_of(target_for({}, own)), 1395);
}

TEST(CardFile, ServesAGenerationWithNoRowOnceItLiesInTheFolderOfCards) {
  Target measured = target_for({"T4", {}, {}, 1234});
  measured.name = "NVIDIA Z9000";
  measured.capability = 137;
  const Card own{measured.name, 137, 40, 2000000, 1 << 20, 1024, 16, 65536, 65536, "", 0, 160e9};
  EXPECT_FALSE(target_for({}, own).speeds);

  const ScratchFolder scratch;
  make_folder(scratch / "cards");
  write_file(scratch / "cards/any.card", card_file_text(measured));
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(scratch.path());
  const std::array found{target_for({}, own), target_for({"z9000"}), target_for({"", 137, 8}),
                         target_for({"cards/any.card"})};
  std::filesystem::current_path(before);
  for (const Target& target : found) EXPECT_EQ(megahertz_of(target), 1234);
}

TEST(CardFile, AsAnEditorSavesItGivesTheSameCard) {
  const std::string text = card_file_text(target_for({"RTX4090"}));
  const std::string saved =
      "\xEF\xBB\xBF" + replaced(replaced(text, ": ", " :\t"), "\n", " \r\n\r\n");
  EXPECT_EQ(card_file_text(parse_card_file(saved, "")), text);
}

TEST(CardFile, AMistakeIsNamed) {
  const std::string text = card_file_text(target_for({"T4"}));
  EXPECT_TRUE(contains(refusal_of(replaced(text, "barrier", "# barrier")), "barrier is missing"));
  EXPECT_TRUE(contains(refusal_of(text + "barrier: 3\n"), "barrier is given twice"));
  EXPECT_TRUE(contains(refusal_of(replaced(text, "0.78", "0,78")), "load_alone is \"0,78\""));
  EXPECT_TRUE(contains(refusal_of(replaced(text, "1590", "nan")), "megahertz"));
}

TEST(CardFile, CutShortAnywhereIsRefusedOrWhole) {
  const std::string text = card_file_text(target_for({"T4"}));
  for (std::size_t length = 0; length < text.size(); ++length)
    EXPECT_NE(refusal_of(text.substr(0, length)).empty(), length + 1 < text.size()) << length;
}

TEST(ChosenBlocks, LieInTheGridAndStandForAllOfIt) {
  std::mt19937 random(1);
  const auto up_to = [&](unsigned most) { return 1 + static_cast<unsigned>(random() % most); };
  for (int trial = 0; trial < 500; ++trial) {
    const emulator::Extent grid{up_to(trial % 2 == 0 ? 5 : 5000), up_to(40), up_to(4)};
    const std::vector<ChosenBlock> chosen = choose_blocks(grid, up_to(50) - 1, up_to(50) - 1);
    double blocks = 0;
    for (const auto& [index, weight] : chosen) {
      ASSERT_TRUE(index.x < grid.x && index.y < grid.y && index.z < grid.z);
      blocks += weight;
    }
    ASSERT_NEAR(blocks, 1.0 * grid.x * grid.y * grid.z, 1e-6);
    ASSERT_EQ(chosen[0].index.x + chosen[0].index.y + chosen[0].index.z, 0U);
  }
}

TEST(KernelSource, TellsALoopThatEndsAtRunTimeFromOneWithAConstantEnd) {
  const KernelSource source(
      "template <int W> __global__ void __launch_bounds__(64) f(float* a, int n) {\n"
      "  const int width = blockDim.x, half = W / 2, own = threadIdx.x;\n"
      "  for (int i = 0; i < width; ++i) x;\n"
      "  for (int i = 0; i < half; ++i) x;\n"
      "  for (int i = 0; i < min(W, n); ++i) x;\n"
      "  if (half > 2) x = a[0];\n"
      "  if (own < n)\n"
      "    x = a[own]; }");
  EXPECT_TRUE(source.loop_between_barriers(3)->ends_at_run_time);
  EXPECT_FALSE(source.loop_between_barriers(4)->ends_at_run_time);
  EXPECT_TRUE(source.loop_between_barriers(5)->ends_at_run_time);
  EXPECT_EQ(source.tests_around(6), 0);
  EXPECT_EQ(source.tests_around(8), 1);
  EXPECT_TRUE(source.is_predicated(8));
}

}  // namespace
