// Checks kernels' products, every element, before any of them is timed.
#pragma once

#include <string>
#include <vector>

#include "src/checking/matrices.h"

namespace checking {

struct Verdict {
  std::string fault;         // where and how the product is wrong; empty if it is right
  double error = 0;          // against the reference, in the Frobenius norm
  double rough_seconds = 0;  // of the quicker checked launch
  bool is_hopeless = false;  // the launch is refused, or never ends

  bool right() const { return fault.empty(); }
};

// One verdict for each kernel. With `every_pass` false, a slow kernel with short sums is spared
// the second pass, on whole numbers. The emulator checks a student's every access, and with
// `every_kernels_accesses` those of the lab's own kernels too, unless the product is large.
std::vector<Verdict> check_products(Matrices& matrices, const std::vector<KernelCode>& kernels,
                                    const Shape& shape, Fill fill, bool every_pass,
                                    bool every_kernels_accesses = true);

// Both passes on the emulator, in matrices of their own.
Verdict check_on_emulator(const KernelCode& code, Type type, const Shape& shape);

// As matrices.run(code). If a GPU stops the kernel, also says what the emulator finds.
double run_or_explain(Matrices& matrices, const KernelCode& code);

}  // namespace checking
