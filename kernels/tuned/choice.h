// The cost rule: which tile a product gets, and how many blocks share its steps along k.
//
// It counts the cycles of the busiest multiprocessor. The constants were measured on an H100; on
// other cards they only have to put the choices in the right order.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/tuned/schedule.h"
#include "src/kernel.h"

namespace tuned {

struct TileCycles {
  int step;   // DEPTH along k, on a multiprocessor that has other blocks to turn to
  int piece;  // starting on a tile, and storing it
  int wait;   // more for each step of a block that is alone, with nobody to hide its waiting
};

struct TileFacts {
  int rows, cols, depth, threads, element_bytes;
  int places;  // blocks that the card holds at once
  TileCycles cycles;
};

constexpr double LAUNCH_CYCLES = 7000;
constexpr double BYTES_THAT_STAY_IN_L2 = 30e6;

inline double cycles_for(const TileFacts& tile, const Schedule& schedule, const Shape& shape,
                         int multiprocessors) {
  constexpr double HANDOVER_CYCLES = 3300;
  constexpr double CYCLES_FOR_A_WORD_OF_A_PART = 24;
  constexpr double MEMORY_BYTES_IN_A_CYCLE = 1740;

  const auto on_busiest = [&](int blocks) { return std::ceil(1.0 * blocks / multiprocessors); };
  const double whole = on_busiest(schedule.grid.tiles() - schedule.shared_tiles);
  const double sharing = on_busiest(schedule.sharing_blocks);
  double steps = whole * schedule.steps;
  double pieces = whole;
  double adding_parts = 0;
  if (sharing > 0) {
    const double tiles_for_each = 1.0 * schedule.shared_tiles / schedule.sharing_blocks;
    const bool cuts_meet_edges = schedule.sharing_blocks % schedule.shared_tiles == 0;
    const double words = std::max(2, tile.rows * tile.cols * tile.element_bytes / 4 / tile.threads);
    steps +=
        sharing * std::ceil(1.0 * schedule.shared_tiles * schedule.steps / schedule.sharing_blocks);
    pieces += sharing * (cuts_meet_edges ? 1 : 1 + tiles_for_each);
    adding_parts = HANDOVER_CYCLES + divide_up(schedule.sharing_blocks, schedule.shared_tiles) *
                                         words * CYCLES_FOR_A_WORD_OF_A_PART;
  }
  const double bytes =
      (1.0 * shape.m * shape.k + 1.0 * shape.k * shape.n + 1.0 * shape.m * shape.n) *
      tile.element_bytes;
  const double wait = tile.cycles.wait * (bytes > BYTES_THAT_STAY_IN_L2 ? 2 : 1);
  const double together = std::min(whole + sharing, on_busiest(tile.places));
  const double waiting = (steps * wait + pieces * tile.cycles.piece / 2) / (together * together);
  const double work =
      steps * tile.cycles.step + pieces * tile.cycles.piece + waiting + adding_parts;

  // Work and memory overlap, but not perfectly where they are about level.
  return LAUNCH_CYCLES + std::hypot(work, bytes / MEMORY_BYTES_IN_A_CYCLE);
}

// A tile for vectors shares nothing between its threads, so it is only for a few of them.
inline bool suits(const TileFacts& tile, const Shape& shape) {
  constexpr int NARROW = 16;
  constexpr int MOST_NARROW_TILES = 3;
  return (tile.rows >= NARROW || shape.m <= MOST_NARROW_TILES * tile.rows) &&
         (tile.cols >= NARROW || shape.n <= MOST_NARROW_TILES * tile.cols);
}

// Whole tiles; every tile cut into equal parts; or an equal share for every multiprocessor.
inline std::vector<Schedule> schedules_for(const TileFacts& tile, const Shape& shape,
                                           int multiprocessors) {
  const TileGrid grid{divide_up(shape.m, tile.rows), divide_up(shape.n, tile.cols)};
  const int steps = divide_up(shape.k, tile.depth);
  const int tiles = grid.tiles();

  std::vector<Schedule> schedules;
  const auto add = [&](int sharing_blocks) {
    schedules.push_back(schedule_for(grid, steps, sharing_blocks, tile.places));
  };
  add(0);
  for (int parts = 2; parts <= steps && parts <= tile.places / tiles; parts += (parts + 1) / 3) {
    add(tiles * parts);
  }
  for (int blocks = tile.places; blocks > 0 && steps > 1; blocks -= multiprocessors) {
    const bool full_card = blocks == tile.places;
    if ((full_card || blocks > tiles) && blocks <= 1.0 * tiles * steps) add(blocks);
  }
  return schedules;
}

}  // namespace tuned
