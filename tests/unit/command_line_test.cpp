// The one reader of command lines.

#include <gtest/gtest.h>

#include <random>

#include "src/common/errors.h"
#include "src/common/options.h"
#include "src/common/text.h"

namespace {

using Words = std::vector<std::string>;

// What was applied and then the other words, or else the refusal.
std::string outcome(const Words& words) {
  std::string text;
  const auto noting = [&](const std::string& name) {
    return [&text, name](Word value) { text += name + "(" + value + ") "; };
  };
  try {
    const Words others = read_options(words, {{"--pad", "N", "", noting("pad")},
                                              {"--slurm", "[LIST]", "", noting("slurm")},
                                              {"--cold", nullptr, "", noting("cold")},
                                              {"--help", nullptr, "", noting("help")}});
    return text + joined(others, "|");
  } catch (const UsageError& error) {
    return error.what();
  }
}

TEST(CommandLine, OptionsStandAnywhereAmongTheOtherWords) {
  EXPECT_EQ(outcome({"a", "--pad", "8", "", "--cold", "b=1", "-", "--pad=x=y", "-h"}),
            "pad(8) cold() pad(x=y) help() a||b=1|-");
}

TEST(CommandLine, NothingAfterTwoDashesIsAnOption) {
  EXPECT_EQ(outcome({"--cold", "--", "--pad", "-h"}), "cold() --pad|-h");
  EXPECT_TRUE(asks_for_help({"a", "-h"}));
  EXPECT_FALSE(asks_for_help({"--", "--help"}));
}

TEST(CommandLine, AnOptionalValueIsTheNextWordUnlessThatIsAnOption) {
  EXPECT_EQ(outcome({"--slurm", "t4", "--slurm", "-h", "--slurm"}),
            "slurm(t4) slurm() help() slurm() ");
}

TEST(CommandLine, AMistakeIsRefusedByName) {
  for (const Words& words : {Words{"--pad"}, {"--pad", "--cold"}, {"--pad", ""}, {"--pad="}}) {
    EXPECT_EQ(outcome(words), "--pad needs a value. See --help.");
  }
  EXPECT_EQ(outcome({"--cold=no"}), "--cold takes no value.");
  for (const std::string word : {"--colour", "--col", "-5", "--padding=8"}) {
    EXPECT_EQ(outcome({word}), "\"" + word + "\" is not an option. See --help.");
  }
}

TEST(CommandLine, AnyValueReadsTheSameAfterASpaceAsAfterAnEqualsSign) {
  std::mt19937 random(1);
  const std::string letters = "-=a \"%";
  for (int trial = 0; trial < 300; ++trial) {
    std::string value(1 + random() % 5, ' ');
    for (char& letter : value) letter = letters[random() % letters.size()];
    EXPECT_EQ(outcome({"--pad=" + value}), "pad(" + value + ") ");
    if (starts_with(value, "--")) continue;
    EXPECT_EQ(outcome({"--pad", value}), "pad(" + value + ") ");
  }
}

TEST(CommandLine, HelpLinesUpItsDescriptions) {
  EXPECT_EQ(options_help({{"--pad", "N", "one\ntwo", {}}, {"--csv", nullptr, "three", {}}}),
            "  --pad N  one\n           two\n  --csv    three\n");
}

TEST(CommandLine, ANumberMustBeWholeAndWithinItsLimits) {
  EXPECT_EQ(number_between("--pad", "010", 1, 10), 10);
  for (const char* word : {"0", "11", "1.5", "-1", "99999999999999999999999"}) {
    EXPECT_THROW(number_between("--pad", word, 1, 10), UsageError) << word;
  }
}

}  // namespace
