// The tensor kernel's tiles, what a product costs in them, and how it divides its scratch memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "kernels/common/largest_tiles.h"
#include "kernels/tensor/packing.cuh"
#include "src/kernel.h"

namespace tensor {
inline namespace ON_THIS_DEVICE {

inline TileGrid grid_of(const Shape& shape, int tile_cols) {
  return {divide_up(shape.m, TILE_ROWS), divide_up(shape.n, tile_cols)};
}

struct Packing {
  int tile_cols;
  double cycles;  // to set against tuned's (tuned/choice.h), and like them measured on an H100
};

// The widest tile is what the registers hold: two sums for each element of float, and four for
// int. A narrower one is better where it needs no more rounds.
inline Packing cheapest_packing(Type type, const Shape& shape, int multiprocessors) {
  constexpr double LAUNCHES_CYCLES = 14000;
  constexpr double STORE_CYCLES_FOR_A_COLUMN = 46;
  const bool is_int = type == Type::int32;
  const double step_cycles_for_a_column = is_int ? 11.4 : 7.1;

  const double bytes = 2.0 * sizeof(float) * (1.0 * shape.m + shape.n) * shape.k;
  const double packing = bytes / (bytes < tuned::BYTES_THAT_STAY_IN_L2 ? 3000 : 1100);
  const auto with_width = [&](int cols) {
    const double rounds = divide_up(grid_of(shape, cols).tiles(), multiprocessors);
    const double column =
        divide_up(shape.k, SLICE_ELEMENTS) * step_cycles_for_a_column + STORE_CYCLES_FOR_A_COLUMN;
    return Packing{cols, LAUNCHES_CYCLES + packing + rounds * cols * column};
  };
  if (is_int) return with_width(96);
  if (shape.k < SHORTEST_SAFE_SUM) return {0, INFINITY};
  return std::min({with_width(LARGEST_COLS), with_width(168), with_width(160)},
                  [](const Packing& x, const Packing& y) { return x.cycles < y.cycles; });
}

// Hands out aligned pieces of scratch memory. Started at null, it only measures them.
class Scratch {
 public:
  explicit Scratch(void* memory) : start_(static_cast<unsigned char*>(memory)) {}

  template <typename Element>
  Element* take(std::size_t count) {
    constexpr std::size_t ALIGNMENT = 256;
    unsigned char* const piece = start_ != nullptr ? start_ + used_ : nullptr;
    used_ += (count * sizeof(Element) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return reinterpret_cast<Element*>(piece);
  }

  std::size_t used() const { return used_; }

 private:
  unsigned char* start_;
  std::size_t used_ = 0;
};

template <typename T>
Inputs<T> lay_out(const Product<T>& product, int tile_cols, Scratch& scratch) {
  const Shape& shape = product.shape;
  const auto input = [&](const T* elements, int lines, int stride, int padded_lines) {
    Input<T> laid{};
    laid.elements = elements;
    laid.lines = lines;
    laid.k = shape.k;
    laid.stride = stride;
    laid.packed = {nullptr, padded_lines, divide_up(shape.k, SLICE_ELEMENTS)};
    laid.packed.slices = scratch.take<unsigned char>(laid.packed.bytes());
    if constexpr (std::is_same_v<T, float>) {
      laid.notes =
          scratch.take<std::uint64_t>(static_cast<std::size_t>(laid.stretches()) * padded_lines);
      laid.unscale = scratch.take<float>(padded_lines);
    }
    return laid;
  };
  const TileGrid grid = grid_of(shape, tile_cols);
  Inputs<T> inputs{};
  inputs.unsafe = {scratch.take<std::uint64_t>(1), new_launch_number()};
  inputs.a = input(product.a, shape.m, shape.lda, grid.down * TILE_ROWS);
  inputs.b = input(product.b, shape.n, shape.ldb, grid.across * tile_cols);
  return inputs;
}

}  // namespace ON_THIS_DEVICE
}  // namespace tensor
