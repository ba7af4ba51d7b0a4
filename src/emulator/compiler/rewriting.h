// Turns the CUDA that no macro can express into C++ for the emulator. Every line keeps its number.
//
// As nvcc does, the emulator compiles a source once for the host and again for the GPU, with
// __CUDA_ARCH__ defined. For the GPU there are two copies: a traced one, whose every access is
// checked, and a quick one.
//
//   kernel<<<grid, block>>>(a)   a call of the host's copy of the kernel, which queues it
//   (launch.h)
//   __shared__ T tile[16][16];   a variable with a name, a shape and a guard (shared_memory.h)
//   asm volatile("...")          on the GPU, a call that says what the emulator lacks
//   memcpy, memset               on the GPU, versions that the checker sees
//   __device__                   when traced, inlined: g++ does not trace a struct passed by value
//   T sum;  sum += a * b;        see locals.h and contraction.h
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "src/emulator/compiler/outline.h"

namespace emulator::compiler {

enum class Copy { host, traced, quick };

struct Rewriting {
  Copy copy;
  // If not, it is a library of kernels that other code runs with emulate(), on one core.
  bool is_program = false;
  // What only sharpens the checks, and is given up where the result does not compile.
  bool refines = true;
  // Plants errors where nvcc would refuse a launch (sides.h).
  bool enforces_sides = false;
  std::vector<std::string> launched{};  // functions that are launched from outside the source
};

std::string rewrite(const Outline& outline, const Rewriting& how);

// The comment that marks a kernel in assembly, before the number of its __launch_bounds__.
constexpr const char* KERNEL_MARK = "/* cpu_nvcc_kernel ";

// --- For the rewriter's own parts

class Edits {
 public:
  explicit Edits(const Tokens& tokens) : tokens_(tokens) {}

  void replace(int i, const std::string& text) { edits_[i].instead = text; }
  void erase(int first, int last);
  void before(int i, const std::string& text) { edits_[i].before += text; }
  void after(int i, const std::string& text) { edits_[i].after += text; }
  // Inside whatever has been put around the same tokens.
  void wrap(int first, int last, const std::string& opening, const std::string& closing);

  std::string result() const;

 private:
  struct Edit {
    std::string before, after;
    std::optional<std::string> instead;
  };

  const Tokens& tokens_;
  std::map<int, Edit> edits_;
};

void rewrite_shared(const Outline& outline, const Rewriting& how, Edits& edits);
void rewrite_launches(const Tokens& tokens, Edits& edits);
// In the host's copy.
std::string launch_stub(const Tokens& tokens, const Function& kernel, Edits& edits);
void watch_locals(const Tokens& tokens, const Function& function, Edits& edits);
void contract_products(const Tokens& tokens, const Function& function, Edits& edits);

}  // namespace emulator::compiler
