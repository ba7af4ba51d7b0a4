// The cost rules for double, one for each of its three kernels. Like tuned/choice.h they count the
// cycles of the busiest multiprocessor. The constants were fitted to every tile and schedule at
// 4100 shapes on an H100 and an H200, and above all so as to put the choices in the right order.
#pragma once

#include "kernels/tuned/choice.h"
#include "src/common/soft_maximum.h"

namespace tensor {

using tuned::Schedule;
using tuned::TileFacts;

// If every tile is cut into more than a few equal parts, a second kernel adds them, and this is
// their number. Otherwise it is 0, and the block that finishes a tile adds the tile's other parts.
inline int separate_parts(const Schedule& schedule) {
  constexpr int FEW = 3;
  if (schedule.sharing_blocks <= FEW * schedule.shared_tiles) return 0;
  return schedule.cuts_meet_edges() ? schedule.sharing_blocks / schedule.shared_tiles : 0;
}

// With a short k the time goes in storing C, which memory takes best along its rows.
inline Schedule along_rows_if_short(Schedule schedule, const Shape& shape) {
  constexpr int SHORT = 64;
  if (shape.k <= SHORT) schedule.grid = {schedule.grid.down, schedule.grid.across, /*band=*/1};
  return schedule;
}

inline bool outgrows_l2(const Shape& shape) {
  return sizeof(double) * tuned::elements_of(shape) > tuned::BYTES_THAT_STAY_IN_L2;
}

// Every choice stores the same C, so that is left out. `again` are further elements, such as those
// that several tiles read and L2 does not keep.
inline double memory_cycles(const TileFacts& tile, const Schedule& schedule, const Shape& shape,
                            double again) {
  constexpr double BYTES_IN_A_CYCLE = 2460, SLOWER_OUT_OF_STEP = 1.07, FOR_A_RAGGED_ROUND = 2.95;
  constexpr double FOR_A_RUN_OF_B = 23.5;
  if (!outgrows_l2(shape)) return 0;

  // Beginning a run costs memory as much as some more elements. Blocks that keep in step join their
  // runs of B.
  const bool in_step = schedule.cuts_meet_edges();
  const double of_b = shape.n * (in_step ? 1 : 1 + FOR_A_RUN_OF_B / tile.cols);
  const double once = (shape.m + of_b) * shape.k * (in_step ? 1 : SLOWER_OUT_OF_STEP);

  // The few blocks of a last round cannot keep memory busy.
  const double rounds = 1.0 * schedule.grid.tiles() / tile.resident;
  const double idle =
      schedule.sharing_blocks == 0 && rounds > 1 ? std::ceil(rounds) / rounds - 1 : 0;
  return sizeof(double) * (once + again) * (1 + FOR_A_RAGGED_ROUND * idle) / BYTES_IN_A_CYCLE;
}

// For double_kernel.cuh. A tile's `wait` is how long threads take to fill a stage themselves.
inline double ring_cycles(const TileFacts& tile, const Schedule& schedule, const Shape& shape,
                          int multiprocessors) {
  constexpr double LAUNCH = 7420;
  constexpr double FIXUP = 1320, FOR_A_PARTIAL = 684, FOR_A_PARTIAL_SUM = 0.506;
  constexpr double SECOND_KERNEL = 5200, FOR_A_SEPARATE_SUM = 0.0107;
  constexpr double FOR_A_LOAD = 0.0473, FOR_A_LOAD_ACROSS_SECTORS = 0.218;
  constexpr double FOR_A_SUM_ACROSS_SECTORS = 0.00862;
  constexpr double MISSED = 1.27, FOR_A_CROWDED_ROW = 56.9, CROWDED_ROWS = 512;

  const double m = shape.m, n = shape.n, k = shape.k;
  const tuned::Load load = tuned::load_of(tile, schedule, multiprocessors);
  double adding = 0;
  if (const int parts = separate_parts(schedule); parts > 0) {
    adding = SECOND_KERNEL + FOR_A_SEPARATE_SUM * parts * m * n;
  } else if (schedule.sharing_blocks > 0) {
    adding = FIXUP + load.partials * (FOR_A_PARTIAL + FOR_A_PARTIAL_SUM * tile.rows * tile.cols);
  }

  const double by_threads =
      1.0 * (shape.lda % 2 * tile.rows + shape.ldb % 2 * tile.cols) / (tile.rows + tile.cols);
  const auto for_a_load = [](int stride) {
    return stride % 4 == 0 ? FOR_A_LOAD : FOR_A_LOAD_ACROSS_SECTORS;
  };
  const double loading = tile.depth * (std::min(shape.m, tile.rows) * for_a_load(shape.lda) +
                                       std::min(shape.n, tile.cols) * for_a_load(shape.ldb));
  const double step =
      soft_maximum({1.0 * tile.cycles.step, by_threads * tile.cycles.wait, loading}, 4);
  const double work = load.steps * step + load.pieces * tile.cycles.piece;

  // Where two warps share a sector of a large C, main memory takes it slowly.
  const bool splits_sectors =
      shape.ldc % 4 != 0 && sizeof(double) * m * n > tuned::BYTES_THAT_STAY_IN_L2;
  const double storing = splits_sectors ? FOR_A_SUM_ACROSS_SECTORS * m * n : 0;

  // Blocks at unlike depths do not find each other's parts of a large input in L2.
  const auto beyond_l2 = [](double elements) {
    return std::max(0.0, elements - tuned::BYTES_THAT_STAY_IN_L2 / sizeof(double));
  };
  const double out_of_step =
      schedule.cuts_meet_edges() ? 0 : 1.0 * schedule.shared_tiles / schedule.grid.tiles();
  const double again =
      out_of_step * MISSED *
      (beyond_l2(m * k) * (schedule.grid.across - 1) + beyond_l2(k * n) * (schedule.grid.down - 1));

  // A narrow B lies in a few lines of L2, and at first every block's copy engine asks for those.
  const double crowding = shape.ldb % 2 != 0
                              ? 0
                              : FOR_A_CROWDED_ROW * std::min(k, CROWDED_ROWS) / n *
                                    std::min(1.0, 1.0 * schedule.grid.down / multiprocessors);
  return LAUNCH + crowding + adding +
         soft_maximum({work, storing, memory_cycles(tile, schedule, shape, again)}, 3);
}

// For the tiles that load straight from global memory, and so pay only for what lies inside it.
inline double direct_cycles(const TileFacts& tile, const Schedule& schedule, const Shape& shape,
                            int multiprocessors) {
  constexpr double LAUNCH = 5110, FIXUP = 3960, FOR_A_WORD_OF_A_PARTIAL = 33.7;
  constexpr double FOR_AN_A = 0.263, FOR_AN_A_IN_ONE_TAG_BANK = 0.364, FOR_A_B = 0.184;
  constexpr double FOR_AN_A_ALONG_K = 0.185, FOR_A_SUM_ACROSS_SECTORS = 0.0171;
  constexpr double FOR_A_RUN_OF_A = 1.83, LONGER_BEYOND_L2 = 1.18, MISSED = 0.115;

  const tuned::Load load = tuned::load_of(tile, schedule, multiprocessors);
  const double adding =
      schedule.sharing_blocks == 0
          ? 0
          : FIXUP + load.partials * tile.words_of_thread() * FOR_A_WORD_OF_A_PARTIAL;
  const double for_an_a = tile.cols == 1        ? FOR_AN_A_ALONG_K
                          : shape.lda % 32 == 0 ? FOR_AN_A_IN_ONE_TAG_BANK
                                                : FOR_AN_A;
  const double for_a_b = tile.cols == 1 ? 0 : FOR_A_B;
  const double storing =
      shape.ldc % 4 == 0 ? 0 : FOR_A_SUM_ACROSS_SECTORS * shape.m * shape.n / schedule.grid.tiles();
  const double loading =
      (for_an_a * shape.m / schedule.grid.down + for_a_b * shape.n / schedule.grid.across) *
      shape.k / schedule.steps;
  const double work =
      load.steps * (tile.cycles.step + loading) + load.pieces * (tile.cycles.piece + storing);
  const double waiting =
      load.steps * tile.cycles.wait * (outgrows_l2(shape) ? LONGER_BEYOND_L2 : 1) / load.together;
  const double again =
      FOR_A_RUN_OF_A * shape.m * schedule.steps +
      MISSED * shape.k *
          (shape.m * (schedule.grid.across - 1.0) + shape.n * (schedule.grid.down - 1.0));
  const double on_chip = soft_maximum({work, waiting}, 2);
  return LAUNCH + adding + soft_maximum({on_chip, memory_cycles(tile, schedule, shape, again)}, 3);
}

// For double_outer.cuh, which has neither tiles nor a schedule.
inline double outer_cycles(const TileFacts& /*tile*/, const Schedule& /*schedule*/,
                           const Shape& shape, int multiprocessors) {
  constexpr double LAUNCH = 5060, FOR_AN_ELEMENT = 0.0438, FOR_A_TERM = 0.233, WAIT = 412;
  const double work = (FOR_AN_ELEMENT + FOR_A_TERM * shape.k) * shape.m * shape.n / multiprocessors;
  return LAUNCH + soft_maximum({work, WAIT * shape.k}, 2);
}

}  // namespace tensor
