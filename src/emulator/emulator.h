// Runs CUDA kernel source on the CPU: one block after another, one fiber for each thread.
// Where the kernel is a traced copy, every access is checked as well (checker.h).
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "src/common/errors.h"
#include "src/emulator/shared_memory.h"
#include "src/emulator/thread.h"

namespace emulator {

struct Observer;

// A card would not start this launch.
struct LaunchRefused : KernelFault {
  using KernelFault::KernelFault;
};

struct NeverFinishes : KernelFault {
  using KernelFault::KernelFault;
};

// The kernel may be right, but has reached something that the emulator lacks.
struct NotEmulated : RunError {
  using RunError::RunError;
};

struct Span {
  const void* start = nullptr;
  std::size_t bytes = 0;
};

struct LaunchPlan {
  Extent grid, block;
  std::size_t shared_bytes = 0;                   // dynamic
  std::size_t shared_limit = MOST_STATIC_SHARED;  // on that, until the host asks for more
  std::optional<Index> only_block{};              // its grid may be past CUDA's limits
  bool bounds_only = false;     // look for no races, and no reads of what is unwritten
  double patience_seconds = 2;  // of CPU time, for one block
  Observer* observer = nullptr;
  Span arguments{};  // host memory that the threads may read
};

// Between barriers, threads run one at a time in this order. Blocks always run first to last.
enum class ThreadOrder { ascending, descending };
void set_thread_order(ThreadOrder order);

// Calls thread_body once for each thread of the grid, with threadIdx and its kin set.
// Throws KernelFault at the first thing that breaks a rule of CUDA, or NotEmulated.
void emulate(const LaunchPlan& plan, const std::function<void()>& thread_body);
void emulate(Extent grid, Extent block, const std::function<void()>& thread_body);

// For a body that is itself traced, and holds the kernel's arguments by value.
template <typename Body>
void emulate_closure(LaunchPlan plan, const Body& body) {
  plan.arguments = {&body, sizeof body};
  emulate(
      plan, [&body]() __attribute__((no_sanitize_thread)) { body(); });
}

// For an Observer: throws a KernelFault that names the running thread and its line.
[[noreturn]] void stop_kernel(const std::string& what_thread_did);

}  // namespace emulator
