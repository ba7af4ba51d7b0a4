// A short name for a kernel's source. A data file records it, so that its times are never
// explained by the counts of another version of the kernel.
#pragma once

#include <string>

#include "src/product/kernel_table.h"

inline namespace product {

// Eight hexadecimal digits, from multiply_NAME, tiling_NAME and all in `text` that they may use.
// Comments, layout, the file's other kernels and the host's side of matmul.cu make no difference.
std::string fingerprint_of(const std::string& text, const std::string& name);

// Ends the fingerprint of a program whose grid_for does not give the least grid that covers C.
constexpr const char* OTHER_GRID = "-other-grid";

// As this program would launch it. Empty for a kernel that is never traced.
std::string fingerprint_of(const Kernel& kernel);

// The least grid that covers C, as grid_for in matmul.cu gives until somebody edits it.
Grid least_grid(const Tiling& tiling, int m, int n);

}  // namespace product
