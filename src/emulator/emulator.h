// Runs CUDA kernel source on the CPU: one block after another, one fiber for each thread.
#pragma once

#include <functional>

namespace cpu {

struct Extent {
  unsigned x = 1, y = 1, z = 1;
};

// Between barriers, threads run one at a time in this order. Blocks always run first to last.
enum class ThreadOrder { ascending, descending };
void set_thread_order(ThreadOrder order);

// Calls thread_body once for each thread of the grid, with threadIdx and its kin set.
// Throws KernelFault when the kernel or the launch breaks a rule of CUDA.
void emulate(Extent grid, Extent block, const std::function<void()>& thread_body);

// The same for the one block at (x, y), in a grid that may be past CUDA's limits.
void emulate_block(Extent grid, Extent block, unsigned x, unsigned y,
                   const std::function<void()>& thread_body);

}  // namespace cpu
