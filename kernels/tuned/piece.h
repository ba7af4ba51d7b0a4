// What a tile is asked for, and what it gives back. share.cuh does the rest for any such tile.
//
// A tile type has ROWS x COLS elements of C, takes k DEPTH at a time with THREADS threads, wants
// BLOCKS of its blocks on a multiprocessor, keeps a `Memory` in shared memory, and has
//
//     static void multiply(const Product<Element>&, const Piece&, Memory&, Totals<Tile>&);
#pragma once

#include "kernels/common/tile_grid.h"
#include "src/kernel.h"

namespace tuned {

// The tile whose corner is at (top, left), over a stretch of k.
struct Piece {
  int top, left;
  int first_k, end_k;
};

// Thread t's total i is element i * THREADS + t of the tile, counted along its rows. So
// neighbouring lanes store neighbouring elements, whoever did the arithmetic.
template <typename Tile>
using Totals = typename Tile::Element[divide_up(Tile::ROWS * Tile::COLS, Tile::THREADS)];

}  // namespace tuned
