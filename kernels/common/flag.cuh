// A flag in global memory, by which one block tells another that its results are there.
#pragma once

#include <cstdint>

#include "kernels/common/launching.cuh"

inline namespace ON_THIS_DEVICE {

// A flag is raised by writing the launch's number, so none needs clearing beforehand. The numbers
// start where no stale contents of memory will match them, and leave their last byte for a message.
inline std::uint64_t new_launch_number() {
  static std::uint64_t number = 0x7FC5'1A2B'9D3E'0000;
  return number += 256;
}

// One thread calls each of these, the first after a barrier and the second before one. From
// capability 7.0 on, a release and an acquire order what two whole fences would, in less time.
__device__ __forceinline__ void raise_flag(volatile std::uint64_t& flag, std::uint64_t number) {
#if __CUDA_ARCH__ >= 700
  asm volatile("st.release.gpu.u64 [%0], %1;" ::"l"(&flag), "l"(number) : "memory");
#else
  __threadfence();
  flag = number;
#endif
}

__device__ __forceinline__ void wait_for_flag(const volatile std::uint64_t& flag,
                                              std::uint64_t number) {
#if __CUDA_ARCH__ >= 700
  std::uint64_t seen;
  do {
    asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"(seen) : "l"(&flag) : "memory");
  } while (seen != number);
#else
  while (flag != number) {
  }
  __threadfence();
#endif
}

}  // namespace ON_THIS_DEVICE
