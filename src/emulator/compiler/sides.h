// nvcc's rules on what the host and the GPU may call and use, which g++ does not know.
#pragma once

#include <string>

#include "src/emulator/compiler/assembly.h"
#include "src/emulator/compiler/rewriting.h"

namespace emulator::compiler {

// Plants a compiler's error at a launch of what is no kernel, and at a kernel that is called with
// no launch. It goes by names, so overloads and members are let through.
void refuse_wrong_launches(const Outline& outline, const std::vector<std::string>& launched,
                           Edits& edits);

// A compiler's errors, for each function or variable of the host's that a kernel leads to.
// `relaxes_constexpr` is nvcc's --expt-relaxed-constexpr.
std::string host_uses_on_gpu(const Outline& outline, const Assembly& traced,
                             bool relaxes_constexpr);

// The same for threadIdx and its kin in host code.
std::string gpu_uses_on_host(const Assembly& host);

}  // namespace emulator::compiler
