// What the pattern of a wrong product suggests. The GPU and the emulator share it.
#pragma once

#include <string>

#include "homework/driver/matrix_file.h"

namespace homework {

// What d_A, d_B and d_C hold afterwards, in host memory; null where that is not known.
struct DeviceContents {
  const int *a = nullptr, *b = nullptr, *c = nullptr;
};

// One line, or nothing if no known mistake fits.
std::string diagnose(const Problem& problem, const Matrix& product, const DeviceContents& device);

}  // namespace homework
