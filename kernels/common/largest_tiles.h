// The tiles of C in which the two fastest rungs take a large product of floats. They cannot be
// traced, so the roofline works out their traffic from these.
#pragma once

namespace tuned {
constexpr int LARGEST_ROWS = 96, LARGEST_COLS = 128;
}

namespace tensor {
constexpr int TILE_ROWS = 128;  // two warpgroups of 64 rows each
constexpr int LARGEST_COLS = 176;
}  // namespace tensor
