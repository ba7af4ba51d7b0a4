// The tiles that cover C, and the order in which the fast kernels take them.
#pragma once

#include "src/common/host_device.h"

HOST_DEVICE constexpr int divide_up(int length, int piece) { return (length - 1) / piece + 1; }

struct TileGrid {
  int down, across;

  struct Place {
    int down, across;
  };

  HOST_DEVICE int tiles() const { return down * across; }

  // Tiles are numbered down bands of a few rows, so that those in work at one time form a patch,
  // and find each other's parts of A and B in L2.
  HOST_DEVICE Place place_of(int tile) const {
    constexpr int BAND = 16;
    const int top = tile / (BAND * across) * BAND;
    const int height = down - top < BAND ? down - top : BAND;
    const int in_band = tile - top * across;
    return {top + in_band % height, in_band / height};
  }
};
