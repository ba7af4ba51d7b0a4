// What a kernel's text and a compiler's complaints come to, for the kernel's author.
#pragma once

#include <string>
#include <vector>

#include "src/product/element_type.h"

namespace kernel_compiler {

struct SourceFile {
  std::string path, text;
};

// The file, and the files of its author's that it includes.
std::vector<SourceFile> with_own_headers(const std::string& path);

// The names in #include <...> lines.
std::vector<std::string> library_headers(const std::vector<SourceFile>& files);
bool is_cuda_header(const std::string& name);

// The names in #define lines.
std::vector<std::string> defined_macros(const std::vector<SourceFile>& files);

// Names the first branch that only nvcc compiles; empty if there is none.
std::string unchecked_branch(const std::vector<SourceFile>& files);

// One line on what to change, if the file is not in the form of a plain kernel; or empty. The
// compiler's first error tells of parameters of the wrong types.
std::string form_problem(const SourceFile& file, const std::string& kernel,
                         const std::string& error = "");

// The first error in a compiler's output, as "file:line: what"; empty if there is none.
std::string first_error(const std::string& log);

// Each error once, with the source that the compiler quotes.
std::string brief_errors(const std::string& log);

// The same for g++'s warnings, which it repeats for every type and block size.
std::string brief_warnings(const std::string& log);

// One line, if g++'s first error is about CUDA that the shim lacks; or empty.
std::string lack_behind(const std::string& log);

// One type of a kernel that is not built. A block of 0 is every block size.
struct LeftOut {
  Type type;
  int block;
  std::string reason;
};

// Those that ptxas has refused for their static shared memory.
std::vector<LeftOut> with_too_much_shared(const std::string& log, const std::string& kernel);

}  // namespace kernel_compiler
