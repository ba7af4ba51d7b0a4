// Stands in for src/gpu/ in a build without nvcc.

#ifndef WITH_CUDA

#include "src/checking/device.h"
#include "src/common/errors.h"
#include "src/harness/gpu.h"
#include "src/harness/gpu_failures.h"
#include "src/harness/trip.h"

namespace gpu {
namespace {

[[noreturn]] void refuse() {
  throw RunError(
      "this program was built without nvcc, so it cannot use a GPU.\n"
      "Rebuild with make NVCC=/path/to/cuda/bin/nvcc, or add --device cpu for the emulator.");
}

}  // namespace

std::optional<Card> select_card(std::optional<int> number) {
  if (number || harness::has_nvidia_hardware()) refuse();
  return {};
}

void take_slice(Card& /*card*/, int /*wanted*/) { refuse(); }
KernelResources resources_of(const KernelCode& /*code*/, Type /*type*/) { refuse(); }
std::unique_ptr<checking::Device> open_device(const Card& /*card*/) { refuse(); }
std::string obstacle_to(const KernelCode& /*code*/, Type /*type*/) { refuse(); }
TripTimes multiply_from_host(const KernelCode& /*code*/, const Operands& /*on_host*/) { refuse(); }
std::vector<std::string> disturbances() { refuse(); }
std::string toolkit_version() { return "none"; }

}  // namespace gpu

#endif
