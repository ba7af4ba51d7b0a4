// Shares the tiles of C among blocks, so that no multiprocessor idles in the last round.
//
// A tile takes `steps` steps along k. The first `shared_tiles` tiles are laid end to end, and
// their steps are dealt evenly to the first `sharing_blocks` blocks, wherever the cuts fall (the
// method known as Stream-K). Every later block takes one whole tile.
#pragma once

#include <cstdint>

#include "kernels/common/tile_grid.h"

namespace tuned {

struct Schedule {
  TileGrid grid;
  int steps;
  int shared_tiles, sharing_blocks;

  HOST_DEVICE int blocks() const { return sharing_blocks + grid.tiles() - shared_tiles; }

  // A block takes the steps from its own first to the next block's first.
  HOST_DEVICE std::int64_t first_step(int block) const {
    if (block >= sharing_blocks) return std::int64_t{shared_tiles + block - sharing_blocks} * steps;
    return std::int64_t{shared_tiles} * steps * block / sharing_blocks;
  }

  struct Share {
    int first_tile, last_tile;
    int steps_skipped, steps_of_last_tile;
  };

  HOST_DEVICE Share share_of(int block) const {
    // A small product would spend a tenth of its time on the divisions below.
    const int whole = shared_tiles + block - sharing_blocks;
    if (block >= sharing_blocks) return {whole, whole, 0, steps};
    const std::int64_t first = first_step(block);
    const std::int64_t last = first_step(block + 1) - 1;
    return {static_cast<int>(first / steps), static_cast<int>(last / steps),
            static_cast<int>(first % steps), static_cast<int>(last % steps) + 1};
  }

  // The sharing block that takes this step.
  HOST_DEVICE int block_of(std::int64_t step) const {
    return static_cast<int>(((step + 1) * sharing_blocks - 1) /
                            (std::int64_t{shared_tiles} * steps));
  }
};

// The card holds `resident` blocks at once. With no sharing blocks, each block takes a whole tile.
inline Schedule schedule_for(TileGrid grid, int steps, int sharing_blocks, int resident) {
  const int tiles = grid.tiles();
  if (sharing_blocks == 0) return {grid, steps, 0, 0};
  // The ragged round is shared together with a full one, so that no tile is cut more than once.
  return {grid, steps, tiles < resident ? tiles : tiles % resident + resident, sharing_blocks};
}

}  // namespace tuned
