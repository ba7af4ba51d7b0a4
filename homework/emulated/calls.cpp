// How calls fail, and what they say of the device.

#include <map>
#include <set>
#include <utility>

#include "homework/emulated/runtime.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/emulator/emulator.h"

namespace cuda_emulation {
namespace {

cudaError_t last_error = cudaSuccess;

struct ErrorText {
  const char *name, *meaning;
};

ErrorText text_of(cudaError_t error) {
#define ROW(name, meaning)   \
  {                          \
    name, { #name, meaning } \
  }
  static const std::map<cudaError_t, ErrorText> texts = {
      ROW(cudaSuccess, "no error"),
      ROW(cudaErrorInvalidValue, "invalid argument"),
      ROW(cudaErrorMemoryAllocation, "out of memory"),
      ROW(cudaErrorInvalidConfiguration, "invalid configuration argument"),
      ROW(cudaErrorInvalidPitchValue, "invalid pitch argument"),
      ROW(cudaErrorNoDevice, "no CUDA-capable device is detected"),
      ROW(cudaErrorInvalidDevice, "invalid device ordinal"),
      ROW(cudaErrorInvalidResourceHandle, "invalid resource handle"),
      ROW(cudaErrorNotReady, "device not ready"),
      ROW(cudaErrorHostMemoryAlreadyRegistered, "the memory is already pinned"),
      ROW(cudaErrorHostMemoryNotRegistered, "the memory is not pinned"),
  };
#undef ROW
  return texts.count(error) != 0 ? texts.at(error) : ErrorText{"unknown", "unknown error"};
}

cudaError_t with_device(int device, Site at, const std::function<void()>& work) {
  return answer(at, [&] {
    if (device != 0) throw Refusal{cudaErrorInvalidDevice, format("there is no GPU %d.", device)};
    work();
  });
}

}  // namespace

std::vector<std::string> suspicions;
bool limits_only = false;
const char* stack_top = nullptr;
std::atomic<bool> in_call;

std::recursive_mutex& runtime_lock() {
  static std::recursive_mutex lock;
  return lock;
}

std::string place(Site at) {
  return format("%s:%d", at.file + (starts_with(at.file, "./") ? 2 : 0), at.line);
}

void conclude(const char* verdict, const std::string& message) {
  std::printf("\n%s: %s\n", verdict, joined(words_of(message, " \n"), " ").c_str());
  std::fflush(stdout);
  std::_Exit(1);
}

cudaError_t answer(Site at, const std::function<void()>& work, bool vital) {
  const std::lock_guard lock(runtime_lock());
  try {
    in_call = true;
    work();
    in_call = false;
    return cudaSuccess;
  } catch (const Refusal& refusal) {
    in_call = false;
    const std::string message = place(at) + ": " + refusal.why;
    if (limits_only && vital) conclude("Fault", message);
    static std::set<std::string> warned;
    if (warned.insert(place(at)).second) std::printf("\nWarning: %s\n", message.c_str());
    return last_error = refusal.error;
  } catch (const emulator::NeverFinishes& hang) {
    conclude("Hung", hang.what());
  } catch (const KernelFault& fault) {
    conclude("Fault", fault.what());
  } catch (const std::exception& lack) {
    conclude("Not emulated", lack.what());
  }
}

}  // namespace cuda_emulation

using namespace cuda_emulation;

cudaError_t cudaPeekAtLastError() { return last_error; }
cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).meaning; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = *total = cudaDeviceProp().totalGlobalMem;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device, Site at) {
  return with_device(device, at, [] {});
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device, Site at) {
  return with_device(device, at, [&] { *properties = cudaDeviceProp(); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device, Site at) {
  const cudaDeviceProp card;
  const std::map<cudaDeviceAttr, int> values = {
      {cudaDevAttrMaxThreadsPerBlock, card.maxThreadsPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlock, card.sharedMemPerBlock},
      {cudaDevAttrWarpSize, card.warpSize},
      {cudaDevAttrMultiProcessorCount, card.multiProcessorCount},
      {cudaDevAttrMaxThreadsPerMultiProcessor, card.maxThreadsPerMultiProcessor},
      {cudaDevAttrComputeCapabilityMajor, card.major},
      {cudaDevAttrComputeCapabilityMinor, card.minor},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, card.sharedMemPerBlockOptin}};
  return with_device(device, at, [&] { *value = values.at(attribute); });
}

cudaError_t cudaDeviceReset(Site at) { return answer(at, release_all); }
