// Stands in for CUDA's header: asynchronous copies through the pipeline primitives.
#pragma once

#include "src/emulator/cuda_shim.h"

namespace emulator::cuda {

__forceinline__ void __pipeline_memcpy_async(void* target, const void* source, std::size_t bytes,
                                             std::size_t zeros = 0) {
  start_async_copy(IS_TRACED, target, source, bytes, bytes, zeros);
}

__forceinline__ void __pipeline_commit() { commit_async_copies(); }
__forceinline__ void __pipeline_wait_prior(std::size_t batches) { wait_for_async_copies(batches); }

}  // namespace emulator::cuda
