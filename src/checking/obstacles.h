// Why the emulator should not run a kernel at all, or could not vouch for it if it did.
#pragma once

#include <string>

#include "src/product/kernel_code.h"

namespace checking {

// For an emulated copy: a type that it does not compile for or fit in, CUDA that the emulator
// lacks, or more registers than a card has. Empty if there is none.
std::string obstacle_on_emulator(const std::string& name, const KernelCode& code, int block,
                                 Type type);

}  // namespace checking
