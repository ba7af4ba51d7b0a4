#include "src/emulator/launch_limits.h"

#include "src/common/format.h"
#include "src/emulator/checker.h"

namespace emulator {
namespace {

void check_limit(const char* what, unsigned long long value, unsigned limit) {
  if (value >= 1 && value <= limit) return;
  throw LaunchRefused(
      Finding{Finding::Kind::refused_launch,
              format("the launch has %llu %s; CUDA allows 1 to %u", value, what, limit)});
}

}  // namespace

void check_limits(const LaunchPlan& plan) {
  const Extent& block = plan.block;
  check_limit("threads along a block's x", block.x, MOST_BLOCK_THREADS);
  check_limit("threads along a block's y", block.y, MOST_BLOCK_THREADS);
  check_limit("threads along a block's z", block.z, MOST_BLOCK_Z);
  check_limit("threads in a block", block_count(block), MOST_BLOCK_THREADS);
  if (plan.shared_bytes != 0) {
    check_limit("bytes of dynamic shared memory", plan.shared_bytes, plan.shared_limit);
  }
  if (plan.only_block) return;
  check_limit("blocks along the grid's x", plan.grid.x, MOST_GRID_X);
  check_limit("blocks along the grid's y", plan.grid.y, MOST_GRID_Y_AND_Z);
  check_limit("blocks along the grid's z", plan.grid.z, MOST_GRID_Y_AND_Z);
}

std::string beyond_launch_bounds(int threads, int most_threads) {
  return format(
      "a block's %d threads exceed __launch_bounds__(%d), so a card refuses the launch.\n"
      "Raise the bound, or use a smaller block.",
      threads, most_threads);
}

std::string beyond_registers(int threads, int registers) {
  return format(
      "%d registers x %d threads cannot launch: a block may have %d.\n"
      "Use a smaller block or fewer outputs for each thread, or __launch_bounds__(%d).",
      registers, threads, REGISTERS_OF_A_BLOCK, threads);
}

void check_launch_bounds(SourceLine where, int most_threads, int /*blocks*/, int /*clusters*/) {
  const int threads = static_cast<int>(block_count(place.block_extent));
  if (running_checker != nullptr) running_checker->note_launch_bounds();
  if (threads <= most_threads) return;
  throw LaunchRefused(finding_at(Finding::Kind::refused_launch, where.file, where.line,
                                 beyond_launch_bounds(threads, most_threads)));
}

}  // namespace emulator
