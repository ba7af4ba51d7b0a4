// Stands in for CUDA's header: asynchronous copies through the pipeline primitives.
#pragma once

#include "cuda_runtime.h"

inline namespace emulated {

__forceinline__ void __pipeline_memcpy_async(void* target, const void* source, std::size_t bytes,
                                             std::size_t zeros = 0) {
  emulator::check_async_primitive(emulator::IS_TRACED, target, source, bytes, zeros);
  emulator::start_async_copy(emulator::IS_TRACED, target, source, bytes, bytes, zeros);
}

__forceinline__ void __pipeline_commit() { emulator::commit_async_copies(); }
__forceinline__ void __pipeline_wait_prior(std::size_t batches) {
  emulator::wait_for_async_copies(batches);
}

}  // namespace emulated
