// Checks kernels' products, every element, before any of them is timed.
#pragma once

#include <string>
#include <vector>

#include "src/checking/matrices.h"

struct Verdict {
  std::string fault;         // where and how the product is wrong; empty if it is right
  double error = 0;          // against the reference, in the Frobenius norm
  double rough_seconds = 0;  // of the quicker checked launch

  bool right() const { return fault.empty(); }
};

// One verdict for each kernel. With `every_pass` false, a slow kernel with short sums is spared
// the second pass, on whole numbers.
std::vector<Verdict> check_products(Matrices& matrices, const std::vector<KernelCode>& kernels,
                                    const Shape& shape, Fill fill, bool every_pass);
