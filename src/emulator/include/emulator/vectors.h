// CUDA's vector types, with its alignments.
#pragma once

#include "thread.h"

inline namespace emulated {

// Kernels read arrays of scalars through these types, hence may_alias.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EMULATOR_MAKE [[gnu::always_inline]] inline
#define EMULATOR_VECTORS(name, T)                                                          \
  struct __attribute__((may_alias)) name##1 {                                              \
    T x;                                                                                   \
  };                                                                                       \
  struct __attribute__((may_alias, aligned(2 * sizeof(T)))) name##2 {                      \
    T x, y;                                                                                \
  };                                                                                       \
  struct __attribute__((may_alias)) name##3 {                                              \
    T x, y, z;                                                                             \
  };                                                                                       \
  struct __attribute__((may_alias, aligned(sizeof(T) < 4 ? 4 * sizeof(T) : 16))) name##4 { \
    T x, y, z, w;                                                                          \
  };                                                                                       \
  EMULATOR_MAKE name##1 make_##name##1(T x) { return {x}; }                                \
  EMULATOR_MAKE name##2 make_##name##2(T x, T y) { return {x, y}; }                        \
  EMULATOR_MAKE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                \
  EMULATOR_MAKE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// NOLINTEND(bugprone-macro-parentheses)

EMULATOR_VECTORS(float, float)
EMULATOR_VECTORS(double, double)
EMULATOR_VECTORS(int, int)
EMULATOR_VECTORS(uint, unsigned)
EMULATOR_VECTORS(char, signed char)
EMULATOR_VECTORS(uchar, unsigned char)
EMULATOR_VECTORS(short, short)
EMULATOR_VECTORS(ushort, unsigned short)
EMULATOR_VECTORS(long, long)
EMULATOR_VECTORS(ulong, unsigned long)
EMULATOR_VECTORS(longlong, long long)
EMULATOR_VECTORS(ulonglong, unsigned long long)
#undef EMULATOR_VECTORS
#undef EMULATOR_MAKE

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 all) : x(all.x), y(all.y), z(all.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
  constexpr operator emulator::Extent() const { return {x, y, z}; }
};

}  // namespace emulated
