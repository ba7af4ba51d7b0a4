// When a kernel fails on a GPU, the emulator checks its accesses on a small product of that kind.
#pragma once

#include <string>

#include "src/product/kernel_code.h"

namespace checking {

// Keeps what a fault may turn on: each size's remainder by two tiles, which sizes are equal or
// larger, and the padding.
Shape small_case_of(const Shape& shape, const Tiling& tiling);

struct Opinion {
  bool finds_a_fault;
  std::string text;  // lines to add to the GPU's verdict, each after a newline
};

// For a plain kernel's GPU copy.
Opinion emulators_opinion(const KernelCode& code, Type type, const Shape& shape);

}  // namespace checking
