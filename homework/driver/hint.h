// The homework's matrices, put before the lab's diagnosis of a wrong product.
#pragma once

#include <array>
#include <string>

#include "homework/driver/matrix.h"

namespace homework {

// One line, or nothing if no known mistake fits. `on_device` has what d_A, d_B and d_C hold
// afterwards, in host memory, or null where that is not known.
std::string hint_for(const Problem& problem, const Matrix& c,
                     const std::array<const int*, 3>& on_device);

}  // namespace homework
