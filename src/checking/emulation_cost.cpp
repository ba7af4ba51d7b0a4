#include "src/checking/emulation_cost.h"

#include <cmath>

#include "src/common/errors.h"
#include "src/common/format.h"

namespace checking {
namespace {

constexpr double LONGEST_SECONDS = 60;
constexpr int PASSES = 2;

// Rough costs on one core of a 2 GHz server.
constexpr double TERM_SECONDS = 3e-9;
constexpr double TRACED_TERM_SECONDS = 15e-9;  // beyond that, in one of the passes
constexpr double DOUBLE_REFERENCE_TERM_SECONDS = 8e-9;
constexpr double THREAD_SWITCH_SECONDS = 15e-9;
constexpr double ELEMENT_SECONDS = 20e-9;  // to fill or to judge

// Near enough for a kernel that picks its tiles as it goes.
constexpr Tiling UNKNOWN_TILING{16, 16, 128, 128, 16};

double kernel_seconds(const Shape& shape, const Tiling& tiling) {
  const Grid grid = grid_for(tiling, shape.m, shape.n);
  const double blocks = static_cast<double>(grid.x) * grid.y;
  const double threads = blocks * tiling.threads_x * tiling.threads_y;
  const double elements = static_cast<double>(shape.m) * shape.n;
  const double overhead = threads * THREAD_SWITCH_SECONDS + elements * ELEMENT_SECONDS;
  if (tiling.depth == 1) return overhead + elements * shape.k * TERM_SECONDS;

  // With barriers, threads past the edge work as hard as the rest.
  const double steps = std::ceil(static_cast<double>(shape.k) / tiling.depth);
  const double terms = blocks * tiling.rows * tiling.cols * steps * tiling.depth;
  return overhead + terms * TERM_SECONDS + threads * 2 * steps * THREAD_SWITCH_SECONDS;
}

double seconds_for(const Shape& shape, const std::vector<KernelCode>& kernels, Type type) {
  const double terms = static_cast<double>(shape.m) * shape.n * shape.k;
  const double inputs =
      static_cast<double>(shape.m) * shape.lda + static_cast<double>(shape.k) * shape.ldb;
  double seconds = inputs * ELEMENT_SECONDS +
                   terms * (type == Type::float64 ? DOUBLE_REFERENCE_TERM_SECONDS : TERM_SECONDS);
  for (const KernelCode& code : kernels) {
    seconds += kernel_seconds(shape, code.is_plain() ? code.tiling : UNKNOWN_TILING);
    if (code.is_emulated && !code.is_tested) seconds += terms * TRACED_TERM_SECONDS / PASSES;
  }
  return PASSES * seconds;
}

}  // namespace

bool is_quick_to_trace(const Shape& shape) {
  constexpr double QUICK_SECONDS = 0.5;
  return TRACED_TERM_SECONDS * shape.m * shape.n * shape.k <= QUICK_SECONDS;
}

void refuse_long_emulation(const std::vector<Shape>& shapes, const std::vector<KernelCode>& kernels,
                           Type type) {
  double seconds = 0;
  for (const Shape& shape : shapes) seconds += seconds_for(shape, kernels, type);
  if (seconds <= LONGEST_SECONDS) return;

  const auto fits = [&](int n) {
    return seconds_for({n, n, n, n, n, n}, kernels, type) <= LONGEST_SECONDS;
  };
  int largest = 100;
  while (fits(largest + 100)) largest += 100;
  throw UsageError(
      format("this would take the CPU emulator about %.0f s, and its limit is %.0f s.\n"
             "One size up to %d fits, and so does a sweep such as 44:84.",
             seconds, LONGEST_SECONDS, largest));
}

}  // namespace checking
