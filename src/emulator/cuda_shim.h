// The part of CUDA C++ that courses and tutorials use, so that g++ can compile a kernel's own
// source. docs/your-kernel.md lists it.
#pragma once

// Kernel files are included inside a namespace, where these could not be included afresh.
#include <math.h>

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "src/emulator/shared_memory.h"
#include "src/emulator/thread.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are CUDA's.

#define __global__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __noinline__
#define __maxnreg__(registers)
#define __builtin_assume(condition) static_cast<void>(0)
#define __align__(bytes) __attribute__((aligned(bytes)))
// What glibc's assert calls. Its own would print each time that the fault is met.
#define __assert_fail(claim, file, line, function) ::emulator::fail_assertion(claim, {file, line})
// Inlined even without optimisation, so that each use is an access of its own, at its own line.
#define __forceinline__ __attribute__((always_inline)) inline

// The kernel compiler rewrites these three (compiler/rewriting.h). This is for code that is only
// parsed, as by the linter.
#ifndef REWRITTEN
#define __device__
#define __shared__ thread_local
#define __launch_bounds__(...)
#endif

// A namespace keeps these apart from CUDA's own types when both are in one program.
namespace emulator::cuda {

#ifdef TRACED_COPY
constexpr bool IS_TRACED = true;
#else
constexpr bool IS_TRACED = false;
#endif

using uint3 = Index;

struct dim3 : Extent {
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : Extent{x, y, z} {}
  constexpr dim3(const Extent& extent) : Extent{extent} {}
  constexpr dim3(const Index& index) : Extent{index.x, index.y, index.z} {}
};

static constexpr const Index& threadIdx = place.thread;
static constexpr const Index& blockIdx = place.block;
static constexpr const Extent& blockDim = place.block_extent;
static constexpr const Extent& gridDim = place.grid_extent;
constexpr int warpSize = WARP_SIZE;

__forceinline__ void __syncthreads(SourceLine where = caller()) { wait_for_block(where); }

__forceinline__ int __syncthreads_count(int vote, SourceLine where = caller()) {
  return wait_for_block(where, vote != 0);
}

__forceinline__ int __syncthreads_or(int vote, SourceLine where = caller()) {
  return wait_for_block(where, vote != 0) != 0;
}

__forceinline__ int __syncthreads_and(int vote, SourceLine where = caller()) {
  return wait_for_block(where, vote == 0) == 0;
}

__forceinline__ void __trap(SourceLine where = caller()) { trap(where); }
__forceinline__ void __nanosleep(unsigned /*nanoseconds*/) {}

}  // namespace emulator::cuda

#include "src/emulator/shim/arithmetic.h"
#include "src/emulator/shim/memory.h"
#include "src/emulator/shim/vectors.h"
#include "src/emulator/shim/warp.h"

using namespace emulator::cuda;  // NOLINT(google-build-using-namespace): kernels use the bare names

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
