// CUDA's vector types, with its alignments. A part of cuda_shim.h.
#pragma once

namespace emulator::cuda {

// Kernels read arrays of scalars through these types, hence may_alias.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_EVEN_VECTORS(name, T)                                                       \
  struct __attribute__((may_alias, aligned(2 * sizeof(T)))) name##2 {                      \
    T x, y;                                                                                \
  };                                                                                       \
  struct __attribute__((may_alias, aligned(sizeof(T) < 4 ? 4 * sizeof(T) : 16))) name##4 { \
    T x, y, z, w;                                                                          \
  };                                                                                       \
  __forceinline__ name##2 make_##name##2(T x, T y) { return {x, y}; }                      \
  __forceinline__ name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
#define DEFINE_VECTORS(name, T)               \
  DEFINE_EVEN_VECTORS(name, T)                \
  struct __attribute__((may_alias)) name##1 { \
    T x;                                      \
  };                                          \
  struct __attribute__((may_alias)) name##3 { \
    T x, y, z;                                \
  };                                          \
  __forceinline__ name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_VECTORS(float, float)
DEFINE_VECTORS(double, double)
DEFINE_VECTORS(int, int)
DEFINE_EVEN_VECTORS(uint, unsigned)
DEFINE_EVEN_VECTORS(char, signed char)
DEFINE_EVEN_VECTORS(uchar, unsigned char)
DEFINE_EVEN_VECTORS(short, short)
DEFINE_EVEN_VECTORS(ushort, unsigned short)
DEFINE_EVEN_VECTORS(long, long)
DEFINE_EVEN_VECTORS(ulong, unsigned long)
DEFINE_EVEN_VECTORS(longlong, long long)
DEFINE_EVEN_VECTORS(ulonglong, unsigned long long)
#undef DEFINE_VECTORS
#undef DEFINE_EVEN_VECTORS

__forceinline__ uint3 make_uint3(unsigned x, unsigned y, unsigned z) { return {x, y, z}; }

}  // namespace emulator::cuda
