// Whether a file is in the form of a plain kernel, and which of its instances ptxas has refused.
#pragma once

#include <string>
#include <vector>

#include "src/emulator/compiler/sources.h"
#include "src/product/element_type.h"

namespace kernel_compiler {

using emulator::compiler::SourceFile;

// The lab's own files, which the kernel's is compiled inside.
constexpr const char* HARNESS = "src/";

// One line on what to change, if the file is not in that form; or empty. The compiler's first
// error tells of parameters of the wrong types.
std::string form_problem(const SourceFile& file, const std::string& kernel,
                         const std::string& error = "");

// One type of a kernel that is not built. A block of 0 is every block size.
struct LeftOut {
  Type type;
  int block;
  std::string reason;
};

// Those that ptxas has refused for their static shared memory.
std::vector<LeftOut> with_too_much_shared(const std::string& log, const std::string& kernel);

}  // namespace kernel_compiler
