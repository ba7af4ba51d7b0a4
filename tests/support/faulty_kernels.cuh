// The shared kernel with one mistake planted in it, and what the check must say of each.
#pragma once

#ifndef __CUDACC__
#include "src/emulator/include/cuda_runtime.h"
#endif

#include "tests/support/products.h"

enum class Fault {
  none,
  writes_nothing,
  one_nan,
  one_element_slightly_off,
  skips_edge_tiles,
  skips_partial_tile_of_k,
  drops_last_term,
  transposes,
  swaps_inputs,
  ignores_stride,
  reads_past_edge,
  writes_past_edge,
  returns_before_barrier,
  lacks_first_barrier,
  lacks_second_barrier,
};

constexpr int FAULTY_BLOCK = 8;

template <typename T, Fault FAULT>
__global__ void multiply_faulty(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                                int ldc) {
  constexpr int BLOCK = FAULTY_BLOCK;
  __shared__ T a_tile[BLOCK][BLOCK];
  __shared__ T b_tile[BLOCK][BLOCK];
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);
  const int row = static_cast<int>(blockIdx.y) * BLOCK + y;
  const int col = static_cast<int>(blockIdx.x) * BLOCK + x;
  const bool inside = row < m && col < n;

  if (FAULT == Fault::returns_before_barrier && !inside) return;
  const T* left = FAULT == Fault::swaps_inputs ? b : a;
  const T* right = FAULT == Fault::swaps_inputs ? a : b;
  if (FAULT == Fault::ignores_stride) lda = k;
  if (FAULT == Fault::drops_last_term) k -= 1;
  if (FAULT == Fault::skips_partial_tile_of_k) k -= k % BLOCK;

  T sum = 0;
  for (int k0 = 0; k0 < k; k0 += BLOCK) {
    a_tile[y][x] = row < m && k0 + x < k ? left[row * lda + k0 + x] : T{0};
    const bool in_b = FAULT == Fault::reads_past_edge || (k0 + y < k && col < n);
    b_tile[y][x] = in_b ? right[(k0 + y) * ldb + col] : T{0};
    if (FAULT != Fault::lacks_first_barrier) __syncthreads();
    for (int i = 0; i < BLOCK; ++i) sum += a_tile[y][i] * b_tile[i][x];
    if (FAULT != Fault::lacks_second_barrier) __syncthreads();
  }

  const bool chosen = row == 5 && col == 7;
  if (FAULT == Fault::one_nan && chosen) sum = static_cast<T>(nanf(""));
  if (FAULT == Fault::one_element_slightly_off && chosen) sum += sum / 1000 + 1 / T{1000};
  const bool in_whole_tile = row < m - m % BLOCK && col < n - n % BLOCK;
  const bool stores = FAULT == Fault::skips_edge_tiles   ? in_whole_tile
                      : FAULT == Fault::writes_past_edge ? col < n
                                                         : inside && FAULT != Fault::writes_nothing;
  if (stores) c[FAULT == Fault::transposes ? col * ldc + row : row * ldc + col] = sum;
}

template <Fault FAULT>
std::string fault_found(checking::Device& device, const Trial& trial) {
  KernelCode code;
  code.functions = {multiply_faulty<float, FAULT>, multiply_faulty<double, FAULT>, nullptr};
  if constexpr (FAULT != Fault::one_nan) {
    std::get<KernelFunction<unsigned>>(code.functions) = multiply_faulty<unsigned, FAULT>;
  }
  code.tiling = {FAULTY_BLOCK, FAULTY_BLOCK, FAULTY_BLOCK, FAULTY_BLOCK, FAULTY_BLOCK};
  return verdicts_of(device, {code}, trial)[0].fault;
}

inline void expect_planted_faults_are_caught(checking::Device& device, Type type) {
  const Trial ragged{shape_of("21"), type};
  EXPECT_EQ(fault_found<Fault::none>(device, ragged), "");
  EXPECT_TRUE(
      mentions(fault_found<Fault::writes_nothing>(device, ragged), "C[0][0] was never written"));
  EXPECT_TRUE(mentions(fault_found<Fault::one_element_slightly_off>(device, ragged), "C[5][7] is"));
  EXPECT_TRUE(mentions(fault_found<Fault::skips_edge_tiles>(device, ragged), "edge tiles only"));
  EXPECT_TRUE(mentions(fault_found<Fault::skips_partial_tile_of_k>(device, ragged),
                       "after 16 of its 21 terms"));
  EXPECT_TRUE(mentions(fault_found<Fault::drops_last_term>(device, ragged), "last term"));
  EXPECT_TRUE(mentions(fault_found<Fault::transposes>(device, ragged), "transposed"));
  EXPECT_TRUE(mentions(fault_found<Fault::swaps_inputs>(device, ragged), "B x A"));
  EXPECT_TRUE(
      mentions(fault_found<Fault::writes_past_edge>(device, ragged), "outside C, first at c[441]"));
  EXPECT_NE(fault_found<Fault::returns_before_barrier>(device, ragged), "");
  EXPECT_TRUE(
      mentions(fault_found<Fault::ignores_stride>(device, {shape_of("21", 32), type}), "C[1][0]"));
  if (type == Type::int32) return;
  EXPECT_TRUE(mentions(fault_found<Fault::one_nan>(device, ragged), "C[5][7] is nan"));
  EXPECT_TRUE(mentions(fault_found<Fault::reads_past_edge>(device, ragged), "beyond an edge"));
}

// With all-positive inputs the tolerance at this depth exceeds some terms; the second pass has
// none.
inline void expect_a_dropped_term_is_caught_in_a_long_sum(checking::Device& device) {
  for (const checking::Fill fill :
       {checking::Fill::random, checking::Fill::positive, checking::Fill::zeros}) {
    const Trial trial{shape_of("1x1x16001"), Type::float32, fill};
    EXPECT_EQ(fault_found<Fault::none>(device, trial), "");
    EXPECT_NE(fault_found<Fault::drops_last_term>(device, trial), "");
  }
}
