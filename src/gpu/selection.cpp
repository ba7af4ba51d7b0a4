// Choosing a GPU and learning what it is.

#include <cstdlib>

#include "src/checking/device.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/gpu/check.h"
#include "src/gpu/harness_kernels.h"
#include "src/gpu/shared_library.h"
#include "src/harness/gpu.h"
#include "src/harness/gpu_failures.h"

namespace gpu {
namespace {

// NVML, the library behind nvidia-smi, comes with the driver.
const SharedLibrary& nvml() {
  static const SharedLibrary library("libnvidia-ml.so.1");
  [[maybe_unused]] static const int status = library.call("nvmlInit_v2");
  return library;
}

std::string driver_version() {
  int newest_cuda = 0;
  check(cudaDriverGetVersion(&newest_cuda), "asking for the driver's version");
  char version[80] = "unknown";
  nvml().call("nvmlSystemGetDriverVersion", +version, unsigned{sizeof version});
  return format("%s (CUDA %s)", version, harness::cuda_version_text(newest_cuda).c_str());
}

const void* address_of(const KernelCode& code, Type type) {
  return with_type(type, [&](auto zero) {
    return reinterpret_cast<const void*>(code.function<decltype(zero)>());
  });
}

cudaFuncAttributes attributes_of(const KernelCode& code, Type type) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, address_of(code, type)), "loading a kernel");
  return attributes;
}

int threads_of(const KernelCode& code) { return code.tiling.threads_x * code.tiling.threads_y; }

int shared_bytes_of(const KernelCode& code, const cudaFuncAttributes& attributes) {
  return static_cast<int>(attributes.sharedSizeBytes) + code.tiling.shared_bytes;
}

// A kernel is left out of the build for the generations for which it does not compile.
bool has_code_for_card(const KernelCode& code, Type type) {
  cudaFuncAttributes ignored{};
  const cudaError_t status = cudaFuncGetAttributes(&ignored, address_of(code, type));
  if (status != cudaErrorNoKernelImageForDevice && status != cudaErrorInvalidDeviceFunction) {
    return true;
  }
  cudaGetLastError();
  queue_probe();  // fails with the cure, if it is the whole build that lacks the card
  return false;
}

}  // namespace

std::optional<Card> select_card(std::optional<int> number) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess && !harness::has_nvidia_hardware()) {
    if (!number) return {};
    throw RunError("this machine has no NVIDIA GPU. To use the emulator, write --device cpu.");
  }
  check(status, "looking for a GPU");
  const int device = number.value_or(0);
  if (device >= count) {
    throw RunError(
        format("there is no GPU %d: CUDA numbers this machine's from 0 to %d.", device, count - 1));
  }
  check(cudaSetDevice(device), "opening the GPU");

  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "reading the GPU's properties");
  Card card;
  card.name = properties.name;
  card.capability = properties.major * 10 + properties.minor;
  card.multiprocessors = properties.multiProcessorCount;
  card.clock_khz = attribute(cudaDevAttrClockRate);
  card.l2_bytes = properties.l2CacheSize;
  card.threads_per_multiprocessor = properties.maxThreadsPerMultiProcessor;
  card.blocks_per_multiprocessor = properties.maxBlocksPerMultiProcessor;
  card.registers_per_multiprocessor = properties.regsPerMultiprocessor;
  card.shared_bytes_per_multiprocessor = static_cast<int>(properties.sharedMemPerMultiprocessor);
  card.driver = driver_version();
  // Memory moves data twice in each cycle of its clock.
  card.memory_bytes_per_second =
      2e3 * attribute(cudaDevAttrMemoryClockRate) * properties.memoryBusWidth / 8;
  return card;
}

KernelResources resources_of(const KernelCode& code, Type type) {
  const cudaFuncAttributes attributes = attributes_of(code, type);
  KernelResources used{attributes.numRegs, shared_bytes_of(code, attributes), 0};
  if (used.shared_bytes_per_block > attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)) return used;
  const void* kernel = address_of(code, type);
  const int dynamic = code.tiling.shared_bytes;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, dynamic),
        "asking for shared memory");
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&used.resident_blocks, kernel,
                                                      threads_of(code), dynamic),
        "asking for a kernel's occupancy");
  return used;
}

std::string obstacle_to(const KernelCode& code, Type type) {
  if (!has_code_for_card(code, type)) return "it uses a feature that this GPU is too old for.";
  const cudaFuncAttributes attributes = attributes_of(code, type);
  const int most_shared = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  if (shared_bytes_of(code, attributes) > most_shared) {
    return format("a block needs %d bytes of shared memory, and this GPU gives one at most %d.",
                  shared_bytes_of(code, attributes), most_shared);
  }
  if (threads_of(code) <= attributes.maxThreadsPerBlock) return "";
  return format("at %d registers a thread, this GPU can run blocks of %d threads, not %d.",
                attributes.numRegs, attributes.maxThreadsPerBlock, threads_of(code));
}

std::vector<std::string> disturbances() {
  // NVML numbers GPUs in its own way, so the card is found by its place on the bus.
  int device = 0;
  char bus[32] = "";
  check(cudaGetDevice(&device), "asking which GPU is in use");
  check(cudaDeviceGetPCIBusId(bus, sizeof bus, device), "reading the GPU's properties");
  void* handle = nullptr;
  int displaying = 0;
  unsigned processes = 0;
  if (nvml().call("nvmlDeviceGetHandleByPciBusId_v2", +bus, &handle) == 0) {
    nvml().call("nvmlDeviceGetDisplayActive", handle, &displaying);
    // Given no room for the list, it reports how long the list is.
    nvml().call("nvmlDeviceGetComputeRunningProcesses_v3", handle, &processes,
                static_cast<void*>(nullptr));
  }
  return harness::disturbance_warnings(
      displaying != 0 || attribute(cudaDevAttrKernelExecTimeout) != 0,
      static_cast<int>(processes) - 1, std::getenv("CUDA_LAUNCH_BLOCKING"));
}

std::string toolkit_version() { return harness::cuda_version_text(CUDART_VERSION); }

}  // namespace gpu
