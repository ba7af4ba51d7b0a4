// nvcc's rules on which functions the host and the GPU may call, which g++ does not know.
#pragma once

#include <string>

namespace kernel_compiler {

// In preprocessed source, drops __global__ and __host__, and plants a compiler's error at each call
// that plainly breaks a rule: a launch of what is no kernel, a kernel called with no launch, and a
// host function called on the GPU. It goes by names, so overloads and members are let through.
// `launched` names a function that is launched from outside the source.
std::string enforce_sides(const std::string& source, const std::string& launched = "");

}  // namespace kernel_compiler
