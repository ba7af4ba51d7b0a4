#include "tests/support/habits.h"

#include <cuda_runtime.h>

#define ARGUMENTS \
  const float *a, const float *b, float *c, int m, int n, int k, int lda, int ldb, int ldc

namespace {

// It has no tests for edges. B's tile may be stored turned, and A's and B's rows may be padded.
template <int SIDE, bool TURNED, int SPARE_A, int SPARE_B>
__global__ void whole_tiles(ARGUMENTS) {
  __shared__ float left[SIDE][SIDE + SPARE_A];
  __shared__ float right[SIDE][SIDE + SPARE_B];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * SIDE + y, col = blockIdx.x * SIDE + x;
  float sum = 0;
  for (int start = 0; start < k; start += SIDE) {
    left[y][x] = a[row * lda + start + x];
    right[TURNED ? x : y][TURNED ? y : x] = b[(start + y) * ldb + col];
    __syncthreads();
    for (int i = 0; i < SIDE; ++i) sum += left[y][i] * right[TURNED ? x : i][TURNED ? i : x];
    __syncthreads();
  }
  c[row * ldc + col] = sum;
}

// Both tiles lie in one flat array.
template <int ROW>
__global__ void flat_tiles(ARGUMENTS) {
  __shared__ float tiles[2 * 32 * ROW];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 32 + y, col = blockIdx.x * 32 + x;
  float sum = 0;
  for (int start = 0; start < k; start += 32) {
    tiles[y * ROW + x] = a[row * lda + start + x];
    tiles[(32 + y) * ROW + x] = b[(start + y) * ldb + col];
    __syncthreads();
    for (int i = 0; i < 32; ++i) sum += tiles[y * ROW + i] * tiles[(32 + i) * ROW + x];
    __syncthreads();
  }
  c[row * ldc + col] = sum;
}

// The loop that multiplies ends at the block's width, or is told to stay a loop.
template <bool AT_RUN_TIME>
__global__ void rolled_steps(ARGUMENTS) {
  extern __shared__ float room[];
  const int width = blockDim.x, x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 32 + y, col = blockIdx.x * 32 + x;
  float sum = 0;
  for (int start = 0; start < k; start += 32) {
    room[y * 32 + x] = a[row * lda + start + x];
    room[(32 + y) * 32 + x] = b[(start + y) * ldb + col];
    __syncthreads();
    if (AT_RUN_TIME) {
      for (int i = 0; i < width; ++i) sum += room[y * width + i] * room[(width + i) * width + x];
    } else {
#pragma unroll 1
      for (int i = 0; i < 32; ++i) sum += room[y * 32 + i] * room[(32 + i) * 32 + x];
    }
    __syncthreads();
  }
  c[row * ldc + col] = sum;
}

// A block of 16 x 16 threads, each with EACH x EACH outputs that lie 16 apart.
template <int EACH>
__global__ void patches(ARGUMENTS) {
  __shared__ float left[16 * EACH][16];
  __shared__ float right[16][16 * EACH];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 16 * EACH + y, col = blockIdx.x * 16 * EACH + x;
  float sums[EACH][EACH] = {};
  for (int start = 0; start < k; start += 16) {
    for (int e = 0; e < EACH; ++e) {
      left[y + 16 * e][x] = a[(row + 16 * e) * lda + start + x];
      right[y][x + 16 * e] = b[(start + y) * ldb + col + 16 * e];
    }
    __syncthreads();
    for (int i = 0; i < 16 * EACH * EACH; ++i) {
      const int step = i / (EACH * EACH), r = i / EACH % EACH, s = i % EACH;
      sums[r][s] += left[y + 16 * r][step] * right[step][x + 16 * s];
    }
    __syncthreads();
  }
  for (int i = 0; i < EACH * EACH; ++i)
    c[(row + i / EACH * 16) * ldc + col + i % EACH * 16] = sums[i / EACH][i % EACH];
}

__global__ void in_any_block(ARGUMENTS) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y,
            col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * lda + i] * b[i * ldb + col];
  c[row * ldc + col] = sum;
}

__global__ void ignores_strides(ARGUMENTS) {
  const int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}

template <bool BY_K>
__global__ void square_only(ARGUMENTS) {
  const int size = BY_K ? k : n;
  const int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  if (row >= size || col >= size) return;
  float sum = 0;
  for (int i = 0; i < size; ++i) sum += a[row * size + i] * b[i * size + col];
  c[row * size + col] = sum;
}

