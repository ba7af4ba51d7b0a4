// Finds the lines behind a wrong element where every access was legal, by running the kernel again
// and following that element's inputs. Random inputs are all different, so a value in shared memory
// tells where it came from.
#pragma once

#include <string>

#include "src/checking/diagnosis.h"

namespace checking {

// Lines to add to the diagnosis, each after a newline. The matrices must be the emulator's.
std::string lines_behind(const Diagnosis& diagnosis, const KernelCode& traced,
                         const Matrices& matrices);

}  // namespace checking
