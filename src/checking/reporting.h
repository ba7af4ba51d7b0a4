// Prints faults so that an editor can jump to them, and each only once.
#pragma once

#include <map>
#include <string>

#include "src/kernel.h"

namespace checking {

// Whether it begins as a compiler's message does: "kernels/yours.cu:14: ".
bool names_a_line(const std::string& text);

// "37x45x50", with the strides if the rows are padded.
std::string shape_text(const Shape& shape);

// To standard error. A line that names a place starts at the margin; those before are a notice.
void print_fault(const std::string& text);

class FaultPrinter {
 public:
  void print(const std::string& kernel, const Shape& shape, const std::string& fault);

 private:
  std::map<std::string, std::string> first_sizes_;  // by kernel and place
};

}  // namespace checking
