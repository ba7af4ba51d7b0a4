#include "src/emulator/runtime/card.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "src/common/format.h"
#include "src/emulator/launch_limits.h"
#include "src/emulator/runtime/allocations.h"
#include "src/emulator/runtime/calls.h"
#include "src/emulator/runtime/streams.h"

// The linker's marks around the section.
extern "C" [[gnu::weak]] const emulator::KernelRecord __start_cpu_nvcc_kernels[],
    __stop_cpu_nvcc_kernels[];

namespace emulator::runtime {
namespace {

constexpr std::size_t KIB = 1024;
constexpr std::size_t SHARED_OF_EVERY_RECENT_CARD = 64 * KIB;  // from capability 7.5 on

struct Settings {
  std::map<const char*, std::size_t> dynamic_shared;  // by kernel, once it has asked
  std::array<std::size_t, 3> limits = {KIB, KIB* KIB, 8 * KIB* KIB};  // in the order of cudaLimit
};

std::size_t most_shared_at(int capability) {
  if (capability < 70) return MOST_STATIC_SHARED;
  if (capability < 80) return capability < 75 ? 96 * KIB : SHARED_OF_EVERY_RECENT_CARD;
  if (capability == 80 || capability == 87) return 163 * KIB;
  return capability < 90 || capability >= 120 ? 99 * KIB : MOST_SHARED;
}

// Few multiprocessors, so that a grid which is sized by them is quick to run.
cudaDeviceProp properties() {
  const bool has_kernels = +__start_cpu_nvcc_kernels != +__stop_cpu_nvcc_kernels;
  const int capability =
      has_kernels ? static_cast<int>(__start_cpu_nvcc_kernels->capability) : DEFAULT_CAPABILITY;
  cudaDeviceProp card{};
  std::strcpy(card.name, "CPU emulator");  // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
  card.major = capability / 10;
  card.minor = capability % 10;
  card.multiProcessorCount = 4;
  card.warpSize = WARP_SIZE;
  card.maxThreadsPerBlock = card.maxThreadsDim[0] = card.maxThreadsDim[1] = MOST_BLOCK_THREADS;
  card.maxThreadsDim[2] = MOST_BLOCK_Z;
  card.maxGridSize[0] = MOST_GRID_X;
  card.maxGridSize[1] = card.maxGridSize[2] = MOST_GRID_Y_AND_Z;
  card.maxThreadsPerMultiProcessor = capability == 75 ? 1024 : 2048;
  card.maxBlocksPerMultiProcessor = 16;
  card.regsPerBlock = card.regsPerMultiprocessor = REGISTERS_OF_A_BLOCK;
  card.sharedMemPerBlock = MOST_STATIC_SHARED;
  card.sharedMemPerBlockOptin = card.sharedMemPerMultiprocessor = most_shared_at(capability);
  card.totalGlobalMem = device_bytes();
  card.totalConstMem = 64 * KIB;
  card.memPitch = MOST_GRID_X;
  card.textureAlignment = card.surfaceAlignment = 512;
  card.l2CacheSize = KIB * KIB;
  card.clockRate = card.memoryClockRate = 1000000;
  card.memoryBusWidth = 128;
  card.asyncEngineCount = 2;
  card.deviceOverlap = card.concurrentKernels = card.canMapHostMemory = card.unifiedAddressing = 1;
  card.managedMemory = card.concurrentManagedAccess = card.memoryPoolsSupported = 1;
  card.streamPrioritiesSupported = card.globalL1CacheSupported = card.localL1CacheSupported = 1;
  return card;
}

cudaError_t with_device(int device, const void* code, const std::function<void()>& work) {
  return answer(code, [&] {
    if (device != 0) throw Refusal{cudaErrorInvalidDevice, format("there is no GPU %d.", device)};
    work();
  });
}

const KernelRecord& kernel_named(const void* kernel) {
  const auto* const found =
      std::find_if(+__start_cpu_nvcc_kernels, +__stop_cpu_nvcc_kernels,
                   [&](const KernelRecord& record) { return record.on_host == kernel; });
  if (found == __stop_cpu_nvcc_kernels)
    throw Refusal{cudaErrorInvalidDeviceFunction, "this is no __global__ function."};
  return *found;
}

int most_threads_of(const KernelRecord& kernel) {
  const int by_bounds =
      kernel.most_threads != 0 ? static_cast<int>(kernel.most_threads) : MOST_BLOCK_THREADS;
  return kernel.registers != 0
             ? std::min(by_bounds, most_threads_with(static_cast<int>(kernel.registers)))
             : by_bounds;
}

int resident_blocks(const KernelRecord& kernel, int threads, std::size_t dynamic_shared) {
  const cudaDeviceProp card = properties();
  if (threads < 1 || threads > most_threads_of(kernel)) return 0;
  const std::size_t shared = std::max<std::size_t>(1, kernel.shared_bytes + dynamic_shared);
  const int warps = (threads + WARP_SIZE - 1) / WARP_SIZE;
  return std::min({card.maxBlocksPerMultiProcessor,
                   card.maxThreadsPerMultiProcessor / WARP_SIZE / warps,
                   static_cast<int>(card.sharedMemPerMultiprocessor / shared)});
}

std::size_t& limit_named(cudaLimit limit) {
  auto& limits = lasting<Settings>().limits;
  if (static_cast<std::size_t>(limit) >= limits.size())
    throw Refusal{cudaErrorInvalidValue, "there is no such limit."};
  return limits[limit];
}

void reset() {
  finish_all();
  release_all();
  lasting<Settings>() = {};
}

}  // namespace

const KernelRecord& kernel_around(const void* code) {
  const KernelRecord* nearest = nullptr;
  for (const auto* record = __start_cpu_nvcc_kernels; record != __stop_cpu_nvcc_kernels; ++record) {
    if (record->on_host < code && (nearest == nullptr || record->on_host > nearest->on_host))
      nearest = record;
  }
  if (nearest == nullptr) throw RunError("a kernel was not compiled by cpu-nvcc.");
  return *nearest;
}

std::size_t dynamic_shared_allowed(const KernelRecord& kernel) {
  const auto& asked = lasting<Settings>().dynamic_shared;
  const auto found = asked.find(kernel.on_host);
  return found != asked.end() ? found->second : MOST_STATIC_SHARED - kernel.shared_bytes;
}

std::size_t thread_stack_bytes() { return limit_named(cudaLimitStackSize); }

}  // namespace emulator::runtime

