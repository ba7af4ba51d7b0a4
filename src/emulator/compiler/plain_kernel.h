// Compiles one copy of a plain kernel (src/product/plain_copy.cu), with as much of it as will.
#pragma once

#include <string>

#include "src/emulator/compiler/compiling.h"

namespace kernel_compiler {

struct Built {
  int status;
  std::string log;
  // Why g++ has made an object that holds no kernel: the author's mistakes, or what the shim lacks.
  std::string errors{}, lack{};
};

// Types that do not compile, or need too much shared memory, are left out with their reason.
// Only nvcc fails for a mistake in the kernel: it may know CUDA that g++ does not.
Built build_plain_kernel(Compiler& compiler, const std::string& kernel, const std::string& path,
                         bool is_nvcc);

}  // namespace kernel_compiler
