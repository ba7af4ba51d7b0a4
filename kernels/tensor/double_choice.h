// The cost rules for double, one for each of its three kernels. Like tuned/choice.h they count the
// cycles of the busiest multiprocessor. The constants were fitted to every tile and schedule at
// 2000 shapes on an H200, and above all so as to put the choices in the right order.
#pragma once

#include "kernels/tuned/choice.h"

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

// The larger of the two, and somewhat more where they are about level. A higher power adds less.
inline double overlapped(double first, double second, double power) {
  return std::pow(std::pow(first, power) + std::pow(second, power), 1 / power);
}

inline bool outgrows_l2(const Shape& shape) {
  return sizeof(double) * tuned::elements_of(shape) > tuned::BYTES_THAT_STAY_IN_L2;
}

// Every choice stores the same C, so that is left out. `missed` is the share that L2 has lost of
// what several tiles read.
inline double memory_cycles(const TileFacts& tile, const Schedule& schedule, const Shape& shape,
                            double missed) {
  constexpr double BYTES_IN_A_CYCLE = 2420, SLOWER_OUT_OF_STEP = 1.069, FOR_A_RAGGED_ROUND = 0.13;
  if (!outgrows_l2(shape)) return 0;
  const double a = 1.0 * shape.m * shape.k, b = 1.0 * shape.k * shape.n;
  const double once = (a + b) * (schedule.cuts_meet_edges() ? 1 : SLOWER_OUT_OF_STEP);
  const double again = a * (schedule.grid.across - 1) + b * (schedule.grid.down - 1);

  // The few blocks of a last round cannot keep memory busy.
  const double rounds = 1.0 * schedule.grid.tiles() / tile.resident;
  const double idle =
      schedule.sharing_blocks == 0 && rounds > 1 ? std::ceil(rounds) / rounds - 1 : 0;
  return sizeof(double) * (once + missed * again) * (1 + FOR_A_RAGGED_ROUND * idle) /
         BYTES_IN_A_CYCLE;
}

// For double_kernel.cuh. A tile's `wait` is how long threads take to fill a stage themselves.
inline double ring_cycles(const TileFacts& tile, const Schedule& schedule, const Shape& shape,
                          int multiprocessors) {
  constexpr double LAUNCH = 7880;
  constexpr double FIXUP = 1360, FOR_A_PARTIAL = 830, FOR_A_PARTIAL_SUM = 0.143;
  constexpr double SECOND_KERNEL = 3780, FOR_A_SEPARATE_SUM = 0.00677;
  constexpr double FOR_A_LOAD = 0.0457, FOR_A_LOAD_ACROSS_SECTORS = 0.204, FOR_A_STAGED_SUM = 0.114;
  constexpr double MISSED_OUT_OF_STEP = 0.115;  // blocks at unlike depths share less in L2

  const double m = shape.m, n = shape.n;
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
      overlapped(tile.cycles.step, overlapped(by_threads * tile.cycles.wait, loading, 4), 4);
  const double staging = shape.ldc % 2 * FOR_A_STAGED_SUM * m * n / schedule.grid.tiles();
  const double work = load.steps * step + load.pieces * (tile.cycles.piece + staging);
  const double missed = schedule.cuts_meet_edges() ? 0 : MISSED_OUT_OF_STEP;
  return LAUNCH + adding + overlapped(work, memory_cycles(tile, schedule, shape, missed), 3);
}

// For the tiles that load straight from global memory, and so pay only for what lies inside it.
inline double direct_cycles(const TileFacts& tile, const Schedule& schedule, const Shape& shape,
                            int multiprocessors) {
  constexpr double LAUNCH = 6850, FIXUP = 2800, FOR_A_WORD_OF_A_PARTIAL = 19.2;
  constexpr double FOR_AN_A = 0.143, FOR_AN_A_IN_ONE_TAG_BANK = 0.382, FOR_A_B = 0.134;
  constexpr double LONGER_BEYOND_L2 = 1.34, MISSED = 0.438;

  const tuned::Load load = tuned::load_of(tile, schedule, multiprocessors);
  const double adding =
      schedule.sharing_blocks == 0
          ? 0
          : FIXUP + load.partials * tile.words_of_thread() * FOR_A_WORD_OF_A_PARTIAL;
  const double for_an_a = shape.lda % 32 == 0 ? FOR_AN_A_IN_ONE_TAG_BANK : FOR_AN_A;
  const double loading =
      (for_an_a * shape.m / schedule.grid.down + FOR_A_B * shape.n / schedule.grid.across) *
      shape.k / schedule.steps;
  const double work = load.steps * (tile.cycles.step + loading) + load.pieces * tile.cycles.piece;
  const double waiting =
      load.steps * tile.cycles.wait * (outgrows_l2(shape) ? LONGER_BEYOND_L2 : 1) / load.together;
  return LAUNCH + adding +
         overlapped(overlapped(work, waiting, 2), memory_cycles(tile, schedule, shape, MISSED), 3);
}

// For double_outer.cuh, which has neither tiles nor a schedule.
inline double outer_cycles(const TileFacts& /*tile*/, const Schedule& /*schedule*/,
                           const Shape& shape, int multiprocessors) {
  constexpr double LAUNCH = 6420, FOR_AN_ELEMENT = 0.315, FOR_A_TERM = 0.139, WAIT = 445;
  const double work = (FOR_AN_ELEMENT + FOR_A_TERM * shape.k) * shape.m * shape.n / multiprocessors;
  return LAUNCH + overlapped(work, WAIT * shape.k, 2);
}

}  // namespace tensor
