// Works out the Explanation of one kernel, for any number of shapes. It prints nothing.
#pragma once

#include "src/explain/explanation.h"
#include "src/explain/launch_counter.h"
#include "src/product/kernel_table.h"

namespace explain {

class Explainer {
 public:
  // `known` may hold a footprint and resident blocks. By default they come from the build, as do
  // the machine code's `shared_loads`.
  // Throws KernelFault if the target could not launch the kernel.
  Explainer(const Kernel& kernel, int block, Type type, const Target& target = {},
            const Residency& known = {}, const std::optional<LoadWidths>& shared_loads = {});

  // Throws KernelFault.
  Explanation explain(const Shape& shape, Detail detail = Detail::time);

  // Only what is the same for every shape.
  const Explanation& outline() const { return outline_; }

 private:
  Explanation outline_;
  LaunchCounter counter_;
};

}  // namespace explain
