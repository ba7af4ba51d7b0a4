#include "src/gpu/check.h"

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/harness/gpu_failures.h"

namespace {

// Calls here may fail in turn; what they cannot tell stays at its default.
harness::Circumstances circumstances() {
  harness::Circumstances now;
  now.toolkit = CUDART_VERSION;
  now.in_container = harness::is_container();
  cudaDriverGetVersion(&now.driver);
  int device = 0;
  cudaDeviceProp properties{};
  if (cudaGetDevice(&device) == cudaSuccess &&
      cudaGetDeviceProperties(&properties, device) == cudaSuccess) {
    now.card = properties.name;
    now.capability = properties.major * 10 + properties.minor;
  }
  return now;
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  const std::string cause = harness::cause_and_cure(status, circumstances());
  throw RunError(cause + (cause.empty() ? "" : "\n") +
                 format("CUDA error %d while %s: %s.", status, doing, cudaGetErrorString(status)));
}
