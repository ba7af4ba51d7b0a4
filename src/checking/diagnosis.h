// Tells a student where a product is wrong, and what the pattern of the mistakes suggests.
#pragma once

#include <optional>
#include <string>

#include "src/checking/matrices.h"
#include "src/checking/mistakes/wrong_product.h"

namespace checking {

struct Diagnosis {
  std::string text;
  std::optional<Element> first_wrong;  // none if only elements outside C were written
  bool is_about_inputs;                // false if the right sum is misplaced, or merely imprecise
};

// For the product that `code` has just left in `matrices`, which has failed its comparison.
Diagnosis diagnose(const Matrices& matrices, const KernelCode& code, bool are_accesses_legal);

}  // namespace checking
