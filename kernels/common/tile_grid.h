// The tiles that cover C, and the order in which the fast kernels take them.
#pragma once

#include "kernels/common/divisor.h"

HOST_DEVICE constexpr int divide_up(int length, int piece) { return (length - 1) / piece + 1; }

// Tiles are numbered down bands of a few rows, so that those in work at one time form a patch, and
// find each other's parts of A and B in L2.
class TileGrid {
 public:
  int down = 0, across = 0;

  struct Place {
    int down, across;
  };

  TileGrid() = default;
  TileGrid(int down, int across, int band = 16)
      : down(down),
        across(across),
        band_(band < down ? band : down),
        last_band_((down - 1) % band + 1),
        tiles_of_band_(band_.value() * across) {}

  HOST_DEVICE int tiles() const { return down * across; }

  HOST_DEVICE Place place_of(int tile) const {
    const int top = tiles_of_band_.quotient(tile) * band_.value();
    const int in_band = tiles_of_band_.remainder(tile);
    if (top + band_.value() < down)
      return {top + band_.remainder(in_band), band_.quotient(in_band)};
    return {top + last_band_.remainder(in_band), last_band_.quotient(in_band)};
  }

 private:
  Divisor band_, last_band_, tiles_of_band_;
};
