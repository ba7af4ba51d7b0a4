// Tells a student where a product is wrong, and what the pattern of the mistakes suggests.
#pragma once

#include <string>

#include "src/checking/matrices.h"

// For the product that `code` has just left in `matrices`, which has failed its comparison.
std::string diagnose(const Matrices& matrices, const KernelCode& code);
