#include "kernels/tensor/tensor.h"
#include "tests/gpu/gpu_test.h"

using namespace checking;

class Tensor : public OnGpu {
 protected:
  void SetUp() override {
    OnGpu::SetUp();
    if (IsSkipped()) return;
    const std::string obstacle = code_of("tensor").obstacle(Type::float32);
    if (!obstacle.empty()) GTEST_SKIP() << obstacle;
  }

  bool goes_to_tuned(const char* size, Fill fill, Type type = Type::float32) {
    Matrices matrices(*device, type, /*margins=*/true);
    matrices.load(shape_of(size), fill);
    matrices.run(code_of("tensor"));
    return tensor::went_to_tuned(matrices.operands());
  }
};

TEST_F(Tensor, KeepsOrdinaryInputs) {
  for (const Fill fill : {Fill::random, Fill::positive, Fill::normal, Fill::graded, Fill::ones,
                          Fill::zeros, Fill::whole}) {
    for (const char* size : {"1000", "1601", "4096", "1500x1500x16001", "3000x3000x200"}) {
      EXPECT_FALSE(goes_to_tuned(size, fill)) << size << ", fill " << static_cast<int>(fill);
    }
  }
}

TEST_F(Tensor, LeavesUnsafeInputsAndSmallSizesToTuned) {
  for (const Fill fill : {Fill::scaled, Fill::overflowing, Fill::wide, Fill::subnormal,
                          Fill::nonfinite, Fill::identity}) {
    EXPECT_TRUE(goes_to_tuned("1601", fill)) << "fill " << static_cast<int>(fill);
  }
  for (const char* size : {"255", "512", "4096x1x4096", "256x256x8000", "3000x3000x63"}) {
    EXPECT_TRUE(goes_to_tuned(size, Fill::random)) << size;
  }
}

TEST_F(Tensor, PassesTheOrdinaryCheckOnEveryKindOfInput) {
  for (const Fill fill : FLOAT_FILLS) {
    for (const char* size : {"3001x2999x64", "1000", "1601", "4096"}) {
      expect_right(*device, {code_of("tensor")}, {shape_of(size), Type::float32, fill});
    }
    expect_right(*device, {code_of("tensor")}, {shape_of("1601"), Type::float64, fill});
  }
}

TEST_F(Tensor, IsNoLessAccurateThanSgemm) {
  const std::vector<KernelCode> pair = {code_of("tensor"), code_of("cublas")};
  ASSERT_STREQ(pair[1].obstacle(Type::float32), "");
  for (const Fill fill : {Fill::random, Fill::positive, Fill::normal}) {
    for (const Shape& shape : parse_sizes({"1580:1620", "4096"}, 1)) {
      const std::vector<Verdict> verdicts =
          verdicts_of(*device, pair, {shape, Type::float32, fill});
      EXPECT_EQ(verdicts[0].fault, "");
      EXPECT_LE(verdicts[0].error, verdicts[1].error)
          << shape.n << ", fill " << static_cast<int>(fill);
    }
  }
}

// At this depth the sums of byte products pass 2^31 and 2^32, and must wrap rather than saturate.
TEST_F(Tensor, IsExactForIntWhenItsOwnSumsOverflow) {
  ASSERT_FALSE(goes_to_tuned("1025x1027x140001", Fill::random, Type::int32));
  expect_right(*device, {code_of("tensor")}, {shape_of("1025x1027x140001"), Type::int32});
}

// A line's blocks are then too many to be on the card together.
TEST_F(Tensor, PacksVeryLongLinesInTwoPasses) {
  ASSERT_FALSE(goes_to_tuned("1025x1027x110001", Fill::random));
  expect_right(*device, {code_of("tensor")}, {shape_of("1025x1027x110001")});
}

TEST_F(Tensor, GivesTheSameBitsAThousandTimes) {
  EXPECT_EQ(launches_that_differ(code_of("tensor"), shape_of("1601x1931x1013"), 1000), 0);
}

// Both forms of the kernel for a k of 1, and a C whose rows are a single element.
TEST_F(Tensor, IsRightInDoubleForOuterProducts) {
  for (const char* size : {"3001x2999x1", "301x299x1", "30011x1x1", "1x30011x2"}) {
    expect_right(*device, {code_of("tensor")}, {shape_of(size, 3), Type::float64});
  }
}

// Stream-K, and deep products whose parts a second kernel or the last block adds.
TEST_F(Tensor, GivesTheSameBitsEveryTimeInDouble) {
  for (const char* size : {"1088", "1001x903x601", "130x70x9001", "13x7x9001"}) {
    EXPECT_EQ(launches_that_differ(code_of("tensor"), shape_of(size), 100, Type::float64), 0)
        << size;
  }
}

// Many short tiles: the next stage is then filled while other warps' stores hold up the loads.
TEST_F(Tensor, IsRightInDoubleWhenStoresKeepTheMemoryBusy) {
  for (const char* size : {"4096x4096x64", "3001x2999x30", "6000x6000x200", "48x10023x2484"}) {
    expect_right(*device, {code_of("tensor")}, {shape_of(size), Type::float64});
  }
}
