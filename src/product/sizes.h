// SIZE arguments: N, FIRST:LAST[:STEP] or MxNxK.
#pragma once

#include <string>
#include <vector>

#include "src/kernel.h"

inline namespace product {

constexpr int MOST_SIZES = 10000;

// Strides are rounded up to a multiple of `pad`. Throws UsageError.
std::vector<Shape> parse_sizes(const std::vector<std::string>& words, int pad);

// "1600" for a square product, otherwise "64x1x512".
std::string size_text(const Shape& shape);

}  // namespace product
