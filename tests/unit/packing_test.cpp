// The tensor rung's packing kernels and guard, run on the emulator.

#include <random>

#include "kernels/tensor/plan.cuh"
#include "tests/support/products.h"

using namespace checking;

namespace {

double half_value(unsigned bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const double units = (bits & 1023) + (exponent == 0 ? 0 : 1024);
  return std::ldexp((bits & 0x8000) != 0 ? -units : units, std::max(exponent, 1) - 25);
}

template <typename T>
struct Packing {
  explicit Packing(Fill fill, const char* size = "33x9x300") : shape(shape_of(size, 7)) {
    for (int i = 0; i < shape.m * shape.lda; ++i) {
      a.push_back(input_at<T>(fill, Operand::a, i / shape.lda, i % shape.lda));
    }
    for (int i = 0; i < shape.k * shape.ldb; ++i) {
      b.push_back(input_at<T>(fill, Operand::b, i / shape.ldb, i % shape.ldb));
    }
  }

  void pack() {
    const Product<T> product{a.data(), b.data(), nullptr, shape};
    tensor::Scratch measure(nullptr);
    tensor::lay_out(product, 96, measure);
    memory.assign(measure.used(), 0xFF);
    tensor::Scratch scratch(memory.data());
    inputs = tensor::lay_out(product, 96, scratch);
    tensor::queue_packing(inputs);
  }

  bool is_unsafe() {
    pack();
    return inputs.unsafe.is_made();
  }

  // Calls check(input, line, k, element) for every place in the slices, the padding of k included.
  template <typename Check>
  void for_each_element(Check check) const {
    for (int k = 0; k < inputs.a.packed.steps * tensor::SLICE_ELEMENTS; ++k) {
      for (int row = 0; row < shape.m; ++row)
        check(inputs.a, row, k, k < shape.k ? a[row * shape.lda + k] : 0);
      for (int col = 0; col < shape.n; ++col)
        check(inputs.b, col, k, k < shape.k ? b[k * shape.ldb + col] : 0);
    }
  }

  Shape shape;
  std::vector<T> a, b;
  std::vector<unsigned char> memory;
  tensor::Inputs<T> inputs{};
};

TEST(TensorPacking, SplitsEachFloatIntoHalvesThatAddUpToIt) {
  for (const Fill fill : {Fill::normal, Fill::graded}) {
    Packing<float> packing(fill);
    packing.pack();
    packing.for_each_element([](const tensor::Input<float>& input, int line, int k, float element) {
      double sum = 0;
      for (const int offset : {0, 64}) {
        const unsigned char* half = input.packed.byte(line, k / 32, offset + k % 32 * 2);
        sum += half_value(half[0] + 256U * half[1]);
      }
      const double scaled = static_cast<double>(element) / input.unscale[line];
      ASSERT_LT(std::abs(scaled), 0x1p15);
      ASSERT_NEAR(sum, scaled, std::max(0x1p-23 * std::abs(scaled), 0x1p-25));
    });
  }
}

TEST(TensorPacking, SplitsEachIntIntoItsBytes) {
  Packing<unsigned> packing(Fill::random);
  packing.pack();
  packing.for_each_element(
      [](const tensor::Input<unsigned>& input, int line, int k, unsigned element) {
        unsigned whole = 0;
        for (int place = 3; place >= 0; --place) {
          whole = whole * 256 + *input.packed.byte(line, k / 32, place * 32 + k % 32);
        }
        ASSERT_EQ(whole, element);
      });
}

TEST(TensorPacking, RoundsToTheNearestHalfWithTiesToEven) {
  EXPECT_EQ(tensor::round_to_halves(1, -2).bits, 0xC0003C00);
  EXPECT_EQ(tensor::round_to_halves(2049, 2051).bits, 0x68026800U);
  EXPECT_EQ(tensor::round_to_halves(0x1p-24F, 0).bits, 1U);
}

TEST(TensorGuard, PassesOrdinaryInputs) {
  for (const Fill fill : {Fill::random, Fill::positive, Fill::normal, Fill::graded, Fill::zeros}) {
    EXPECT_FALSE(Packing<float>(fill).is_unsafe()) << static_cast<int>(fill);
  }
}

TEST(TensorGuard, RefusesWideSparseAndExtremeInputs) {
  for (const Fill fill :
       {Fill::scaled, Fill::overflowing, Fill::wide, Fill::subnormal, Fill::identity}) {
    EXPECT_TRUE(Packing<float>(fill).is_unsafe()) << static_cast<int>(fill);
  }
}

TEST(TensorGuard, NoticesOneBadElementAnywhere) {
  std::mt19937 random(29);
  for (const float bad : {NAN, INFINITY, -INFINITY, 3e38F, 1e6F}) {
    Packing<float> in_a(Fill::random);
    in_a.a[random() % in_a.shape.m * in_a.shape.lda + random() % in_a.shape.k] = bad;
    EXPECT_TRUE(in_a.is_unsafe()) << bad;
    Packing<float> in_b(Fill::random);
    in_b.b[random() % in_b.shape.k * in_b.shape.ldb + random() % in_b.shape.n] = bad;
    EXPECT_TRUE(in_b.is_unsafe()) << bad;
  }
}

TEST(TensorGuard, AllowsSmallElementsUpToItsLimit) {
  Packing<float> packing(Fill::ones);
  std::fill_n(packing.a.begin(), tensor::MOST_SMALL_IN_A_STRETCH, 1e-20F);
  EXPECT_FALSE(packing.is_unsafe());
  packing.a[100] = 0;
  EXPECT_TRUE(packing.is_unsafe());
}

TEST(TensorGuard, AllowsAShortLineFewerSmallElements) {
  Packing<float> packing(Fill::ones, "3x3x64");
  std::fill_n(packing.a.begin(), tensor::MOST_SMALL_IN_A_STRETCH / 4, 1e-20F);
  EXPECT_FALSE(packing.is_unsafe());
  packing.a[60] = 0;
  EXPECT_TRUE(packing.is_unsafe());
}

TEST(TensorPlan, CoversTheLabsSizesInOneRoundOfAnH100) {
  for (const Shape& shape : parse_sizes({"1580:1620"}, 1)) {
    const int cols = tensor::cheapest_packing(Type::float32, shape, 132).tile_cols;
    EXPECT_EQ(cols, shape.n <= 1600 ? 160 : 168);
    EXPECT_LE(tensor::grid_of(shape, cols).tiles(), 132);
  }
}

}  // namespace
