// The one list of kernels, behind --list, --kernels, --explain, the tests and the benchmark.
#pragma once

#include <string_view>
#include <vector>

#include "src/product/kernel_code.h"

inline namespace product {

// Gives the copy for one block size. Null where a kernel has no such copy in this build.
using CopyFor = KernelCode (*)(int block);

struct Kernel {
  const char* name;
  const char* summary;
  CopyFor gpu;
  CopyFor emulated;
  CopyFor traced;
};

// From the slowest rung to the fastest.
const std::vector<Kernel>& kernel_table();

// Null for an unknown name.
const Kernel* find_kernel(std::string_view name);

}  // namespace product
