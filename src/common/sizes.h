// SIZE arguments: N, FIRST:LAST[:STEP] or MxNxK.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/kernel.h"

constexpr int MOST_SIZES = 10000;

// Strides are rounded up to a multiple of `pad`. Throws UsageError.
std::vector<Shape> parse_sizes(const std::vector<std::string>& words, int pad);

// "1600" for a square product, otherwise "64x1x512".
std::string size_text(const Shape& shape);

// Digits only. A number too long for long long gives the largest one.
std::optional<long long> whole_number(const std::string& word);

// Keeps empty parts, and gives at least one.
std::vector<std::string> split(const std::string& text, char separator);
