// The cost rule for double on the tensor cores. Like tuned/choice.h it counts the cycles of the
// busiest multiprocessor, with constants that were fitted to every tile and schedule on an H100.
#pragma once

#include "kernels/tuned/choice.h"

namespace tensor {

// If every tile is cut into more than a few equal parts, a second kernel adds them, and this is
// their number. Otherwise it is 0, and the block that finishes a tile adds the tile's other parts.
inline int separate_parts(const tuned::Schedule& schedule) {
  constexpr int FEW = 3;
  if (schedule.sharing_blocks <= FEW * schedule.shared_tiles) return 0;
  const bool equal = schedule.sharing_blocks % schedule.shared_tiles == 0;
  return equal ? schedule.sharing_blocks / schedule.shared_tiles : 0;
}

// Here a tile's `wait` is what a step costs more when threads do the copy engine's work.
inline double double_cycles_for(const tuned::TileFacts& tile, const tuned::Schedule& schedule,
                                const Shape& shape, int multiprocessors) {
  constexpr double LAUNCH_CYCLES = 9230;
  constexpr double FIXUP_CYCLES = 3430, CYCLES_FOR_A_PARTIAL_SUM = 0.24;
  constexpr double SECOND_KERNEL_CYCLES = 4950, CYCLES_FOR_A_SEPARATE_SUM = 0.0054;
  constexpr double MEMORY_BYTES_IN_A_CYCLE = 1500;
  constexpr double CYCLES_FOR_A_LOAD_BEYOND_L2 = 0.0055;
  constexpr double SLOWER_OUT_OF_STEP = 0.029, REREAD_OUT_OF_STEP = 0.055;
  constexpr double SLOWER_IN_PART_SECTORS = 0.84;

  const double m = shape.m, n = shape.n, k = shape.k;
  const int shared = schedule.shared_tiles, sharing = schedule.sharing_blocks;
  const bool cuts_meet_edges = sharing == 0 || sharing % shared == 0;
  double pieces = std::ceil(1.0 * (schedule.grid.tiles() - shared) / multiprocessors);
  double steps = pieces * schedule.steps;
  double adding = 0;
  if (sharing > 0) {
    steps += std::ceil(1.0 * shared * schedule.steps / sharing);
    pieces += cuts_meet_edges ? 1 : 1 + 1.0 * shared / sharing;
    const int partials = divide_up(sharing, shared) - (cuts_meet_edges ? 1 : 0);
    const int separate = separate_parts(schedule);
    adding = separate > 0
                 ? SECOND_KERNEL_CYCLES + CYCLES_FOR_A_SEPARATE_SUM * separate * m * n
                 : FIXUP_CYCLES + CYCLES_FOR_A_PARTIAL_SUM * partials * tile.rows * tile.cols;
  }
  double bytes = sizeof(double) * (m * k + k * n + m * n);
  const bool outgrows_l2 = bytes > tuned::BYTES_THAT_STAY_IN_L2;
  const int lines = tile.rows + tile.cols;
  const double unaligned = 1.0 * (shape.lda % 2 * tile.rows + shape.ldb % 2 * tile.cols) / lines;
  const double step = tile.cycles.step + unaligned * tile.cycles.wait +
                      (outgrows_l2 ? lines * tile.depth * CYCLES_FOR_A_LOAD_BEYOND_L2 : 0);
  const double work = steps * step + pieces * tile.cycles.piece + adding;

  // Blocks at unlike depths do not find each other's inputs in L2.
  if (!cuts_meet_edges) {
    const double reread = k * (m * (schedule.grid.across - 1) + n * (schedule.grid.down - 1));
    bytes += bytes * SLOWER_OUT_OF_STEP + sizeof(double) * reread * REREAD_OUT_OF_STEP;
  }
  if (shape.ldc % 4 != 0) bytes += sizeof(double) * m * n * SLOWER_IN_PART_SECTORS;
  const double memory = outgrows_l2 ? bytes / MEMORY_BYTES_IN_A_CYCLE : 0;

  // The larger of the two, and a little more where they are about level.
  return LAUNCH_CYCLES + std::sqrt(std::hypot(work * work, memory * memory));
}

}  // namespace tensor
