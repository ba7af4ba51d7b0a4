// The two headers that tell src/product/plain_copy.cu of its kernels.
#pragma once

#include <string>
#include <vector>

#include "src/product/compiler/kernel_form.h"

namespace kernel_compiler {

struct PlainSource {
  std::string name;
  std::vector<SourceFile> files;  // its own, and then its author's headers
  std::vector<LeftOut> left_out{};
  std::string no_kernel{};  // why all of it is left out
};

// Each time that it is included, it describes the next kernel.
std::string prelude_for(const std::vector<PlainSource>& kernels, bool is_nvcc);

// A kernel's macros end with its file, so that one called SIDE or TYPE spoils nothing after it.
std::string postlude_for(const std::vector<PlainSource>& kernels);

}  // namespace kernel_compiler
