// Compiling `tuned` and `tensor` for every generation is a quarter of a whole build. So `make lab`
// compiles them for the card at hand alone, and sets FAST_ARCH to its capability, or to 0 for none.

#include "src/gpu/check.h"
#include "src/product/kernel_code.h"

KernelCode tuned_gpu(int block);
KernelCode tensor_gpu(int block);

#ifdef FAST_ARCH

namespace {

[[maybe_unused]] bool is_card_at_hand() {
  return FAST_ARCH == gpu::attribute(cudaDevAttrComputeCapabilityMajor) * 10 +
                          gpu::attribute(cudaDevAttrComputeCapabilityMinor);
}

KernelCode not_built() {
  KernelCode code;
  code.multiply = [](const Operands&) {};
  code.obstacle = [](Type) {
    return "make lab did not compile it for this card. Run make, which compiles it for all.";
  };
  return code;
}

}  // namespace

#if FAST_ARCH == 0
#define IF_BUILT(code) not_built()
#else
#define IF_BUILT(code) (is_card_at_hand() ? (code) : not_built())
#endif

#else
#define IF_BUILT(code) (code)
#endif

KernelCode tuned_if_built([[maybe_unused]] int block) { return IF_BUILT(tuned_gpu(block)); }
KernelCode tensor_if_built([[maybe_unused]] int block) { return IF_BUILT(tensor_gpu(block)); }
