// --slice: a green context, which gives this process some of the card's multiprocessors. It belongs
// to the process, and changes no setting of the card.

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/gpu/check.h"
#include "src/gpu/shared_library.h"
#include "src/harness/gpu.h"
#include "src/harness/gpu_failures.h"
#include "src/product/card.h"

#if CUDART_VERSION >= 12040
#include <cuda.h>
#endif

namespace gpu {
namespace {

#if CUDART_VERSION >= 12040

// The runtime has no such calls, and the driver's library is there only where a GPU is.
template <typename... Arguments>
void call_driver(const Card& card, const char* function, Arguments... arguments) {
  static const SharedLibrary driver("libcuda.so.1");
  const int status = driver.call(function, arguments...);
  if (status != 0) throw RunError(harness::why_no_slice(card, function, status));
}

// Makes the context current, and gives the number of multiprocessors that it really has.
int enter_green_context(const Card& card, unsigned wanted) {
  // Without this flag, a Hopper card gives multiples of eight.
  constexpr unsigned IGNORE_COSCHEDULING = 1;

  int number = 0;
  CUdevice device{};
  check(cudaGetDevice(&number), "asking which GPU is in use");
  call_driver(card, "cuDeviceGet", &device, number);

  CUdevResource whole{};
  call_driver(card, "cuDeviceGetDevResource", device, &whole, CU_DEV_RESOURCE_TYPE_SM);
  CUdevResource slice = whole;
  if (wanted < whole.sm.smCount) {
    unsigned groups = 1;
    call_driver(card, "cuDevSmResourceSplitByCount", &slice, &groups, &whole,
                static_cast<CUdevResource*>(nullptr), IGNORE_COSCHEDULING, wanted);
  }

  CUdevResourceDesc description{};
  CUgreenCtx green{};
  CUcontext context{};
  call_driver(card, "cuDevResourceGenerateDesc", &description, &slice, 1U);
  call_driver(card, "cuGreenCtxCreate", &green, description, device,
              unsigned{CU_GREEN_CTX_DEFAULT_STREAM});
  call_driver(card, "cuCtxFromGreenCtx", &context, green);
  call_driver(card, "cuCtxSetCurrent", context);
  return static_cast<int>(slice.sm.smCount);
}

#else

int enter_green_context(const Card& /*card*/, unsigned /*wanted*/) {
  throw RunError(
      format("--slice needs CUDA 12.4 or later, and this build was made with CUDA %s.\n"
             "Rebuild with: make NVCC=/path/to/newer/nvcc",
             harness::cuda_version_text(CUDART_VERSION).c_str()));
}

#endif

}  // namespace

void take_slice(Card& card, int wanted) {
  if (wanted > card.multiprocessors) {
    throw RunError(format("--slice %d is more than the %d multiprocessors of %s.", wanted,
                          card.multiprocessors, card.name.c_str()));
  }
  multiprocessors_in_slice = enter_green_context(card, wanted);
  card.sliced_from = card.multiprocessors;
  card.multiprocessors = multiprocessors_in_slice;
}

}  // namespace gpu
