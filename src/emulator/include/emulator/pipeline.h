// Asynchronous copies through cuda::pipeline and cuda::barrier. <cuda/pipeline> brings this in.
#pragma once

#include <cooperative_groups.h>

namespace cuda {
inline namespace emulated {

using emulator::caller;
using emulator::SourceLine;

enum thread_scope {
  thread_scope_system,
  thread_scope_device,
  thread_scope_block,
  thread_scope_thread
};

template <thread_scope SCOPE, std::uint8_t STAGES>
struct pipeline_shared_state {};

// Every thread both produces and consumes. Where a block shares the pipeline, each wait for the
// other threads is a barrier.
template <thread_scope SCOPE>
class pipeline {
 public:
  __forceinline__ explicit pipeline(unsigned stages = 0) : stages_(stages) {}

  __forceinline__ void producer_acquire(SourceLine at = caller()) {
    if (SCOPE == thread_scope_thread) return;
    if (held_ >= stages_) emulator::deadlock("acquires a stage, but none has been released", at);
    if (++acquired_ > stages_) __syncthreads(at);
  }

  __forceinline__ void producer_commit() {
    emulator::commit_async_copies();
    ++held_;
  }

  __forceinline__ void consumer_wait(SourceLine at = caller()) {
    if (held_ > 0) emulator::wait_for_async_copies(held_ - 1);
    if (SCOPE == thread_scope_thread) return;
    if (held_ == 0) emulator::deadlock("waits for a stage, but none has been committed", at);
    __syncthreads(at);
  }

  __forceinline__ void consumer_release() { held_ -= held_ > 0 ? 1 : 0; }
  __forceinline__ bool quit() { return true; }

  __forceinline__ void wait_prior(unsigned batches) {
    emulator::wait_for_async_copies(batches);
    held_ = min(held_, batches);
  }

 private:
  unsigned stages_;
  unsigned acquired_ = 0;
  unsigned held_ = 0;  // committed, and not yet released
};

__forceinline__ pipeline<thread_scope_thread> make_pipeline() {
  return pipeline<thread_scope_thread>();
}

template <typename Group, thread_scope SCOPE, std::uint8_t STAGES>
__forceinline__ pipeline<SCOPE> make_pipeline(const Group& group,
                                              pipeline_shared_state<SCOPE, STAGES>* /*state*/,
                                              SourceLine at = caller()) {
  if (group.size() != cooperative_groups::thread_block::size()) {
    emulator::lacks(emulator::Lack::split_barriers, at);
  }
  group.sync(at);
  return pipeline<SCOPE>(STAGES);
}

enum class pipeline_role { producer, consumer };

template <typename Group, thread_scope SCOPE, std::uint8_t STAGES, typename Role>
__forceinline__ pipeline<SCOPE> make_pipeline(const Group& /*group*/,
                                              pipeline_shared_state<SCOPE, STAGES>* /*state*/,
                                              Role /*role*/, SourceLine at = caller()) {
  emulator::lacks(emulator::Lack::split_barriers, at);
}

template <std::uint8_t BATCHES>
__forceinline__ void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>& pipe) {
  pipe.wait_prior(BATCHES);
}

// For a whole block that arrives and waits in one step.
template <thread_scope SCOPE>
struct barrier {
  struct arrival_token {};

  __forceinline__ void arrive_and_wait(SourceLine at = caller()) {
    emulator::commit_async_copies();
    emulator::wait_for_async_copies(0);
    __syncthreads(at);
  }
  __forceinline__ arrival_token arrive(SourceLine at = caller()) {
    emulator::lacks(emulator::Lack::split_barriers, at);
  }
  __forceinline__ void wait(arrival_token&& /*token*/) {}
};

template <thread_scope SCOPE>
__forceinline__ void init(barrier<SCOPE>* /*barrier*/, std::ptrdiff_t threads,
                          SourceLine at = caller()) {
  if (threads != cooperative_groups::thread_block::size()) {
    emulator::lacks(emulator::Lack::split_barriers, at);
  }
}

// `Owner` is a pipeline or a barrier.
template <typename Group, typename T, typename Size, typename Owner>
__forceinline__ void memcpy_async(const Group& group, T* target, const void* source, Size bytes,
                                  Owner& /*owner*/) {
  copy_together(group, target, source, bytes);
}

template <typename T, typename Size, typename Owner>
__forceinline__ void memcpy_async(T* target, const void* source, Size bytes, Owner& /*owner*/) {
  emulator::start_async_copy(emulator::IS_TRACED, target, source, bytes, PIECE<T, Size>);
}

}  // namespace emulated
}  // namespace cuda
