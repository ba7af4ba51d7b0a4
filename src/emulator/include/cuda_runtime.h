// Stands in for CUDA's header, which nvcc gives every .cu file unasked: the part of CUDA C++ that
// courses and textbooks use, in a form that g++ compiles. docs/emulator.md lists it.
#pragma once

#ifndef __cplusplus
#error cuda_runtime.h is emulated for C++ only. Rename this file to .cu
#endif

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.

#define __grid_constant__
#define __noinline__
#define __maxnreg__(registers)
#define __builtin_assume(condition) static_cast<void>(0)
#define __align__(bytes) __attribute__((aligned(bytes)))
// What glibc's assert calls. Its own would end the lab, and name no thread.
#define __assert_fail(claim, file, line, function) \
  ::emulator::fail_assertion(claim, function, {file, line})
// Inlined even without optimisation, so that each use is an access of its own, at its own line.
#define __forceinline__ __attribute__((always_inline)) inline

// The rewriter reads these words and takes them out (compiler/rewriting.h). Any other compiler,
// such as the linter, gets what will do for parsing.
#ifndef CPU_NVCC_REWRITES
#define __global__
#define __host__
#define __device__
#define __constant__
#define __managed__
#define __shared__ thread_local
#define __launch_bounds__(...)
#endif

#include "emulator/locals.h"
#include "emulator/shared_memory.h"
#include "emulator/thread.h"
#include "emulator/vectors.h"

namespace emulator {
#ifdef TRACED_COPY
constexpr bool IS_TRACED = true;
#else
constexpr bool IS_TRACED = false;
#endif
}  // namespace emulator

// The namespace keeps these apart from CUDA's own when both are in one program.
inline namespace emulated {

// Parts of emulator::place.
extern __thread const uint3 threadIdx asm("cpu_nvcc_thread_index");
extern __thread const uint3 blockIdx asm("cpu_nvcc_block_index");
extern __thread const dim3 blockDim asm("cpu_nvcc_block_dim");
extern __thread const dim3 gridDim asm("cpu_nvcc_grid_dim");
constexpr int warpSize = emulator::WARP_SIZE;

__forceinline__ void __syncthreads(emulator::SourceLine at = emulator::caller()) {
  emulator::wait_for_block(at);
}

__forceinline__ int __syncthreads_count(int vote, emulator::SourceLine at = emulator::caller()) {
  return emulator::count_in_block(at, vote != 0);
}

__forceinline__ int __syncthreads_or(int vote, emulator::SourceLine at = emulator::caller()) {
  return emulator::count_in_block(at, vote != 0) != 0;
}

__forceinline__ int __syncthreads_and(int vote, emulator::SourceLine at = emulator::caller()) {
  return emulator::count_in_block(at, vote == 0) == 0;
}

__forceinline__ void __trap(emulator::SourceLine at = emulator::caller()) { emulator::trap(at); }
__forceinline__ void __nanosleep(unsigned /*nanoseconds*/) {}
__forceinline__ long long clock64() { return emulator::device_clock(); }

}  // namespace emulated

#include "emulator/arithmetic.h"
#include "emulator/memory.h"
#include "emulator/warp.h"

// A whole program has the runtime too. The lab launches its kernels itself.
#ifdef __CPU_NVCC__
#include "emulator/contraction.h"
#include "emulator/launch.h"
#include "emulator/runtime_calls.h"
#endif

// NOLINTEND(readability-identifier-naming)