using namespace emulator::runtime;

cudaError_t cudaGetDeviceCount(int* count) {
  return answer(CALLER, [&] { *count = 1; });
}
cudaError_t cudaGetDevice(int* device) {
  return answer(CALLER, [&] { *device = 0; });
}
cudaError_t cudaSetDevice(int device) {
  return with_device(device, CALLER, [] {});
}
cudaError_t cudaDeviceReset() { return answer(CALLER, reset); }
cudaError_t cudaThreadExit() { return answer(CALLER, reset); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return with_device(device, CALLER, [&] { *properties = emulator::runtime::properties(); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return with_device(device, CALLER, [&] {
    const cudaDeviceProp card = properties();
#define VALUE_OF(name, number, member) {number, static_cast<int>(card.member)},
    const std::map<int, int> values = {EMULATOR_ATTRIBUTES(VALUE_OF)};
    if (values.count(attribute) == 0)
      throw Refusal{cudaErrorInvalidValue, "there is no such attribute."};
    *value = values.at(attribute);
  });
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return answer(CALLER, [&] { *value = limit_named(limit); });
}
cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return answer(CALLER, [&] { limit_named(limit) = value; });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  const void* const code = CALLER;
  return answer(code, [&] {
    const emulator::KernelRecord& record = kernel_named(kernel);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    const std::size_t total = record.shared_bytes + static_cast<std::size_t>(value);
    const std::size_t most = properties().sharedMemPerBlockOptin;
    if (value < 0 || total > most) {
      throw Refusal{cudaErrorInvalidValue, format("this asks for %zu bytes of shared memory with "
                                                  "the static arrays, and the card has %zu.",
                                                  total, most)};
    }
    lasting<Settings>().dynamic_shared[record.on_host] = value;
    if (total <= emulator::MOST_STATIC_SHARED) return;
    const int least = total <= SHARED_OF_EVERY_RECENT_CARD ? 70
                      : total <= most_shared_at(86)        ? 80
                                                           : 0;
    report_once(
        Kind::card_dependent, code,
        format("%.4g KB of shared memory for a block needs %s.", static_cast<double>(total) / KIB,
               least != 0 ? format("capability %d.0 or later", least / 10).c_str()
               : total <= most_shared_at(80) ? "a card of capability 8.0, 9.0 or 10.0"
                                             : "a card of capability 9.0 or 10.0"));
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return answer(CALLER, [&] {
    const emulator::KernelRecord& record = kernel_named(kernel);
    *attributes = {};
    attributes->sharedSizeBytes = record.shared_bytes;
    attributes->maxThreadsPerBlock = most_threads_of(record);
    attributes->numRegs = static_cast<int>(record.registers);
    attributes->ptxVersion = attributes->binaryVersion = static_cast<int>(record.capability);
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_allowed(record));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, std::size_t shared_bytes) {
  return answer(CALLER,
                [&] { *blocks = resident_blocks(kernel_named(kernel), threads, shared_bytes); });
}

cudaError_t emulator::best_block_size(int* blocks, int* threads, const void* kernel,
                                      std::size_t shared_bytes, int limit) {
  return answer(CALLER, [&] {
    const KernelRecord& record = kernel_named(kernel);
    *threads = std::min(most_threads_of(record), limit > 0 ? limit : MOST_BLOCK_THREADS);
    *blocks = resident_blocks(record, *threads, shared_bytes) * properties().multiProcessorCount;
  });
}
