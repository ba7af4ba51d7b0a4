// Four elements at once where they are aligned, and a tile filled through its first row.
#include "src/kernel.h"

template <typename T>
struct alignas(16) Four {
  T at[4];
};

template <typename T>
__device__ Four<T> load(const T* from, int count) {
  if (count >= 4 && reinterpret_cast<size_t>(from) % 16 == 0) {
    return *reinterpret_cast<const Four<T>*>(from);
  }
  Four<T> four;
  for (int i = 0; i < 4; ++i) four.at[i] = i < count ? from[i] : T(0);
  return four;
}

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ __align__(16) T left[16][16];
  __shared__ T right[16][16];
  const int x = threadIdx.x % 16, y = threadIdx.x / 16;
  const int row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
  T sum = 0;
  for (int base = 0; base < k; base += 16) {
    if (x % 4 == 0) {
      const int count = row < m ? k - base - x : 0;
      *reinterpret_cast<Four<T>*>(&left[y][x]) = load(a + row * lda + base + x, count);
    }
    right[0][threadIdx.x] = base + y < k && col < n ? b[(base + y) * ldb + col] : T(0);
    __syncthreads();
    for (int i = 0; i < 16; ++i) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int /*block*/) { return {256, 1, 16, 16, 16}; }
