// Copies from global to shared memory that run behind the arithmetic, from capability 8.0 on.
// Older cards and the emulator copy at once, so the same kernel source serves all three.
#pragma once

#include <cstdint>

#include "kernels/common/launching.cuh"

inline namespace ON_THIS_DEVICE {

// Copies one element if `inside`, and otherwise writes zero without touching `source`.
template <typename T>
__device__ __forceinline__ void start_copy(T* target, const T* source, bool inside) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "{ .reg .pred outside; setp.eq.u32 outside, %2, 0;\n"
      "  cp.async.ca.shared.global [%0], [%1], %3, outside; }" ::"r"(
          static_cast<unsigned>(__cvta_generic_to_shared(target))),
      "l"(source), "r"(static_cast<unsigned>(inside)), "n"(sizeof(T)));
#else
  *target = inside ? *source : T{0};
#endif
}

// The same for an element that nobody will read again, so that L2 may drop it first.
template <typename T>
__device__ __forceinline__ void start_last_copy(T* target, const T* source, bool inside) {
#if __CUDA_ARCH__ >= 800
  std::uint64_t policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
  asm volatile(
      "{ .reg .pred outside; setp.eq.u32 outside, %2, 0;\n"
      "  cp.async.ca.shared.global.L2::cache_hint [%0], [%1], %3, outside, %4; }" ::"r"(
          static_cast<unsigned>(__cvta_generic_to_shared(target))),
      "l"(source), "r"(static_cast<unsigned>(inside)), "n"(sizeof(T)), "l"(policy));
#else
  start_copy(target, source, inside);
#endif
}

// An ordinary load of an input, which also has L2 fetch the 256 bytes around it.
__device__ __forceinline__ float load_with_prefetch(const float* source) {
#if __CUDA_ARCH__ >= 800
  float value;
  asm("ld.global.nc.L2::256B.f32 %0, [%1];" : "=f"(value) : "l"(source));
  return value;
#else
  return __ldg(source);
#endif
}

__device__ __forceinline__ double load_with_prefetch(const double* source) {
#if __CUDA_ARCH__ >= 800
  double value;
  asm("ld.global.nc.L2::256B.f64 %0, [%1];" : "=d"(value) : "l"(source));
  return value;
#else
  return __ldg(source);
#endif
}

// Waits for this thread's copies. Other threads may read them only after a barrier as well.
__device__ __forceinline__ void finish_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// For a deeper pipeline: the copies started so far form a group, which can be awaited by itself.
__device__ __forceinline__ void close_group_of_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

template <int NEWEST>
__device__ __forceinline__ void finish_groups_but() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(NEWEST) : "memory");
#endif
}

}  // namespace ON_THIS_DEVICE
