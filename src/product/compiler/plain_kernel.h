// Compiles one copy of some plain kernels (src/product/plain_copy.cu), with as much of each as
// will.
#pragma once

#include <string>
#include <vector>

#include "src/product/compiler/compiling.h"
#include "src/product/compiler/prelude.h"

namespace kernel_compiler {

struct Built {
  int status;
  std::string log;
  // Why the object lacks a kernel: the author's mistakes, or what the emulator lacks.
  std::string errors{}, lack{};
};

// Types that do not compile, or need too much shared memory, are left out with their reason.
// A mistake in a kernel gives an object that says so, and stops no build.
// Most of a small kernel's time goes on CUDA's headers, so all are first tried in one run.
Built build_plain_kernels(const emulator::compiler::Words& command,
                          const std::vector<PlainSource>& kernels, bool is_nvcc);

}  // namespace kernel_compiler
