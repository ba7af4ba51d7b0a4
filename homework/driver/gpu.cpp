#include "homework/driver/gpu.h"

#include <cuda_runtime_api.h>

namespace homework {
namespace {

std::string describe(cudaError_t error) {
  return error == cudaSuccess ? "" : cudaGetErrorString(error);
}

}  // namespace

Gpu open_gpu(std::size_t bytes_needed) {
  // With no driver at all, every other call would say that the driver is too old.
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  if (driver_version == 0) return {false, "this machine has no NVIDIA driver"};

  cudaDeviceProp properties{};
  cudaError_t error = cudaFree(nullptr);
  if (error == cudaSuccess) error = cudaGetDeviceProperties(&properties, 0);
  std::size_t free = 0;
  std::size_t total = 0;
  if (error == cudaSuccess) error = cudaMemGetInfo(&free, &total);
  if (error != cudaSuccess) return {false, describe(error)};
  if (free < bytes_needed) return {false, "it has only " + std::to_string(free >> 20) + " MB free"};
  return {true, properties.name};
}

std::string wait_for_gpu() { return describe(cudaDeviceSynchronize()); }

std::string last_cuda_error() { return describe(cudaGetLastError()); }

bool fetch_from_gpu(void* target, const void* source, std::size_t bytes) {
  return cudaMemcpy(target, source, bytes, cudaMemcpyDeviceToHost) == cudaSuccess;
}

}  // namespace homework
