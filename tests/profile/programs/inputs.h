// Seeded inputs for the study's programs. They exist for their accesses, and check no result.
#pragma once

#include <cuda_runtime.h>

#include <random>
#include <vector>

template <typename T>
T* on_gpu(const std::vector<T>& values) {
  T* array = nullptr;
  cudaMalloc(&array, values.size() * sizeof(T));
  cudaMemcpy(array, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return array;
}

// Whole numbers below `limit`.
template <typename T>
T* random_array(int count, int limit = 10) {
  static std::minstd_rand random;
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random() % limit);
  return on_gpu(values);
}

inline int finish() { return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1; }
