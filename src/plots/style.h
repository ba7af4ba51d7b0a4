// One colour and marker for a series or a device, wherever it appears.
// The colours are Okabe and Ito's and Paul Tol's, which colour-blind readers can tell apart.
#pragma once

#include <string>

#include "src/data/series.h"

namespace plots {

// More curves than this cannot be told apart by colour.
constexpr size_t MOST_CURVES = 8;

// Global is warm and Shared is cool.
std::string series_colour(const data::Series& series);

// gnuplot's point type. Its shape gives the block.
int series_marker(const data::Series& series);

// `place` counts from 0.
std::string device_colour(size_t place);
int device_marker(size_t place);

}  // namespace plots
