// matmul-lab explains sweeps that are over, so it does without the grid_for of matmul.cu, which the
// lesson has students break. A sweep on any other grid says so in its fingerprint.

#include "src/product/fingerprint.h"

Grid grid_for(const Tiling& tiling, int m, int n) { return least_grid(tiling, m, n); }
