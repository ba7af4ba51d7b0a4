// Four warps share k, and add their parts to C with the usual loop of atomicCAS.
#include <type_traits>

#include "src/kernel.h"

template <typename T>
__device__ void add(T* address, T value) {
  using Bits = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  Bits* const word = reinterpret_cast<Bits*>(address);
  Bits old = *word, assumed;
  do {
    assumed = old;
    T sum;
    memcpy(&sum, &assumed, sizeof sum);
    sum += value;
    Bits bits;
    memcpy(&bits, &sum, sizeof bits);
    old = atomicCAS(word, assumed, bits);
  } while (old != assumed);
}

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int row = blockIdx.y, col = blockIdx.x * 32 + threadIdx.x;
  if (threadIdx.y == 0 && col < n) c[row * ldc + col] = 0;
  __syncthreads();
  if (col >= n) return;
  T sum = 0;
  for (int i = threadIdx.y; i < k; i += 4) sum += a[row * lda + i] * b[i * ldb + col];
  add(&c[row * ldc + col], sum);
}

constexpr Tiling tiling_yours(int /*block*/) { return {32, 4, 1, 32, 4}; }
