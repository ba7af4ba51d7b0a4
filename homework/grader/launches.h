// Makes CUDA's one piece of syntax into C++ that the emulator can compile.
#pragma once

#include <string>

namespace homework {

// In preprocessed source, turns each kernel<<<grid, block>>>(arguments) into
//   launcher(here(), [=](auto... a) { kernel(a...); }, grid, block)(arguments)
// Every word stays on its line. A launch that is malformed is left for the compiler to refuse.
std::string rewrite_launches(const std::string& source);

}  // namespace homework
