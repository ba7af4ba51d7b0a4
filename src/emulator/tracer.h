// Runs one block of a kernel's traced copy and reports its memory accesses a warp at a time.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "src/emulator/emulator.h"
#include "src/harness/kernel_code.h"

namespace cpu {

enum class Memory { a, b, c, shared };
constexpr int MEMORY_COUNT = 4;

// One load or store of the source, as the lanes of one warp make it together.
struct Request {
  static constexpr std::int32_t IDLE = -1;

  Memory memory;
  bool is_store;
  int width;  // bytes for each lane
  int warp;
  std::array<std::int32_t, WARP_SIZE> offsets;  // bytes from the start of that memory, or IDLE
};

// Traces block (x, y). The matrices are made here,
// so the shape must be small. Throws KernelFault, also for an access just outside a matrix.
void trace_block(const KernelCode& traced, Type type, const Shape& shape, Extent grid, unsigned x,
                 unsigned y, const std::function<void(const Request&)>& report);

}  // namespace cpu
