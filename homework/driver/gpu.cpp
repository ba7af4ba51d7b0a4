#include "homework/driver/gpu.h"

#include <cuda_runtime_api.h>

#ifdef __CPU_NVCC__
#include <cpu_nvcc.h>
#endif

namespace homework {
namespace {

std::string describe(cudaError_t error) {
  return error == cudaSuccess ? "" : cudaGetErrorString(error);
}

}  // namespace

Gpu open_gpu(std::size_t bytes_needed) {
#ifdef __CPU_NVCC__
  emulator::set_time_limit(2);  // for one element of C, after which a kernel is taken to hang
#endif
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

void* allocate_plainly(std::size_t bytes) {
  void* memory = nullptr;
  cudaMalloc(&memory, bytes);
  return memory;
}

void free_plainly(void* memory) { cudaFree(memory); }

#ifdef __CPU_NVCC__
void name_array(const char* name, const int* start, int n) {
  emulator::name_matrix(start, name, n, n, sizeof(int));
}
void note_return() { emulator::expect_finished(); }
#else
void name_array(const char* /*name*/, const int* /*start*/, int /*n*/) {}
void note_return() {}
#endif

}  // namespace homework
