// Shares the tiles of C among blocks, so that no multiprocessor idles in the last round.
//
// A tile takes `steps` steps along k. The first `shared_tiles` tiles are laid end to end, and
// their steps are dealt evenly to the first `sharing_blocks` blocks, wherever the cuts fall (the
// method known as Stream-K). Every later block takes one whole tile.
#pragma once

#include <cstdint>

#include "kernels/common/tile_grid.h"

namespace tuned {

class Schedule {
 public:
  TileGrid grid;
  int steps = 0;
  int shared_tiles = 0, sharing_blocks = 0;

  Schedule() = default;

  // Each block takes a whole tile.
  Schedule(TileGrid grid, int steps) : grid(grid), steps(steps) {}

  // The steps of the shared tiles must fit an int.
  Schedule(TileGrid grid, int steps, int shared_tiles, int sharing_blocks)
      : grid(grid),
        steps(steps),
        shared_tiles(shared_tiles),
        sharing_blocks(sharing_blocks),
        steps_for_each_(shared_tiles * steps / sharing_blocks),
        steps_left_over_(shared_tiles * steps % sharing_blocks),
        by_steps_(steps),
        by_sharing_blocks_(sharing_blocks) {}

  HOST_DEVICE int blocks() const { return sharing_blocks + grid.tiles() - shared_tiles; }

  // Whether no block has parts of two tiles. All then work at the same few depths.
  bool cuts_meet_edges() const { return sharing_blocks == 0 || sharing_blocks % shared_tiles == 0; }

  // A sharing block takes the steps from its own first to the next block's first.
  HOST_DEVICE int first_step(int block) const {
    return block * steps_for_each_ + by_sharing_blocks_.quotient(block * steps_left_over_);
  }

  struct Share {
    int first_tile, last_tile;
    int steps_skipped, steps_of_last_tile;
  };

  HOST_DEVICE Share share_of(int block) const {
    const int whole = shared_tiles + block - sharing_blocks;
    if (block >= sharing_blocks) return {whole, whole, 0, steps};
    const int first = first_step(block);
    const int last = first_step(block + 1) - 1;
    return {by_steps_.quotient(first), by_steps_.quotient(last), by_steps_.remainder(first),
            by_steps_.remainder(last) + 1};
  }

  // The sharing block that takes this tile's first step.
  HOST_DEVICE int starter_of(int tile) const {
    const std::int64_t step = std::int64_t{tile} * steps;
    return static_cast<int>(((step + 1) * sharing_blocks - 1) / (shared_tiles * steps));
  }

 private:
  int steps_for_each_ = 0, steps_left_over_ = 0;
  Divisor by_steps_, by_sharing_blocks_;
};

}  // namespace tuned
