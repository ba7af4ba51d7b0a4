// Test matrices with a known product, made in far fewer than n^3 steps and with no solution's help.
//
// B is random. A is what some n log n random row operations make of the identity matrix. Doing row
// operations is multiplying from the left, so the same operations turn B into A x B. All three
// matrices come out dense and over the full range of int.
#pragma once

#include <cstdint>

#include "homework/driver/matrix.h"

namespace homework {

// The same on every machine for one seed. The grader draws a new one each time.
Problem generate_problem(int n, std::uint64_t seed = 0);

}  // namespace homework
