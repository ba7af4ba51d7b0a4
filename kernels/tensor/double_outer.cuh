// A double product whose k is only a few. All the time goes in starting and in storing C, so there
// are no tiles: neighbouring lanes take neighbouring elements, from one row on into the next.
#pragma once

#include "kernels/tensor/double_choice.h"
#include "kernels/tuned/tuned.h"

namespace tensor {

constexpr int OUTER_THREADS = 256;

template <int OWNED>
__global__ void __launch_bounds__(OUTER_THREADS)
    multiply_outer(Product<double> product, Divisor by_n) {
  const auto [m, n, k, lda, ldb, ldc] = product.shape;
  const unsigned first = blockIdx.x * OWNED * OUTER_THREADS + threadIdx.x;
  const unsigned last = m * n - 1;
  int rows[OWNED], cols[OWNED];
#pragma unroll
  for (int i = 0; i < OWNED; ++i) {
    // Elements past the end repeat the last one; their sums are never stored.
    const auto element = static_cast<int>(min(first + i * OUTER_THREADS, last));
    rows[i] = by_n.quotient(element);
    cols[i] = by_n.remainder(element);
  }
  double sums[OWNED] = {};
#pragma unroll 1
  for (int at = 0; at < k; ++at) {
    double a[OWNED], b[OWNED];
#pragma unroll
    for (int i = 0; i < OWNED; ++i) {
      a[i] = __ldg(&product.a[rows[i] * lda + at]);
      b[i] = __ldg(&product.b[at * ldb + cols[i]]);
    }
#pragma unroll
    for (int i = 0; i < OWNED; ++i) sums[i] += a[i] * b[i];
  }
#pragma unroll
  for (int i = 0; i < OWNED; ++i) {
    if (first + i * OUTER_THREADS <= last) __stcs(&product.c[rows[i] * ldc + cols[i]], sums[i]);
  }
}

// Few elements for each thread start sooner, but it takes more to keep main memory busy.
inline void queue_outer(const Operands& operands, const Schedule& /*schedule*/,
                        tuned::Request /*request*/) {
  const int elements = operands.shape.m * operands.shape.n;
  const bool is_large = 1.0 * sizeof(double) * elements > 2 * tuned::BYTES_THAT_STAY_IN_L2;
  const int blocks = divide_up(elements, (is_large ? 4 : 2) * OUTER_THREADS);
  queue_kernel(is_large ? multiply_outer<4> : multiply_outer<2>, {blocks, OUTER_THREADS},
               operands.as<double>(), Divisor(operands.shape.n));
}

// Its facts are those of a tile that suits any shape.
inline tuned::Option outer_option() {
  return {{16, 16, 1, OUTER_THREADS, sizeof(double), 1, {}}, 0, queue_outer, outer_cycles};
}

}  // namespace tensor
