// Turns one plain kernel's source into a KernelCode. The Makefile compiles this three times for
// each kernel, setting KERNEL (its name), KERNEL_FILE and COPY (gpu, emulated or traced).

#ifndef __CUDACC__
#include "src/emulator/cuda_shim.h"
#endif

// nvcc gives every kernel this header unasked; on the host it is the stand-in in
// src/emulator/include.
#include <cuda_runtime.h>

#include "block_sizes.h"
#include "src/harness/kernel_code.h"

#define PASTE(left, right) left##_##right
#define JOIN(left, right) PASTE(left, right)

// Without a namespace each, the linker would merge the three copies of a template into one.
#define OWN_NAMESPACE JOIN(COPY, KERNEL)
namespace OWN_NAMESPACE {

#include KERNEL_FILE

template <int BLOCK>
KernelCode code_for_block(bool own_tiles) {
  constexpr Tiling tiling = JOIN(tiling, KERNEL)(BLOCK);
  static_assert(tiling.threads_x * tiling.threads_y <= MAX_BLOCK_THREADS,
                "a block holds at most 1024 threads, so a square one is at most 32 x 32");
  static_assert(tiling.threads_x > 0 && tiling.threads_y > 0 && tiling.rows > 0 &&
                    tiling.cols > 0 && tiling.depth > 0,
                "every number in a Tiling must be at least 1");
  KernelCode code;
  code.functions = {JOIN(multiply, KERNEL) < float,    BLOCK >,
                    JOIN(multiply, KERNEL) < double,   BLOCK >,
                    JOIN(multiply, KERNEL) < unsigned, BLOCK > };
  code.tiling = tiling;
  code.own_tiles = own_tiles;
  return code;
}

template <int... BLOCKS>
KernelCode code_among(int block) {
  constexpr Tiling small = JOIN(tiling, KERNEL)(8);
  constexpr Tiling large = JOIN(tiling, KERNEL)(32);
  if constexpr (small.threads_x == large.threads_x && small.threads_y == large.threads_y &&
                small.rows == large.rows && small.cols == large.cols &&
                small.depth == large.depth) {
    return code_for_block<16>(true);
  } else {
    KernelCode code;
    ((block == BLOCKS ? void(code = code_for_block<BLOCKS>(false)) : void()), ...);
    return code;
  }
}

}  // namespace OWN_NAMESPACE

KernelCode JOIN(KERNEL, COPY)(int block) { return OWN_NAMESPACE::code_among<BLOCK_SIZES>(block); }
