// What the stand-alone experiments share.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "This experiment needs a working GPU. CUDA says: %s.\n",
               cudaGetErrorString(status));
  std::exit(1);
}

inline void print_card() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  std::printf("%s\n", properties.name);
}

template <typename T>
T* new_zeros(std::size_t count) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)));
  check(cudaMemset(memory, 0, count * sizeof(T)));
  return static_cast<T*>(memory);
}

template <typename T>
T value_at(const T* on_gpu) {
  check(cudaGetLastError());
  T value{};
  check(cudaMemcpy(&value, on_gpu, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

inline int multiprocessors() {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

template <int CYCLES>
__global__ void keep_busy() {
  for (const long long start = clock64(); clock64() - start < CYCLES;) {
  }
}

// Each launch is timed by itself, between two events, as the lab times its kernels. The GPU is busy
// while they are queued, so the time holds no wait for the host.
template <typename Launch>
double median_seconds(const Launch& launch, int repeats) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  std::vector<float> milliseconds(repeats);
  for (float& elapsed : milliseconds) {
    keep_busy<200000><<<1, 1>>>();
    check(cudaEventRecord(start));
    launch();
    check(cudaGetLastError());
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&elapsed, start, stop));
  }
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  std::sort(milliseconds.begin(), milliseconds.end());
  return milliseconds[repeats / 2] / 1e3;
}
