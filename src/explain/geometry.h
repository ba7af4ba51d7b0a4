// How a plain kernel's tiles cover a product, and how its blocks spread over a GPU.
#pragma once

#include "src/kernel.h"
#include "src/profile/trace.h"

namespace explain {

using profile::divide_up;

struct Geometry {
  int tiles_down, tiles_across;
  Grid grid;       // from matmul.cu, so that it is the one launched
  Shape computed;  // less than the product, if that grid is too small
  long long blocks;
  long long threads;
  int steps;                 // along k
  int edge_rows, edge_cols;  // of the last tile, inside C
  double padded_share;       // of the tiles' multiply-adds, outside the matrices
};

Geometry geometry_of(const Tiling& tiling, const Shape& shape);

// Blocks are dealt to the multiprocessors like cards, and the one with most finishes last.
struct Rounds {
  long long count;
  long long blocks_in_last;
};

Rounds rounds_of(long long blocks, int multiprocessors);

}  // namespace explain