// Tiles of 24 x 16, whose alignments and edges repeat only every 96.
__global__ void square_tiles(ARGUMENTS) {
  __shared__ float left[24][8];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 24 + y, col = blockIdx.x * 16 + 2 * x;
  float sum = 0;
  for (int start = 0; start < n; start += 8) {
    left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    __syncthreads();
    if (col < n) sum += left[y][0] * b[start * n + col];
    __syncthreads();
  }
  if (row < n && col < n) c[row * n + col] = sum;
}

// Its tiling says 1, but it takes 64 steps at a time.
__global__ void steps_deeper(ARGUMENTS) {
  float sum = 0;
  for (int i = 0; i < k / 64 * 64; ++i) sum += a[i] * b[i * ldb + threadIdx.x];
  c[threadIdx.x] = sum;
}

// It takes four elements of A at once where it can: by the stride, or by its own row's address.
template <bool BY_ADDRESS>
__global__ void quick_when_aligned(ARGUMENTS) {
  const int row = blockIdx.y * 2 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  if (row >= m || col >= n) return;
  const float* own = a + row * lda;
  const bool is_aligned =
      BY_ADDRESS ? reinterpret_cast<std::uintptr_t>(own) % 16 == 0 : lda % 4 == 0;
  float sum = 0;
  int i = 0;
  for (; is_aligned && i + 4 <= k; i += 4) {
    const float4 four = *reinterpret_cast<const float4*>(own + i);
    sum += four.x * b[i * ldb + col];
  }
  for (; i < k; ++i) sum += own[i] * b[i * ldb + col];
  c[row * ldc + col] = sum;
}

// A thread past the edge reads the start of B's next row, which is legal only if rows are packed.
__global__ void runs_into_next_row(ARGUMENTS) {
  const int row = blockIdx.y * 2 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  if (row >= m) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) {
    if (i < k - 1 || col < n) sum += a[row * lda + i] * b[i * ldb + col];
  }
  if (col < n) c[row * ldc + col] = sum;
}

// Lanes follow the first for a while, and then each skips a load at a step of its own.
__global__ void lanes_stray(ARGUMENTS) {
  float sum = 0;
  for (int i = 0; i < k; ++i) {
    sum += a[i];
    if (i != 31 - static_cast<int>(threadIdx.x)) sum += b[i * ldb + threadIdx.x];
  }
  c[threadIdx.x] = sum;
}

// Right only while a row of A fits.
__global__ void keeps_a_row(ARGUMENTS) {
  __shared__ float kept[256];
  for (int i = threadIdx.x; i < k; i += 32) kept[i] = a[i];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += kept[i] * b[i * ldb + threadIdx.x];
  c[threadIdx.x] = sum;
}

__global__ void never_ends(ARGUMENTS) {
  for (int i = 0; i < k; i += ldb - n) c[0] += a[i];
}

// Four outputs that want one element of A, each with or without a test of its own.
template <bool GUARDED>
__global__ void four_columns(ARGUMENTS) {
  float sums[4] = {};
  for (int i = 0; i < k; ++i) {
    for (int j = 0; j < 4; ++j) {
      const int col = threadIdx.x + 32 * j;
      if (!GUARDED || col < n) sums[j] += a[i] * b[i * ldb + min(col, n - 1)];
    }
  }
  for (int j = 0; j < 4; ++j) c[min(threadIdx.x + 32 * j, n - 1)] = sums[j];
}

// Each thread fills four neighbouring words, with or without a test around each one's load.
template <bool TESTED>
__global__ void fills_neighbours(ARGUMENTS) {
  __shared__ float row[128];
  float sum = 0;
  for (int i = 0; i < k; ++i) {
    for (int j = 0; j < 4; ++j) {
      const int col = 4 * threadIdx.x + j;
      row[col] = !TESTED || col < n ? b[i * ldb + min(col, n - 1)] : 0;
    }
    __syncthreads();
    sum += row[threadIdx.x];
    __syncthreads();
  }
  c[threadIdx.x] = sum;
}

// Its sums leave through shared memory, by loads that run once and cannot be joined.
__global__ void leaves_through_shared(ARGUMENTS) {
  __shared__ float steps[8];
  __shared__ float sums[32];
  float sum = 0;
  for (int start = 0; start < k; start += 8) {
    if (threadIdx.x < 8) steps[threadIdx.x] = a[start + threadIdx.x];
    __syncthreads();
    for (const float step : steps) sum += step;
    __syncthreads();
  }
  sums[threadIdx.x] = sum;
  __syncthreads();
  c[threadIdx.x] = sums[31 - threadIdx.x];
}

