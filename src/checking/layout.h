// Where a matrix lies in its allocation, and the poison around it.
#pragma once

#include <cstdint>
#include <cstring>

#include "src/checking/inputs.h"
#include "src/common/host_device.h"

namespace checking {

// Elements before a matrix. A multiple of 256 bytes, which keeps cudaMalloc's alignment.
constexpr int MARGIN = 1024;

struct Layout {
  int rows, cols, stride;
  // Margins, in elements, so that a kernel that strays past an edge is caught rather than lucky.
  std::int64_t before = 0, after = 0;

  HOST_DEVICE std::int64_t elements() const { return before + std::int64_t{rows} * stride + after; }

  // Whether that element of the allocation is part of the matrix, and if so which.
  HOST_DEVICE bool locate(std::int64_t index, int& row, int& col) const {
    if (index < before || index >= elements() - after) return false;
    row = static_cast<int>(index - before) / stride;
    col = static_cast<int>(index - before) % stride;
    return col < cols;
  }
};

// A NaN as float and as double. C's differs from the inputs', to tell unwritten from misread.
template <typename T>
HOST_DEVICE T poison(Operand operand) {
  const std::uint64_t bits = operand == Operand::c ? 0x7FF8DEAD7FF8DEAD : 0x7FF8BEEF7FF8BEEF;
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

template <typename T>
HOST_DEVICE bool is_unwritten(T value) {
  std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t> bits, poison_bits;
  const T untouched = poison<T>(Operand::c);
  memcpy(&bits, &value, sizeof value);
  memcpy(&poison_bits, &untouched, sizeof value);
  return bits == poison_bits;
}

// What an allocation holds before a launch: inputs in A and B, and poison everywhere else.
template <typename T>
HOST_DEVICE T initial_element(Fill fill, Operand operand, const Layout& layout,
                              std::int64_t index) {
  int row = 0;
  int col = 0;
  if (operand == Operand::c || !layout.locate(index, row, col)) return poison<T>(operand);
  return input_at<T>(fill, operand, row, col);
}

}  // namespace checking
