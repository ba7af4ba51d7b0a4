// The part of CUDA C++ that a first course uses, so that g++ can compile a kernel's own source.
#pragma once

// Kernel files are included inside a namespace, where these could not be included afresh.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <type_traits>

#include "src/emulator/thread.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are CUDA's.

#define __global__
#define __device__
#define __host__
#define __constant__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// Inlined even without optimisation, so that the tracer sees each use as a load of its own.
#define __forceinline__ __attribute__((always_inline)) inline
// One block runs at a time, so one copy serves all. See shared_memory.h.
#define __shared__ thread_local

// A namespace keeps these apart from CUDA's own types when both are in one program.
namespace cpu::cuda {

using uint3 = Index;

struct dim3 : Extent {
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : Extent{x, y, z} {}
};

static constexpr const Index& threadIdx = place.thread;
static constexpr const Index& blockIdx = place.block;
static constexpr const Extent& blockDim = place.block_extent;
static constexpr const Extent& gridDim = place.grid_extent;
constexpr int warpSize = WARP_SIZE;

// Kernels read arrays of scalars through these types, hence may_alias.
#define DEFINE_VECTORS(name, T)                                       \
  struct __attribute__((may_alias, aligned(2 * sizeof(T)))) name##2 { \
    T x, y;                                                           \
  };                                                                  \
  struct __attribute__((may_alias, aligned(16))) name##4 {            \
    T x, y, z, w;                                                     \
  };                                                                  \
  __forceinline__ name##2 make_##name##2(T x, T y) { return {x, y}; } \
  __forceinline__ name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
DEFINE_VECTORS(float, float)
DEFINE_VECTORS(double, double)
DEFINE_VECTORS(int, int)
DEFINE_VECTORS(uint, unsigned)
#undef DEFINE_VECTORS

template <typename A, typename B, typename Common = std::common_type_t<A, B>>
__forceinline__ constexpr Common min(A a, B b) {
  return static_cast<Common>(b) < static_cast<Common>(a) ? b : a;
}

template <typename A, typename B, typename Common = std::common_type_t<A, B>>
__forceinline__ constexpr Common max(A a, B b) {
  return static_cast<Common>(a) < static_cast<Common>(b) ? b : a;
}

__forceinline__ float __fmaf_rn(float a, float b, float c) { return std::fma(a, b, c); }

// Cache hints mean nothing here.
template <typename T>
__forceinline__ T __ldg(const T* address) {
  return *address;
}

template <typename T>
__forceinline__ T __ldcg(const T* address) {
  return *address;
}

template <typename T>
__forceinline__ void __stcg(T* address, std::common_type_t<T> value) {
  *address = value;
}

// Threads take turns only at barriers, so every update is atomic and every write is seen at once.
template <typename T>
__forceinline__ T atomicAdd(T* address, std::common_type_t<T> value) {
  const T old = *address;
  *address = old + value;
  return old;
}

template <typename T>
__forceinline__ T atomicExch(T* address, std::common_type_t<T> value) {
  const T old = *address;
  *address = value;
  return old;
}

__forceinline__ void __threadfence() {}
__forceinline__ void __threadfence_block() {}

// Used as a default argument, it gives the kernel's line.
__forceinline__ SourceLine caller(const char* file = __builtin_FILE(),
                                  int line = __builtin_LINE()) {
  return {file, line};
}

__forceinline__ void __syncthreads(SourceLine where = caller()) { wait_for_block(where); }

__forceinline__ void __syncwarp(unsigned lanes = ~0U, SourceLine where = caller()) {
  wait_for_warp(lanes, where);
}

// `source` counts within this lane's group of `width`. Outside the group, a lane keeps its value.
template <typename T>
T shuffle(unsigned lanes, T value, int source, int width, SourceLine where) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t), "a shuffle moves at most 8 bytes");
  const int lane = place.rank % warpSize;
  const int from = source >= 0 && source < width ? lane - lane % width + source : lane;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = exchange_in_warp(lanes, bits, from, where);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <typename T>
T __shfl_sync(unsigned lanes, T value, int lane, int width = warpSize, SourceLine at = caller()) {
  return shuffle(lanes, value, lane & (width - 1), width, at);
}

template <typename T>
T __shfl_up_sync(unsigned lanes, T value, int by, int width = warpSize, SourceLine at = caller()) {
  return shuffle(lanes, value, place.rank % width - by, width, at);
}

template <typename T>
T __shfl_down_sync(unsigned lanes, T value, int by, int width = warpSize,
                   SourceLine at = caller()) {
  return shuffle(lanes, value, place.rank % width + by, width, at);
}

template <typename T>
T __shfl_xor_sync(unsigned lanes, T value, int bits, int width = warpSize,
                  SourceLine at = caller()) {
  return shuffle(lanes, value, (place.rank % width) ^ bits, width, at);
}

}  // namespace cpu::cuda

using namespace cpu::cuda;  // NOLINT(google-build-using-namespace): kernels use the bare names

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
