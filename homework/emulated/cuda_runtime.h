// The CUDA runtime as a solution sees it on the emulator. Each call knows the line that made it.
#pragma once

// nvcc gives every file these unasked.
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "homework/emulated/driver_types.h"
#include "src/emulator/cuda_shim.h"

namespace cuda_emulation {

struct Site {
  const char* file;
  int line;
};

constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return {file, line};
}

enum class Memory { device, managed, pinned, pageable, symbol };

// A copy or a fill of `height` rows.
struct Rows {
  size_t width, height = 1, target_pitch = width, source_pitch = width;
};

cudaError_t allocate(Memory, void** pointer, size_t bytes, Site);
cudaError_t release(Memory, const void* pointer, Site);
cudaError_t copy(void* to, const void* from, Rows, cudaMemcpyKind, cudaStream_t, bool wait, Site);
cudaError_t fill(void* to, int value, Rows, cudaStream_t, Site);
char* symbol_address(const volatile void* symbol, size_t bytes);
void allow_shared_bytes(int bytes);

struct Configuration {
  Site at;
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
};

// A kernel with its arguments, which has to outlive the statement that launches it.
struct Closure {
  const void* start;
  size_t bytes;
  void (*call)(const void*);
  void (*destroy)(const void*);
};

void launch(const Configuration&, const Closure&);

// An object that owns a device array and converts to its pointer must not be copied, since the copy
// would free the array.
template <typename T, typename = void>
inline constexpr bool IS_OWNER = false;
template <typename T>
inline constexpr bool
    IS_OWNER<T, std::enable_if_t<std::is_pointer_v<decltype(+std::declval<T&>())>>> =
        !std::is_trivially_copyable_v<T>;

template <typename T>
auto as_passed(T& argument) {
  if constexpr (IS_OWNER<std::decay_t<T>>) {
    return +argument;
  } else {
    return argument;
  }
}

template <typename Kernel>
struct Launcher {
  Kernel kernel;
  Configuration configuration;

  template <typename... Arguments>
  std::enable_if_t<(IS_OWNER<std::decay_t<Arguments>> || ...)> operator()(
      Arguments&&... arguments) const {
    (*this)(as_passed(arguments)...);
  }

  // By value, since a static const member may have no address.
  template <typename... Arguments>
  std::enable_if_t<!(IS_OWNER<Arguments> || ...)> operator()(Arguments... arguments) const {
    const auto body = [kernel = kernel, arguments...] { kernel(arguments...); };
    using Body = decltype(body);
    launch(configuration,
           {new Body(body), sizeof body, [](const void* self) { (*static_cast<Body*>(self))(); },
            [](const void* self) { delete static_cast<Body*>(self); }});
  }
};

// What kernel<<<...>>> is rewritten to: see homework/grader/launches.h.
template <typename Kernel>
Launcher<Kernel> launcher(Site at, Kernel kernel, dim3 grid, dim3 block, size_t shared_bytes = 0,
                          cudaStream_t stream = nullptr) {
  return {kernel, {at, grid, block, shared_bytes, stream}};
}

}  // namespace cuda_emulation

#define CALLER cuda_emulation::Site at = cuda_emulation::here()
#define MEMORY cuda_emulation::Memory

// --- Allocation

template <typename T>
cudaError_t cudaMalloc(T** pointer, size_t bytes, CALLER) {
  return allocate(MEMORY::device, (void**)pointer, bytes, at);
}
template <typename T>
cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaStream_t, CALLER) {
  return cudaMalloc(pointer, bytes, at);
}
template <typename T>
cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height, CALLER) {
  *pitch = (width + 511) / 512 * 512;
  return cudaMalloc(pointer, *pitch * height, at);
}
template <typename T>
cudaError_t cudaMallocManaged(T** pointer, size_t bytes, unsigned = 1, CALLER) {
  return allocate(MEMORY::managed, (void**)pointer, bytes, at);
}
template <typename T>
cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned = 0, CALLER) {
  return allocate(MEMORY::pinned, (void**)pointer, bytes, at);
}
template <typename T>
cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned, CALLER) {
  return cudaMallocHost(pointer, bytes, 0, at);
}
inline cudaError_t cudaFree(void* pointer, CALLER) { return release(MEMORY::device, pointer, at); }
inline cudaError_t cudaFreeAsync(void* pointer, cudaStream_t, CALLER) {
  return cudaFree(pointer, at);
}
inline cudaError_t cudaFreeHost(void* pointer, CALLER) {
  return release(MEMORY::pinned, pointer, at);
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags, CALLER);
cudaError_t cudaHostUnregister(void* pointer, CALLER);
cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags, CALLER);
template <typename T>
cudaError_t cudaHostGetDevicePointer(T** device, void* host, unsigned flags, CALLER) {
  return cudaHostGetDevicePointer((void**)device, host, flags, at);
}
cudaError_t cudaMemGetInfo(size_t* free, size_t* total);

