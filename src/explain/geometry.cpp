#include "src/explain/geometry.h"

#include <algorithm>

namespace explain {

Geometry geometry_of(const Tiling& tiling, const Shape& shape) {
  Geometry geometry{};
  const Grid grid = geometry.grid = grid_for(tiling, shape.m, shape.n);
  const int down = geometry.tiles_down = tiling.x_along_rows ? grid.x : grid.y;
  const int across = geometry.tiles_across = tiling.x_along_rows ? grid.y : grid.x;
  Shape& done = geometry.computed = shape;
  done.m = static_cast<int>(std::min(1LL * shape.m, 1LL * down * tiling.rows));
  done.n = static_cast<int>(std::min(1LL * shape.n, 1LL * across * tiling.cols));
  geometry.blocks = 1LL * down * across;
  geometry.threads = geometry.blocks * tiling.threads_x * tiling.threads_y;
  geometry.steps = divide_up(shape.k, tiling.depth);
  geometry.edge_rows = std::max(0, done.m - (down - 1) * tiling.rows);
  geometry.edge_cols = std::max(0, done.n - (across - 1) * tiling.cols);
  const double covered =
      1.0 * down * tiling.rows * across * tiling.cols * geometry.steps * tiling.depth;
  geometry.padded_share = 1 - 1.0 * done.m * done.n * done.k / covered;
  return geometry;
}

Rounds rounds_of(long long blocks, int multiprocessors) {
  const auto count = divide_up<long long>(blocks, multiprocessors);
  return {count, blocks - (count - 1) * multiprocessors};
}

}  // namespace explain
