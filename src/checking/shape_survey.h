// `make check-kernel`: checks a plain kernel on the emulator at each kind of shape, since a square
// product of whole tiles hides swapped axes, wrong strides and missing guards.
#pragma once

#include <string>
#include <vector>

#include "src/product/kernel_table.h"

namespace checking {

struct ShapeKind {
  const char* name;
  std::vector<Shape> shapes;
};

// The plainest first.
std::vector<ShapeKind> shapes_for(const Tiling& tiling);

struct Survey {
  struct Row {
    std::string kind;
    int shapes_tried = 0;
    std::string fails_at{};  // the first shape, type and block; empty if all pass
  };

  std::vector<Row> rows;
  std::vector<std::string> notes;  // what was left out or went unchecked
  std::string first_fault, hint;
  bool is_complete = true;  // float ran at every block size

  bool passed() const { return is_complete && first_fault.empty(); }
};

Survey survey_shapes(const Kernel& kernel, const std::vector<int>& blocks,
                     bool until_first_fault = false);

// Prints each kernel's survey, and gives the exit status.
int check_kernels(const std::vector<const Kernel*>& kernels);

}  // namespace checking
