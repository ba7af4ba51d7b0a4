#include "src/checking/product_arrays.h"

#include <algorithm>

#include "src/checking/layout.h"
#include "src/product/compiled_kernels.h"
#include "src/product/slabs.h"

namespace checking {
namespace {

// Some ten times what a checked term takes, so that no right kernel is ever stopped.
constexpr double SECONDS_ALLOWED_PER_TERM = 200e-9;
constexpr double LEAST_TIME_LIMIT = 1;

emulator::Array matrix(const char* name, const void* start, int rows, int cols, int stride,
                       Type type) {
  const std::size_t elements = static_cast<std::size_t>(rows - 1) * stride + cols;
  return {name, const_cast<void*>(start), elements * size_of(type), size_of(type)};
}

template <typename T>
void run_plain(const KernelCode& code, const Product<T>& product, emulator::Observer* observer) {
  const KernelFunction<T> kernel = code.function<T>();
  for_each_slab(code.tiling, product, [&](const Product<T>& slab) {
    const Shape& s = slab.shape;
    emulator::LaunchPlan plan = plan_for(code.tiling, s);
    plan.observer = observer;
    plan.knows_registers = code.is_tested || !compiled_kernels().empty();
    // Nothing forbids one block to do the work of all.
    plan.time_limit += SECONDS_ALLOWED_PER_TERM / 4 * s.m * s.n * s.k;
    emulator::emulate(plan,
                      [&] { kernel(slab.a, slab.b, slab.c, s.m, s.n, s.k, s.lda, s.ldb, s.ldc); });
  });
}

}  // namespace

ProductArrays::ProductArrays(const Operands& operands)
    : a(matrix("A", operands.a, operands.shape.m, operands.shape.k, operands.shape.lda,
               operands.type)),
      b(matrix("B", operands.b, operands.shape.k, operands.shape.n, operands.shape.ldb,
               operands.type)),
      c(matrix("C", operands.c, operands.shape.m, operands.shape.n, operands.shape.ldc,
               operands.type)) {
  const Shape& shape = operands.shape;
  a.set_rows(shape.k, shape.lda);
  b.set_rows(shape.n, shape.ldb);
  c.set_rows(shape.n, shape.ldc);
  a.is_input = b.is_input = true;
  c.poison_word = poison<unsigned>(Operand::c);
  c.unwritten_hint = [] {
    return "C starts as rubbish, and 0 x NaN is NaN. Store the sum, or clear the element before "
           "adding.";
  };
}

emulator::LaunchPlan plan_for(const Tiling& tiling, const Shape& shape) {
  const Grid grid = grid_for(tiling, shape.m, shape.n);
  emulator::LaunchPlan plan{
      {static_cast<unsigned>(grid.x), static_cast<unsigned>(grid.y)},
      {static_cast<unsigned>(tiling.threads_x), static_cast<unsigned>(tiling.threads_y)},
      static_cast<std::size_t>(tiling.shared_bytes),
      emulator::MOST_SHARED};
  const double width = std::max(1.0 * tiling.rows * tiling.cols, 1.0 * plan.block.x * plan.block.y);
  plan.time_limit = LEAST_TIME_LIMIT + SECONDS_ALLOWED_PER_TERM * width * (shape.k + tiling.depth);
  return plan;
}

void run_product(const KernelCode& code, const Operands& operands, emulator::Observer* observer) {
  const ProductArrays arrays(operands);
  if (code.is_plain()) {
    return with_type(operands.type,
                     [&](auto zero) { run_plain(code, operands.as<decltype(zero)>(), observer); });
  }
  const std::size_t bytes =
      code.scratch_bytes != nullptr ? code.scratch_bytes(operands.type, operands.shape) : 0;
  const emulator::Array scratch("scratch", operands.scratch, bytes);
  code.multiply(operands);
}

}  // namespace checking
