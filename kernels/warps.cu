// Three more ideas on top of `registers`, which together come close to cuBLAS:
//
//   Vector loads      One instruction moves four neighbouring elements.
//   Warp tiles        A warp owns a compact part of the block's tile, so its lanes share what they
//                     read from shared memory.
//   Double buffering  The next tiles, and the next fragments of them, are on their way while these
//                     are multiplied.
//
//   block tile, 128 x 128       warp tile, 32 x 64          thread tile, 8 x 8
//   +--------+--------+         +--------+--------+
//   | warp 0 | warp 1 |         | #      | #      |         Each # is 4 x 4 elements of one
//   | warp 2 | warp 3 |         |        |        |         thread. In each quarter of the warp
//   | warp 4 | warp 5 |         +--------+--------+         tile, the 32 lanes lie 4 down and
//   | warp 6 | warp 7 |         | #      | #      |         8 across.
//   +--------+--------+         +--------+--------+

#include "src/kernel.h"

// Rows (M), columns (N) and depth (K) of the tiles of a block, a warp and a thread.
constexpr int BM = 128, BN = 128, BK = 8;
constexpr int WM = 32, WN = 64;
constexpr int TM = 8, TN = 8;

constexpr int THREADS = (BM / TM) * (BN / TN);
constexpr int LANES_DOWN = WM / TM;
constexpr int LANES_ACROSS = WN / TN;

// Like float4, for any type. Its alignment lets the compiler move 16 bytes at once.
template <typename T>
struct alignas(16) Vector {
  T at[4];
};

// Four neighbours in a row of a rows x cols matrix, with zeros past its edges. A vector load must
// be aligned, so rows that may start anywhere are read one element at a time.
template <typename T>
__device__ __forceinline__ Vector<T> load_vector(const T* matrix, int rows, int cols, int stride,
                                                 int row, int col) {
  if (stride % 4 == 0 && row < rows && col + 4 <= cols) {
    return *reinterpret_cast<const Vector<T>*>(&matrix[row * stride + col]);
  }
  Vector<T> vector;
  for (int i = 0; i < 4; ++i) {
    vector.at[i] = (row < rows && col + i < cols) ? matrix[row * stride + col + i] : T{0};
  }
  return vector;
}

// BK steps of both inputs, in shared memory. A is transposed, so that a thread's rows are
// neighbours too. Its extra vector keeps the transposing stores free of bank conflicts.
template <typename T>
struct Tiles {
  Vector<T> a[BK][BM / 4 + 1];
  Vector<T> b[BK][BN / 4];
};

// What one thread needs for one step, in registers: four vector loads feed 64 multiply-adds.
template <typename T>
struct Fragment {
  Vector<T> a[TM / 4];
  Vector<T> b[TN / 4];

  __device__ __forceinline__ void load(const Tiles<T>& tiles, int step, int y, int x) {
    for (int i = 0; i < TM / 4; ++i) a[i] = tiles.a[step][y + i * LANES_DOWN];
    for (int j = 0; j < TN / 4; ++j) b[j] = tiles.b[step][x + j * LANES_ACROSS];
  }

  __device__ __forceinline__ void multiply_into(T (&sums)[TM][TN]) const {
    for (int j = 0; j < TN; ++j) {
      for (int i = 0; i < TM; ++i) sums[i][j] += a[i / 4].at[i % 4] * b[j / 4].at[j % 4];
    }
  }
};

// The launch bounds keep the registers few enough for two blocks on a multiprocessor, so that one
// computes while the other waits at its barrier. Doubles need too many for that.
template <typename T, int /*BLOCK*/>
__global__ void __launch_bounds__(THREADS, sizeof(T) == 4 ? 2 : 1)
    multiply_warps(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb, int ldc) {
  __shared__ Tiles<T> tiles[2];
  const int top = blockIdx.y * BM;
  const int left = blockIdx.x * BN;
  const int thread = threadIdx.x;

  // Each thread copies one vector of A's tile and one of B's, by way of its registers.
  static_assert(BM * BK == 4 * THREADS && BK * BN == 4 * THREADS);
  const int a_row = thread / (BK / 4), a_col = thread % (BK / 4) * 4;
  const int b_row = thread / (BN / 4), b_col = thread % (BN / 4) * 4;
  Vector<T> from_a, from_b;
  const auto load_from_global = [&](int k0) {
    from_a = load_vector(a, m, k, lda, top + a_row, k0 + a_col);
    from_b = load_vector(b, k, n, ldb, k0 + b_row, left + b_col);
  };
  const auto store_to_shared = [&](Tiles<T>& target) {
    for (int i = 0; i < 4; ++i) target.a[a_col + i][a_row / 4].at[a_row % 4] = from_a.at[i];
    target.b[b_row][b_col / 4] = from_b;
  };

  // Where the thread's first sums lie in the block tile, counted in vectors. Lanes go in pairs down
  // the warp tile: shared memory is twice as quick when neighbouring lanes read the same vectors.
  const int warp = thread / 32, lane = thread % 32;
  const int y = warp / (BN / WN) * (WM / 4) + lane / 16 * 2 + lane % 2;
  const int x = warp % (BN / WN) * (WN / 4) + lane / 2 % LANES_ACROSS;

  T sums[TM][TN] = {};
  Fragment<T> fragments[2];
  load_from_global(0);
  store_to_shared(tiles[0]);
  __syncthreads();
  fragments[0].load(tiles[0], 0, y, x);

  // A load holds up its warp only when its value is used, so everything is loaded one turn early.
  for (int k0 = 0, buffer = 0; k0 < k; k0 += BK, buffer ^= 1) {
    load_from_global(k0 + BK);
#pragma unroll
    for (int step = 0; step < BK; ++step) {
      if (step + 1 < BK) {
        fragments[(step + 1) % 2].load(tiles[buffer], step + 1, y, x);
      } else {
        store_to_shared(tiles[buffer ^ 1]);
        __syncthreads();  // One barrier does for both: that buffer is full, and this one is read.
        fragments[0].load(tiles[buffer ^ 1], 0, y, x);
      }
      fragments[step % 2].multiply_into(sums);
    }
  }

#pragma unroll
  for (int i = 0; i < TM; ++i) {
#pragma unroll
    for (int j = 0; j < TN; ++j) {
      const int row = top + (y + i / 4 * LANES_DOWN) * 4 + i % 4;
      const int col = left + (x + j / 4 * LANES_ACROSS) * 4 + j % 4;
      if (row < m && col < n) c[row * ldc + col] = sums[i][j];
    }
  }
}

// The same in every executable, so its data files end in `.auto`.
constexpr Tiling tiling_warps(int /*block*/) { return {THREADS, 1, BM, BN, BK}; }
