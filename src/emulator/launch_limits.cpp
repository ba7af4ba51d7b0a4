#include "src/emulator/launch_limits.h"

#include <cstdio>
#include <cstdlib>

#include "src/common/format.h"
#include "src/emulator/checker.h"
#include "src/emulator/wording.h"
#include "src/kernel.h"

namespace emulator {
namespace {

constexpr unsigned MAX_BLOCK_Z = 64;
constexpr unsigned MAX_GRID_X = 2147483647;

void check_limit(const char* what, unsigned long long value, unsigned limit) {
  if (value >= 1 && value <= limit) return;
  throw LaunchRefused(format("the launch has %llu %s; CUDA allows 1 to %u", value, what, limit));
}

}  // namespace

void check_limits(const LaunchPlan& plan) {
  const Extent& block = plan.block;
  check_limit("threads along a block's x", block.x, MAX_BLOCK_THREADS);
  check_limit("threads along a block's y", block.y, MAX_BLOCK_THREADS);
  check_limit("threads along a block's z", block.z, MAX_BLOCK_Z);
  check_limit("threads in a block", 1ULL * block.x * block.y * block.z, MAX_BLOCK_THREADS);
  if (plan.shared_bytes != 0) {
    check_limit("bytes of dynamic shared memory", plan.shared_bytes, plan.shared_limit);
  }
  if (plan.only_block) return;
  check_limit("blocks along the grid's x", plan.grid.x, MAX_GRID_X);
  check_limit("blocks along the grid's y", plan.grid.y, MAX_GRID_Y);
  check_limit("blocks along the grid's z", plan.grid.z, MAX_GRID_Y);
}

void check_launch_bounds(SourceLine where, int most_threads, int /*blocks*/, int /*clusters*/) {
  const Extent& block = place.block_extent;
  const int threads = static_cast<int>(block.x * block.y * block.z);
  if (threads <= most_threads) return;
  throw LaunchRefused(prefix_for(where) +
                      format("a block's %d threads exceed __launch_bounds__(%d), so a card refuses "
                             "the launch.\nRaise the bound, or use a smaller block.",
                             threads, most_threads));
}

void lacks(const char* what, SourceLine where) {
  throw NotEmulated(prefix_for(where) +
                    format("the emulator lacks %s, so this kernel runs only on a GPU.", what));
}

void deadlock(const char* what_thread_does, SourceLine where) {
  throw NeverFinishes(opening(where) + " does not finish: it " + what_thread_does + ".");
}

void trap(SourceLine where) { throw KernelFault(opening(where) + " calls __trap()."); }

void fail_assertion(const char* claim, SourceLine where) {
  if (running_checker != nullptr)
    throw KernelFault(opening(where) + " fails the assertion " + claim + ".");
  std::fprintf(stderr, "%sthe assertion %s fails.\n", prefix_for(where).c_str(), claim);
  std::abort();
}

}  // namespace emulator
