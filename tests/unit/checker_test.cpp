// The access checker, and the checks of a product that build on it.

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <set>

#include "src/checking/mistakes/wrong_sums.h"
#include "src/checking/reporting.h"
#include "src/checking/shape_survey.h"
#include "src/checking/small_case.h"
#include "src/common/text.h"
#include "src/emulator/array.h"
#include "src/emulator/emulator.h"
#include "src/emulator/include/emulator/thread.h"
#include "tests/checker/cases.h"
#include "tests/support/products.h"

namespace {

using namespace checking;

std::set<int> blamed_lines;

std::string verdict_on(const CheckerCase& test) {
  const auto in = emulator::allocate_guarded(256);
  const auto out = emulator::allocate_guarded(256);
  const auto flags = emulator::allocate_guarded(32);
  std::iota(static_cast<float*>(in.get()), static_cast<float*>(in.get()) + 64, 0.0F);
  const emulator::Array in_array("in", in.get(), 256);
  const emulator::Array flag_array("flags", flags.get(), 32);
  emulator::Array out_array("out", out.get(), 256);
  out_array.poison();

  emulator::LaunchPlan plan{{test.blocks}, {test.threads}, CASE_DYNAMIC_BYTES};
  plan.time_limit = contains(test.expected, "does not finish") ? 0.05 : 10;
  try {
    emulator::emulate(plan, [&] {
      test.kernel(static_cast<float*>(in.get()), static_cast<float*>(out.get()),
                  static_cast<int*>(flags.get()));
    });
  } catch (const RunError& fault) {
    return fault.what();
  }
  return "";
}

using AccessChecker = testing::TestWithParam<int>;

TEST_P(AccessChecker, Finds) {
  const CheckerCase& test = checker_cases()[GetParam()];
  blamed_lines.clear();
  const std::string verdict = verdict_on(test);
  EXPECT_EQ(verdict.empty(), *test.expected == '\0') << verdict;
  for (const std::string& part : words_of(test.expected, "|")) EXPECT_TRUE(mentions(verdict, part));
  for (const int line : blamed_lines) {
    const std::string number = std::to_string(line);
    EXPECT_TRUE(starts_with(verdict, "tests/checker/cases.cpp:" + number + ": ") ||
                contains(verdict, " line " + number))
        << number << " is not in: " << verdict;
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, AccessChecker,
                         testing::Range(0, static_cast<int>(checker_cases().size())),
                         [](const auto& which) { return checker_cases()[which.param].name; });

// Terms that are distinct powers of two make every sum tell what is in it.
std::string explanation_of(const std::vector<Stretch>& made, int k, int depth) {
  const auto sum_of = [](const std::vector<Stretch>& stretches) {
    long long sum = 0;
    for (const auto& [first, end, times] : stretches)
      sum += times * ((1LL << end) - (1LL << first));
    return sum;
  };
  return explain_sum(k, depth, [&](const auto& tried) { return sum_of(tried) == sum_of(made); });
}

TEST(WrongSums, EachMistakeAlongKIsNamed) {
  EXPECT_TRUE(
      mentions(explanation_of({{0, 16}}, 50, 8), "stops after 16 of its 50 terms. The loop"));
  EXPECT_TRUE(mentions(explanation_of({{0, 48}}, 50, 8), "last partial tile"));
  EXPECT_TRUE(mentions(explanation_of({{8, 50}}, 50, 8), "lacks the first 8"));
  EXPECT_TRUE(mentions(explanation_of({{48, 50}}, 50, 8), "starts afresh"));
  EXPECT_TRUE(mentions(explanation_of({{0, 32}, {24, 32}}, 40, 8),
                       "last tile of k (terms 32 to 39) is wrong"));
  EXPECT_TRUE(mentions(explanation_of({{0, 50}, {42, 48}}, 50, 8), "partly stale"));
  EXPECT_TRUE(
      mentions(explanation_of({{0, 40}, {0, 8}}, 40, 1), "first tile of k (terms 0 to 7) twice"));
  EXPECT_TRUE(mentions(explanation_of({{0, 8, 5}}, 40, 8), "Every step uses the first tile"));
  EXPECT_TRUE(mentions(explanation_of({{0, 7}, {8, 15}}, 16, 8), "first 7 of every 8"));
  EXPECT_EQ(explanation_of({{3, 4}, {9, 10}}, 16, 8), "");
}

TEST(SmallCase, KeepsRemaindersOrderAndPadding) {
  std::mt19937 random(5);
  const auto up_to = [&](int most) { return static_cast<int>(1 + random() % most); };
  for (int trial = 0; trial < 500; ++trial) {
    const int tile = 4 << up_to(3);
    const int m = up_to(3000), n = trial % 3 == 0 ? m : up_to(3000), k = up_to(3000);
    const Shape small = small_case_of({m, n, k, k + 3, n, n}, {tile, tile, tile, tile, tile});
    for (const auto& [size, shrunk] : {std::pair{m, small.m}, {n, small.n}, {k, small.k}}) {
      ASSERT_EQ(shrunk % (2 * tile), size % (2 * tile));
      ASSERT_LE(shrunk, std::min(size, 8 * tile));
    }
    ASSERT_EQ(small.m < small.n, m < n);
    ASSERT_EQ(small.m == small.n, m == n);
    ASSERT_EQ(small.k < small.n, k < n);
    ASSERT_EQ(small.lda - small.k, 3);
  }
}

TEST(ShapeSurvey, ItsShapesAreWhatTheirKindsSayForAnyTiling) {
  std::mt19937 random(7);
  const auto side = [&] { return 1 << random() % 8; };
  for (int trial = 0; trial < 200; ++trial) {
    const Tiling tiling{1, 1, side(), side(), side()};
    for (const auto& [name, shapes] : shapes_for(tiling)) {
      const auto [m, n, k, lda, ldb, ldc] = shapes.front();
      const bool is_whole = m % tiling.rows == 0 && n % tiling.cols == 0 && k % tiling.depth == 0;
      ASSERT_TRUE(lda >= k && ldb >= n && ldc >= n);
      ASSERT_TRUE(is_whole || !contains(name, "whole"));
      ASSERT_TRUE((m != n && n != k && k != m) || !contains(name, "not square"));
      ASSERT_EQ(lda > k && ldb > n && lda != ldb && ldb != ldc && lda != ldc,
                contains(name, "padded"));
    }
  }
}

// One thread computes a tile of 8 x 8, and gets it wrong wherever `goes_wrong` says.
bool (*goes_wrong)(int m, int n, int k);

template <typename T>
void multiply_tile(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb, int ldc) {
  const int top = 8 * static_cast<int>(emulator::place.block.y);
  const int left = 8 * static_cast<int>(emulator::place.block.x);
  for (int row = top; row < std::min(m, top + 8); ++row) {
    for (int col = left; col < std::min(n, left + 8); ++col) {
      T sum = goes_wrong(m, n, k) ? 1 : 0;
      for (int i = 0; i < k; ++i) sum += a[row * lda + i] * b[i * ldb + col];
      c[row * ldc + col] = sum;
    }
  }
}

KernelCode tile_code() {
  KernelCode code;
  code.functions = {multiply_tile<float>, multiply_tile<double>, multiply_tile<unsigned>};
  code.tiling = {1, 1, 8, 8, 8};
  code.traced = tile_code;
  code.obstacle = [](Type) { return ""; };
  code.is_emulated = true;
  return code;
}

Survey survey_of_kernel_wrong_if(bool (*condition)(int m, int n, int k)) {
  goes_wrong = condition;
  return survey_shapes({"tile", "", nullptr, [](int) { return tile_code(); }, nullptr}, {8});
}

TEST(ShapeSurvey, GoesBeyondEightTilesAlongEachAxis) {
  EXPECT_TRUE(survey_of_kernel_wrong_if([](int, int, int) { return false; }).passed());
  EXPECT_FALSE(survey_of_kernel_wrong_if([](int m, int, int) { return m > 64; }).passed());
  EXPECT_FALSE(survey_of_kernel_wrong_if([](int, int n, int) { return n > 64; }).passed());
  EXPECT_FALSE(survey_of_kernel_wrong_if([](int, int, int k) { return k > 64; }).passed());
}

TEST(ShapeSurvey, SaysThatSquaresAreRightOnlyIfOneAsLargeAsTheFailureIs) {
  const Survey square_only = survey_of_kernel_wrong_if([](int, int n, int k) { return n != k; });
  EXPECT_TRUE(mentions(square_only.hint, "are all equal"));
  const Survey two_steps_only = survey_of_kernel_wrong_if([](int, int, int k) { return k > 16; });
  EXPECT_EQ(two_steps_only.hint, "");
  EXPECT_EQ(two_steps_only.rows[0].fails_at, "24");
}

TEST(FaultPrinter, PutsPlacesAtTheMarginAndSaysEachFaultOnce) {
  FaultPrinter printer;
  testing::internal::CaptureStderr();
  printer.print("yours", shape_of("44"), "k.cu:3: thread (1, 0) reads outside A\nCheck it.");
  printer.print("yours", shape_of("45"), "k.cu:3: thread (12, 0) reads outside A\nCheck it.");
  printer.print("yours", shape_of("46"), "k.cu:3: thread (1, 0) reads outside B\nCheck it.");
  const std::string said = testing::internal::GetCapturedStderr();
  EXPECT_TRUE(mentions(said, "at 44:\nk.cu:3: thread (1, 0) reads outside A\n    Check it.\n"));
  EXPECT_TRUE(mentions(said, "at 45: the fault of k.cu:3, as at 44.\n"));
  EXPECT_TRUE(mentions(said, "at 46:\nk.cu:3: "));
}

}  // namespace

std::vector<CheckerCase>& checker_cases() {
  static std::vector<CheckerCase> cases;
  return cases;
}

void blame_next_line(int line) { blamed_lines.insert(line + 1); }
