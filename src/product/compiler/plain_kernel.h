// Compiles one copy of a plain kernel (src/product/plain_copy.cu), with as much of it as will.
#pragma once

#include <string>

#include "src/product/compiler/compiling.h"

namespace kernel_compiler {

struct Built {
  int status;
  std::string log;
  // Why the object holds no kernel: the author's mistakes, or what the emulator lacks.
  std::string errors{}, lack{};
};

// Types that do not compile, or need too much shared memory, are left out with their reason.
// A mistake in the kernel gives an object that says so, and stops no build.
Built build_plain_kernel(Compiler& compiler, const std::string& kernel, const std::string& path,
                         bool is_nvcc);

}  // namespace kernel_compiler
