#include <random>

#include "src/common/format.h"
#include "tests/gpu/gpu_test.h"

using namespace checking;

namespace {

using EveryRung = OnGpu;
using Tuned = OnGpu;
using GpuTimer = OnGpu;

TEST_F(EveryRung, IsRightAtEverySizeUpTo300) {
  for (const Type type : ALL_TYPES) {
    const std::vector<KernelCode> kernels = every_kernel(type);
    Matrices matrices(*device, type, /*margins=*/true);
    const std::vector<Shape> shapes = parse_sizes({"1:300"}, 1);
    matrices.reserve(shapes, kernels);
    for (const Shape& shape : shapes) {
      for (const Verdict& verdict : check_products(matrices, kernels, shape, Fill::random, true)) {
        ASSERT_EQ(verdict.fault, "") << name_of(type) << " at " << shape.n;
      }
    }
  }
}

TEST_F(EveryRung, IsRightAtRaggedLargeSizes) {
  for (const Type type : ALL_TYPES) {
    for (const char* size : {"1000", "1601", "2049x3071x777", "257x4099x1025", "3001x259x2047"}) {
      expect_right(*device, every_kernel(type), {shape_of(size), type});
    }
  }
}

TEST_F(EveryRung, IsRightOnRandomShapesAndStrides) {
  std::mt19937 random(7);
  const auto side = [&] { return static_cast<int>(1 + random() % 700); };
  for (int i = 0; i < 60; ++i) {
    const Type type = ALL_TYPES[i % 3];
    const int pad = 1 + static_cast<int>(random() % 40);
    const std::string size = format("%dx%dx%d", side(), side(), side());
    expect_right(*device, every_kernel(type), {shape_of(size, pad), type});
  }
}

TEST_F(EveryRung, IsRightPastTheLimitOfAGrid) {
  for (const char* size : {"600000x1x1", "1x600000x1", "4200000x1x2"}) {
    expect_right(*device, every_kernel(Type::float32), {shape_of(size)});
  }
}

TEST_F(EveryRung, PassesTheCheckOnLongSums) {
  for (const Fill fill : {Fill::random, Fill::positive}) {
    for (const char* size : {"257x257x2048", "257x257x4096", "257x257x16001"}) {
      expect_right(*device, every_kernel(Type::float32), {shape_of(size), Type::float32, fill});
    }
  }
}

TEST_F(EveryRung, PassesTheCheckOnEveryKindOfInput) {
  for (const Fill fill : FLOAT_FILLS) {
    for (const Type type : {Type::float32, Type::float64}) {
      expect_right(*device, every_kernel(type), {shape_of("601x523x777"), type, fill});
    }
  }
}

TEST_F(Tuned, GivesTheSameBitsEveryTime) {
  for (const char* size : {"1001x903x1601", "37x41x16001", "1x3001x2999", "301x1x16001"}) {
    EXPECT_EQ(launches_that_differ(code_of("tuned"), shape_of(size), 200), 0) << size;
  }
}

TEST_F(GpuTimer, GivesAPositiveTimeForEachSampleWarmOrCold) {
  Matrices matrices(*device, Type::float32, /*margins=*/true);
  matrices.load(shape_of("64"), Fill::random);
  for (const bool cold : {false, true}) {
    const Burst burst = matrices.time(code_of("shared"), 7, cold);
    ASSERT_EQ(burst.seconds.size(), 7U);
    for (const double seconds : burst.seconds) EXPECT_GT(seconds, 0);
    EXPECT_GT(burst.pace_before, 0);
    EXPECT_GT(burst.pace_after, 0);
  }
}

}  // namespace
