// Launching for the kernels that queue their own work, on a GPU or on the emulator.
#pragma once

#ifdef __CUDACC__
#include "src/gpu/check.h"
#else
#include "src/emulator/emulator.h"
#include "src/emulator/include/cuda_runtime.h"
#endif

// The two copies of a kernel meet in one program, so each has a namespace.
#ifdef __CUDACC__
#define ON_THIS_DEVICE on_gpu
#else
#define ON_THIS_DEVICE on_emulator
#endif

inline namespace ON_THIS_DEVICE {

struct Launch {
  int blocks, threads;
  int shared_bytes = 0;
  // Lets the blocks start while the kernel before is still running, which hides the gap between
  // the two (capability 9.0). The kernel must call wait_for_earlier_kernels().
  bool early = false;
};

// An `early` kernel that is queued next may start once every block has called this, or ended.
__device__ __forceinline__ void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Waits until the kernels queued before this one are done, and lets the next one start early.
__device__ __forceinline__ void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  let_next_kernel_start();
}

#ifdef __CUDACC__

constexpr bool BLOCKS_RUN_TOGETHER = true;

template <typename... Parameters, typename... Arguments>
void queue_kernel(void (*kernel)(Parameters...), const Launch& how, Arguments... arguments) {
#ifdef WITH_SM_90A
  if (how.early) {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t configuration{};
    configuration.gridDim = dim3(how.blocks);
    configuration.blockDim = dim3(how.threads);
    configuration.dynamicSmemBytes = how.shared_bytes;
    configuration.attrs = &early;
    configuration.numAttrs = 1;
    check(cudaLaunchKernelEx(&configuration, kernel, arguments...), "launching a kernel");
    return;
  }
#endif
  kernel<<<how.blocks, how.threads, how.shared_bytes>>>(arguments...);
  check(cudaGetLastError(), "launching a kernel");
}

inline int multiprocessor_count() { return gpu::attribute(cudaDevAttrMultiProcessorCount); }

// How many of the kernel's blocks the whole card holds at once.
template <typename Kernel>
int resident_blocks(Kernel kernel, int threads, int shared_bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
        "asking for shared memory");
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes),
        "asking for a kernel's occupancy");
  return each * multiprocessor_count();
}

#else

constexpr bool BLOCKS_RUN_TOGETHER = false;

template <typename... Parameters, typename... Arguments>
void queue_kernel(void (*kernel)(Parameters...), const Launch& how, Arguments... arguments) {
  emulator::LaunchPlan plan{dim3(how.blocks), dim3(how.threads), std::size_t(how.shared_bytes),
                            emulator::MOST_SHARED};
  plan.time_limit = 120;  // one block may do a fifth of the longest run
  emulator::emulate_closure(plan, [=] { kernel(arguments...); });
}

// Few, so that small products already need every way of sharing tiles.
inline int multiprocessor_count() { return 5; }

template <typename Kernel>
int resident_blocks(Kernel /*kernel*/, int /*threads*/, int /*shared_bytes*/) {
  return multiprocessor_count();
}

#endif

}  // namespace ON_THIS_DEVICE
