#include "src/harness/options.h"

#include <random>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/harness/printing.h"
#include "tests/support/products.h"

namespace {

std::string refusal_of(const std::vector<std::string>& arguments) {
  return message_of<UsageError>([&] { harness::parse_options(arguments, 16); });
}

TEST(Options, DefaultToTheTwoLabKernelsAtSizeFour) {
  const harness::Options options = harness::parse_options({}, 16);
  EXPECT_EQ(size_text(options.shapes.at(0)), "4");
  EXPECT_EQ(options.kernels, (std::vector{find_kernel("global"), find_kernel("shared")}));
  EXPECT_EQ(options.type, Type::float32);
}

TEST(Options, MayStandBeforeBetweenOrAfterSizes) {
  const harness::Options options =
      harness::parse_options({"--type=int", "010", "--pad", "8", "2x3x4", "--csv"}, 16);
  ASSERT_EQ(options.shapes.size(), 2U);
  EXPECT_EQ(options.shapes[0].n, 10);
  EXPECT_EQ(options.shapes[0].lda, 16);
  EXPECT_EQ(options.type, Type::int32);
  EXPECT_TRUE(options.csv);
}

TEST(Options, NameTheArgumentThatTheyRefuse) {
  for (const char* bad : {"abc", "-5", "0", "1e3", "1,600", "1620:1580", "65536", "", "1:", "2x2",
                          "1:9:0", "1:2:3:4", "99999999999999999999999", "--colour", "--pad"}) {
    EXPECT_TRUE(mentions(refusal_of({"8", bad}), bad));
    EXPECT_NE(refusal_of({bad}), "nothing was thrown");
  }
  for (const char* option :
       {"--kernels", "--type", "--device", "--pad", "--fill", "--sms", "--capability", "--pace"}) {
    EXPECT_TRUE(mentions(refusal_of({"--explain", option, "-1.5x"}), "\"-1.5x\""));
  }
  EXPECT_TRUE(mentions(refusal_of({"--type", "int", "--fill", "normal"}), "float or double"));
}

TEST(Sizes, NameTheLimitThatTheyPass) {
  EXPECT_EQ(shape_of("46340").n, 46340);
  EXPECT_TRUE(mentions(refusal_of({"46341"}), "46340"));
  EXPECT_TRUE(mentions(refusal_of({"1x1x20000000", "--pad", "128"}), "padding included"));
  EXPECT_TRUE(mentions(refusal_of({"1:10001"}), "10000 sizes"));
}

TEST(Sizes, RoundTripAndPadEachRow) {
  std::mt19937 random(11);
  const auto up_to = [&](int most) { return static_cast<int>(1 + random() % most); };
  for (int trial = 0; trial < 300; ++trial) {
    const std::string text = format("%dx%dx%d", up_to(5000), up_to(5000), 5000 + up_to(5000));
    const int pad = up_to(70);
    const Shape shape = shape_of(text, pad);
    EXPECT_EQ(size_text(shape), text);
    for (const auto& [stride, length] :
         {std::pair(shape.lda, shape.k), {shape.ldb, shape.n}, {shape.ldc, shape.n}}) {
      EXPECT_TRUE(stride % pad == 0 && stride >= length && stride < length + pad) << text;
    }

    const int first = up_to(2000);
    const int step = up_to(9);
    const int count = up_to(30);
    const int last = first + count * step - up_to(step);
    const std::vector<Shape> range = parse_sizes({format("%d:%d:%d", first, last, step)}, 1);
    EXPECT_EQ(range.size(), count);
    EXPECT_EQ(range.back().n, first + (count - 1) * step);
  }
}

TEST(Sizes, AreValidOrRefusedWhateverIsTyped) {
  std::mt19937 random(13);
  const std::string letters = "0123456789999::xx-, e";
  int accepted = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string word(1 + random() % 8, ' ');
    for (char& letter : word) letter = letters[random() % letters.size()];
    try {
      const Shape shape = parse_sizes({word}, 1).back();
      EXPECT_GT(std::min({shape.m, shape.n, shape.k}), 0) << word;
      EXPECT_LT(1.0 * shape.m * shape.ldc, 0x1p31) << word;
      ++accepted;
    } catch (const UsageError& error) {
      EXPECT_TRUE(mentions(error.what(), word));
    }
  }
  EXPECT_GT(accepted, 100);
}

TEST(Times, ThatAreNoisyGetNoSpeedUp) {
  const harness::Plan plan{harness::parse_options({"8", "9"}, 16), {}, {"global", "shared"}, {}};
  const auto row = [&](bool noisy) {
    const Shape shape = plan.options.shapes[0];
    testing::internal::CaptureStdout();
    harness::printer_for(plan)->size_done({{0, shape, {}, harness::Timing{3, 0, 5, 1, noisy}, {}},
                                           {1, shape, {}, harness::Timing{2, 0, 5, 1, false}, {}}});
    return testing::internal::GetCapturedStdout();
  };
  EXPECT_TRUE(mentions(row(false), " 1.50"));
  EXPECT_FALSE(mentions(row(true), " 1.50"));
}

TEST(Times, ShowSixDecimalsOrFourSignificantDigits) {
  EXPECT_EQ(harness::seconds_text(1.5), "1.500000");
  EXPECT_EQ(harness::seconds_text(0.001532), "0.001532");
  EXPECT_EQ(harness::seconds_text(0.00088301), "0.0008830");
  EXPECT_EQ(harness::seconds_text(4.256e-6), "0.000004256");
}

}  // namespace
