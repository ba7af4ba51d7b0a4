// Turns a plain kernel's source into a KernelCode. make/kernels.mk compiles this three times for
// each set of kernels, setting IS_TESTED and COPY (gpu, emulated or traced).

// nvcc gives every kernel this header unasked; on the host it is the stand-in in
// src/emulator/include.
#include <cuda_runtime.h>

// Kernels may use printf and uint32_t without including these.
#include <cstdint>
#include <cstdio>

#include "block_sizes.h"
#include "src/product/kernel_code.h"

#define PASTE(left, right) left##_##right
#define JOIN(left, right) PASTE(left, right)

// Written by src/product/compiler: the kernel's library headers, KERNEL (its name), KERNEL_FILE,
// LEFT_OUT, CAVEAT, SOURCE_TEXT and KERNELS_LEFT, and NO_KERNEL if it does not compile.
#include <kernel_prelude.h>

KernelCode JOIN(KERNEL, traced)(int block);

#ifdef NO_KERNEL

KernelCode JOIN(KERNEL, COPY)(int /*block*/) {
  KernelCode code;
  code.tiling = {1, 1, 1, 1};
  code.compiles = false;
  code.obstacle = [](Type) { return NO_KERNEL; };
  return code;
}

#else

// Without a namespace each, the linker would merge the three copies of a template into one.
#define OWN_NAMESPACE JOIN(COPY, KERNEL)
namespace OWN_NAMESPACE {

#include KERNEL_FILE
// Undoes its macros.
#include <kernel_postlude.h>

// A namespace again, so that the kernel's file may use any name.
namespace plain_copy {

struct LeftOut {
  ::Type type;
  int block;  // 0 for all
  const char* reason;
};

constexpr const char* reason_against(::Type type, int block) {
  constexpr LeftOut left_out[] = {LEFT_OUT{::Type::float32, -1, nullptr}};
  for (const LeftOut& entry : left_out) {
    if (entry.type == type && (entry.block == 0 || entry.block == block)) return entry.reason;
  }
  return nullptr;
}

template <typename Element, ::Type TYPE, int SIDE>
::KernelFunction<Element> function_for() {
  if constexpr (reason_against(TYPE, SIDE) == nullptr) {
#if defined(__NVCC__) && !defined(CPU_NVCC_REWRITES)
    // Only a launch makes nvcc insist on __global__.
    // clang-format off
    if (SIDE < 0) JOIN(multiply, KERNEL)<Element, SIDE><<<1, 1>>>({}, {}, {}, 0, 0, 0, 0, 0, 0);
      // clang-format on
#endif
    return JOIN(multiply, KERNEL)<Element, SIDE>;
  } else {
    return nullptr;
  }
}

template <int SIDE>
::KernelCode code_for_block(bool own_tiles) {
  constexpr ::Tiling tiling = JOIN(tiling, KERNEL)(SIDE);
  static_assert(tiling.threads_x * tiling.threads_y <= ::MAX_BLOCK_THREADS,
                "a block holds at most 1024 threads, so a square one is at most 32 x 32");
  static_assert(tiling.threads_x > 0 && tiling.threads_y > 0 && tiling.rows > 0 &&
                    tiling.cols > 0 && tiling.depth > 0 && tiling.shared_bytes >= 0,
                "every number in a Tiling must be at least 1");
  ::KernelCode code;
  code.functions = {function_for<float, ::Type::float32, SIDE>(),
                    function_for<double, ::Type::float64, SIDE>(),
                    function_for<unsigned, ::Type::int32, SIDE>()};
  code.tiling = tiling;
  code.own_tiles = own_tiles;
  code.obstacle = [](::Type type) {
    const char* const reason = reason_against(type, SIDE);
    return reason != nullptr ? reason : "";
  };
  code.traced = [] { return ::JOIN(KERNEL, traced)(SIDE); };
#ifdef CPU_NVCC_REWRITES
  code.is_emulated = true;
#endif
  code.is_tested = IS_TESTED;
  code.caveat = CAVEAT;
  code.source = SOURCE_TEXT;
  return code;
}

template <int... SIDES>
::KernelCode code_among(int block) {
  constexpr ::Tiling small = JOIN(tiling, KERNEL)(8);
  constexpr ::Tiling large = JOIN(tiling, KERNEL)(32);
  if constexpr (small.threads_x == large.threads_x && small.threads_y == large.threads_y &&
                small.rows == large.rows && small.cols == large.cols &&
                small.depth == large.depth && small.shared_bytes == large.shared_bytes) {
    return code_for_block<16>(true);
  } else {
    ::KernelCode code;
    ((block == SIDES ? void(code = code_for_block<SIDES>(false)) : void()), ...);
    return code;
  }
}

}  // namespace plain_copy
}  // namespace OWN_NAMESPACE

KernelCode JOIN(KERNEL, COPY)(int block) {
  return OWN_NAMESPACE::plain_copy::code_among<BLOCK_SIZES>(block);
}

#endif

// Again, for the next kernel of the set.
#if KERNELS_LEFT > 0
#include "src/product/plain_copy.cu"
#endif