// --- Copies

inline cudaError_t cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                              CALLER) {
  return cuda_emulation::copy(target, source, {bytes}, kind, nullptr, true, at);
}
inline cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream = nullptr, CALLER) {
  return cuda_emulation::copy(target, source, {bytes}, kind, stream, false, at);
}
inline cudaError_t cudaMemcpy2D(void* target, size_t target_pitch, const void* source,
                                size_t source_pitch, size_t width, size_t height,
                                cudaMemcpyKind kind, CALLER) {
  return cuda_emulation::copy(target, source, {width, height, target_pitch, source_pitch}, kind,
                              nullptr, true, at);
}
inline cudaError_t cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source,
                                     size_t source_pitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream = nullptr, CALLER) {
  return cuda_emulation::copy(target, source, {width, height, target_pitch, source_pitch}, kind,
                              stream, false, at);
}
inline cudaError_t cudaMemsetAsync(void* target, int value, size_t bytes,
                                   cudaStream_t stream = nullptr, CALLER) {
  return cuda_emulation::fill(target, value, {bytes}, stream, at);
}
inline cudaError_t cudaMemset(void* target, int value, size_t bytes, CALLER) {
  return cudaMemsetAsync(target, value, bytes, nullptr, at);
}
inline cudaError_t cudaMemset2DAsync(void* target, size_t pitch, int value, size_t width,
                                     size_t height, cudaStream_t stream = nullptr, CALLER) {
  return cuda_emulation::fill(target, value, {width, height, pitch}, stream, at);
}
inline cudaError_t cudaMemset2D(void* target, size_t pitch, int value, size_t width, size_t height,
                                CALLER) {
  return cudaMemset2DAsync(target, pitch, value, width, height, nullptr, at);
}

template <typename T>
cudaError_t cudaGetSymbolAddress(void** pointer, const T& symbol) {
  *pointer = cuda_emulation::symbol_address(&symbol, sizeof symbol);
  return cudaSuccess;
}
template <typename T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* source, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice, CALLER) {
  return cudaMemcpy(cuda_emulation::symbol_address(&symbol, sizeof symbol) + offset, source, bytes,
                    kind, at);
}
template <typename T>
cudaError_t cudaMemcpyFromSymbol(void* target, const T& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost, CALLER) {
  return cudaMemcpy(target, cuda_emulation::symbol_address(&symbol, sizeof symbol) + offset, bytes,
                    kind, at);
}

// --- Streams and events

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
inline cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, 0);
}
inline cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) {
  return cudaStreamCreateWithFlags(stream, flags);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream, CALLER);
cudaError_t cudaStreamSynchronize(cudaStream_t stream, CALLER);
inline cudaError_t cudaStreamQuery(cudaStream_t stream, CALLER) {
  return cudaStreamSynchronize(stream, at);
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0, CALLER);
cudaError_t cudaDeviceSynchronize(CALLER);
inline cudaError_t cudaThreadSynchronize(CALLER) { return cudaDeviceSynchronize(at); }

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = 0);
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreate(event, flags);
}
cudaError_t cudaEventDestroy(cudaEvent_t event, CALLER);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr, CALLER);
cudaError_t cudaEventSynchronize(cudaEvent_t event, CALLER);
inline cudaError_t cudaEventQuery(cudaEvent_t event, CALLER) {
  return cudaEventSynchronize(event, at);
}
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop, CALLER);

// --- Errors and the device

cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device, CALLER);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device, CALLER);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device, CALLER);
cudaError_t cudaDeviceReset(CALLER);

template <typename Kernel>
cudaError_t cudaFuncSetAttribute(Kernel, cudaFuncAttribute attribute, int value) {
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
    cuda_emulation::allow_shared_bytes(value);
  return cudaSuccess;
}
template <typename Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Kernel, size_t = 0,
                                               int limit = 0) {
  *blocks = cudaDeviceProp().multiProcessorCount;
  *threads = limit > 0 && limit < 1024 ? limit : 1024;
  return cudaSuccess;
}
template <typename Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int threads,
                                                          size_t) {
  *blocks = cudaDeviceProp().maxThreadsPerMultiProcessor / threads;
  return cudaSuccess;
}

// Advice about speed, which changes no product.
template <typename Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel, cudaFuncCache) {
  return cudaSuccess;
}
inline cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
inline cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
inline cudaError_t cudaSetDeviceFlags(unsigned) { return cudaSuccess; }
inline cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t = nullptr) {
  return cudaSuccess;
}
inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }

// These stay in the text for the grader: see src/emulator/compiler/sides.h.
#undef __global__
#undef __host__
#define __global__ __global__
#define __host__ __host__

#undef CALLER
#undef MEMORY
