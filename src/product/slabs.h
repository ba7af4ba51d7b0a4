// A grid has at most 65535 blocks in y. A taller product is cut into slabs, one launch each.
#pragma once

#include <algorithm>
#include <cstdint>

#include "src/kernel.h"

inline namespace product {

template <typename T, typename Launch>
void for_each_slab(const Tiling& tiling, const Product<T>& product, Launch launch_slab) {
  const Shape& whole = product.shape;
  const bool by_columns = tiling.x_along_rows;
  const std::int64_t length = by_columns ? whole.n : whole.m;
  const std::int64_t most = std::int64_t{MAX_GRID_Y} * (by_columns ? tiling.cols : tiling.rows);
  for (std::int64_t first = 0; first < length; first += most) {
    Product<T> slab = product;
    const int extent = static_cast<int>(std::min(most, length - first));
    if (by_columns) {
      slab.shape.n = extent;
      slab.b += first;
      slab.c += first;
    } else {
      slab.shape.m = extent;
      slab.a += first * whole.lda;
      slab.c += first * whole.ldc;
    }
    launch_slab(slab);
  }
}

}  // namespace product