// The lanes share a row of A.
template <bool UNROLLS>
__global__ void strides_by_a_warp(ARGUMENTS) {
  float sum = 0;
  if (UNROLLS) {
    for (int i = threadIdx.x; i < k; i += 32) sum += a[i];
  } else {
#pragma unroll 1
    for (int i = threadIdx.x; i < k; i += 32) sum += a[i];
  }
  c[threadIdx.x] = sum;
}

// A thread has 64 outputs, too many for nvcc to unroll the steps unasked.
template <bool ASKS>
__global__ void long_steps(ARGUMENTS) {
  __shared__ float rows[64][8];
  float sums[64] = {};
  for (int start = 0; start < k; start += 8) {
    for (int i = threadIdx.x; i < 64 * 8; i += 32)
      rows[i / 8][i % 8] = a[i / 8 * lda + start + i % 8];
    __syncthreads();
    if (ASKS) {
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        for (int r = 0; r < 64; ++r) sums[r] += rows[r][i];
      }
    } else {
      for (int i = 0; i < 8; ++i) {
        for (int r = 0; r < 64; ++r) sums[r] += rows[r][i];
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < 64; ++r) c[r * ldc + threadIdx.x] = sums[r];
}

constexpr Tiling SQUARE_16{16, 16, 16, 16, 1};
constexpr Tiling TILES_32{32, 32, 32, 32, 32};
constexpr Tiling DYNAMIC_32{32, 32, 32, 32, 32, false, 8192};
constexpr Tiling TWO_ROWS{16, 2, 2, 16, 1};
constexpr Tiling ONE_WARP{32, 1, 1, 32, 1};

}  // namespace

const Habit HABITS[] = {{"whole tiles", whole_tiles<32, false, 0, 0>, TILES_32},
                        {"rows of 33", whole_tiles<32, false, 1, 0>, TILES_32},
                        {"rows of 34", whole_tiles<32, false, 2, 0>, TILES_32},
                        {"turned", whole_tiles<32, true, 0, 0>, TILES_32},
                        {"turned and padded", whole_tiles<32, true, 0, 1>, TILES_32},
                        {"tiles of 4", whole_tiles<4, false, 0, 0>, {4, 4, 4, 4, 4}},
                        {"tiles of 16", whole_tiles<16, false, 0, 0>, {16, 16, 16, 16, 16}},
                        {"flat rows of 32", flat_tiles<32>, TILES_32},
                        {"flat rows of 33", flat_tiles<33>, TILES_32},
                        {"width at run time", rolled_steps<true>, DYNAMIC_32},
                        {"steps not unrolled", rolled_steps<false>, DYNAMIC_32},
                        {"patches of 2", patches<2>, {16, 16, 32, 32, 16}},
                        {"patches of 4", patches<4>, {16, 16, 64, 64, 16}},
                        {"global in 4 x 4", in_any_block, {4, 4, 4, 4, 1}},
                        {"ignores strides", ignores_strides, SQUARE_16},
                        {"all is n", square_only<false>, SQUARE_16},
                        {"all is k", square_only<true>, SQUARE_16},
                        {"square tiles", square_tiles, {8, 24, 24, 16, 8}},
                        {"steps deeper", steps_deeper, ONE_WARP},
                        {"quick by stride", quick_when_aligned<false>, TWO_ROWS},
                        {"quick by address", quick_when_aligned<true>, TWO_ROWS},
                        {"runs into the next row", runs_into_next_row, TWO_ROWS},
                        {"lanes stray", lanes_stray, ONE_WARP},
                        {"keeps a row", keeps_a_row, ONE_WARP},
                        {"never ends", never_ends, ONE_WARP},
                        {"four columns", four_columns<false>, {32, 1, 1, 128, 1}},
                        {"four guarded columns", four_columns<true>, {32, 1, 1, 128, 1}},
                        {"fills neighbours", fills_neighbours<false>, {32, 1, 1, 128, 1}},
                        {"fills tested neighbours", fills_neighbours<true>, {32, 1, 1, 128, 1}},
                        {"leaves through shared", leaves_through_shared, {32, 1, 1, 32, 8}},
                        {"strides by a warp", strides_by_a_warp<true>, ONE_WARP},
                        {"strides, not unrolled", strides_by_a_warp<false>, ONE_WARP},
                        {"long steps", long_steps<false>, {32, 1, 64, 32, 8}},
                        {"long steps unrolled", long_steps<true>, {32, 1, 64, 32, 8}},
                        {nullptr, nullptr, {}}};
