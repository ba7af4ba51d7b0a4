// The cost rule: which tile a product gets, and how many blocks share its steps along k.
//
// It counts the cycles of the busiest multiprocessor. The constants were measured on an H100; on
// other cards they only have to put the choices in the right order.
#pragma once

#include <algorithm>
#include <climits>
#include <cmath>
#include <vector>

#include "kernels/tuned/schedule.h"
#include "src/kernel.h"

namespace tuned {

struct TileCycles {
  int step;   // one turn of the main loop, when other blocks hide its latency
  int piece;  // the prologue and the epilogue of one tile
  int wait;   // the latency that each step adds in a block that has its multiprocessor to itself
};

struct TileFacts {
  int rows, cols, depth, threads, element_bytes;
  int resident;  // blocks that the card holds at once
  TileCycles cycles;

  // Of the sums that a block hands to another.
  double words_of_thread() const { return std::max(2, rows * cols * element_bytes / 4 / threads); }
};

// What a schedule gives the busiest multiprocessor.
struct Load {
  double steps, pieces;
  double together;  // blocks at once
  int partials;     // that the block which finishes a tile must add
};

inline Load load_of(const TileFacts& tile, const Schedule& schedule, int multiprocessors) {
  const auto on_busiest = [&](int blocks) { return std::ceil(1.0 * blocks / multiprocessors); };
  const double whole = on_busiest(schedule.grid.tiles() - schedule.shared_tiles);
  const double sharing = on_busiest(schedule.sharing_blocks);
  Load load{whole * schedule.steps, whole, std::min(whole + sharing, on_busiest(tile.resident)), 0};
  if (sharing == 0) return load;
  const double tiles_for_each = 1.0 * schedule.shared_tiles / schedule.sharing_blocks;
  const bool even = schedule.cuts_meet_edges();
  load.steps +=
      sharing * std::ceil(1.0 * schedule.shared_tiles * schedule.steps / schedule.sharing_blocks);
  load.pieces += sharing * (even ? 1 : 1 + tiles_for_each);
  load.partials = divide_up(schedule.sharing_blocks, schedule.shared_tiles) - (even ? 1 : 0);
  return load;
}

// Of A, B and C.
inline double elements_of(const Shape& shape) {
  return 1.0 * shape.m * shape.k + 1.0 * shape.k * shape.n + 1.0 * shape.m * shape.n;
}

constexpr double LAUNCH_CYCLES = 7000;
constexpr double BYTES_THAT_STAY_IN_L2 = 30e6;

// A tile for one vector shares nothing with its neighbours. A further vector reads the matrix
// again, if mostly from L2. Memory is slow to begin each run of a row of A, and a strip of B that
// starts inside a line also fetches some of the next strip.
inline double traffic_factor(const TileFacts& tile, const Shape& shape) {
  constexpr double AGAIN = 0.25, FOR_A_RUN = 7.6, ELEMENTS_BEYOND_A_STRIP = 2;
  if (tile.cols == 1) return 1 + AGAIN * (shape.n - 1) + FOR_A_RUN / tile.depth;
  if (tile.rows > 1) return 1;
  return 1 + AGAIN * (shape.m - 1) +
         (shape.ldb % 32 != 0 ? ELEMENTS_BEYOND_A_STRIP / tile.cols : 0);
}

inline double cycles_for(const TileFacts& tile, const Schedule& schedule, const Shape& shape,
                         int multiprocessors) {
  constexpr double FIXUP_CYCLES = 3300;
  constexpr double CYCLES_FOR_A_WORD_OF_A_PART = 24;
  constexpr double MEMORY_BYTES_IN_A_CYCLE = 1740;

  const Load load = load_of(tile, schedule, multiprocessors);
  const double adding_parts =
      schedule.sharing_blocks == 0
          ? 0
          : FIXUP_CYCLES + divide_up(schedule.sharing_blocks, schedule.shared_tiles) *
                               tile.words_of_thread() * CYCLES_FOR_A_WORD_OF_A_PART;
  const double bytes = elements_of(shape) * tile.element_bytes;
  const double wait = tile.cycles.wait * (bytes > BYTES_THAT_STAY_IN_L2 ? 2 : 1);
  const double waiting =
      (load.steps * wait + load.pieces * tile.cycles.piece / 2) / (load.together * load.together);
  const double work =
      load.steps * tile.cycles.step + load.pieces * tile.cycles.piece + waiting + adding_parts;

  // Work and memory overlap, but not perfectly where they are about level.
  return LAUNCH_CYCLES +
         std::hypot(work, bytes * traffic_factor(tile, shape) / MEMORY_BYTES_IN_A_CYCLE);
}

// A tile for vectors shares nothing between its threads, so it is only for a few of them.
inline bool suits(const TileFacts& tile, const Shape& shape) {
  constexpr int NARROW = 16;
  constexpr int MOST_NARROW_TILES = 3;
  if (tile.cols < NARROW) return shape.n <= MOST_NARROW_TILES * tile.cols;
  return tile.rows >= NARROW || shape.m <= MOST_NARROW_TILES * tile.rows;
}

// Whole tiles; every tile cut into equal parts; or an equal share for every multiprocessor.
inline std::vector<Schedule> schedules_for(const TileFacts& tile, const Shape& shape,
                                           int multiprocessors) {
  const TileGrid grid{divide_up(shape.m, tile.rows), divide_up(shape.n, tile.cols)};
  const int steps = divide_up(shape.k, tile.depth);
  const int tiles = grid.tiles();

  std::vector<Schedule> schedules = {{grid, steps}};
  // The ragged round is shared together with a full one, so that no tile is cut more than once.
  const int shared = tiles < tile.resident ? tiles : tiles % tile.resident + tile.resident;
  if (1.0 * shared * steps > INT_MAX) return schedules;
  const auto add = [&](int blocks) { schedules.emplace_back(grid, steps, shared, blocks); };
  // Memory serves a vector times a matrix best when a few blocks read whole rows of B together.
  const bool is_one_row = tile.rows == 1;
  const int most = is_one_row ? std::min(tile.resident, 2 * multiprocessors) : tile.resident;
  for (int parts = 2; parts <= steps && parts <= most / tiles; parts += (parts + 1) / 3) {
    add(tiles * parts);
  }
  if (is_one_row) return schedules;
  for (int blocks = tile.resident; blocks > 0 && steps > 1; blocks -= multiprocessors) {
    const bool full_card = blocks == tile.resident;
    if ((full_card || blocks > tiles) && blocks <= 1.0 * tiles * steps) add(blocks);
  }
  return schedules;
}

}  // namespace tuned
