// A 16-bit floating-point number, and a pair of them: half and bfloat16. Arithmetic is done in a
// wider type and rounded once, which gives the card's results.
#pragma once

#include "../cuda_runtime.h"

inline namespace emulated {

template <int FRACTION_BITS>
struct NarrowFloat {
  NarrowFloat() = default;
  template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
  __forceinline__ NarrowFloat(T value) : bits(rounded(static_cast<double>(value))) {}
  __forceinline__ operator float() const { return widened(bits); }

  // NOLINTBEGIN(bugprone-macro-parentheses)
#define EMULATOR_OPERATOR(sign)                                                         \
  friend __forceinline__ NarrowFloat operator sign(NarrowFloat a, NarrowFloat b) {      \
    return static_cast<double>(widened(a.bits)) sign widened(b.bits);                   \
  }                                                                                     \
  friend __forceinline__ NarrowFloat& operator sign##=(NarrowFloat& a, NarrowFloat b) { \
    return a = a sign b;                                                                \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  EMULATOR_OPERATOR(+)
  EMULATOR_OPERATOR(-)
  EMULATOR_OPERATOR(*)
  EMULATOR_OPERATOR(/)
#undef EMULATOR_OPERATOR
  __forceinline__ NarrowFloat operator-() const { return -widened(bits); }

  std::uint16_t bits;

 private:
  static constexpr int SIGN = 0x8000, ONE = 1 << FRACTION_BITS;
  static constexpr int INFINITE = 0x7fff & -ONE, BIAS = INFINITE / ONE / 2;

  // To the nearest, and a tie to the even one.
  static std::uint16_t rounded(double value) {
    if (value != value) return 0x7fff;
    const int sign = __builtin_signbit(value) != 0 ? SIGN : 0;
    const double size = __builtin_fabs(value);
    if (size >= __builtin_ldexp(1, BIAS + 1)) return sign | INFINITE;
    const int exponent = size < __builtin_ldexp(1, 1 - BIAS) ? 1 - BIAS : __builtin_ilogb(size);
    // The leading one carries into the exponent's bits, and so does rounding up to a power of two.
    const auto units =
        static_cast<int>(__builtin_rint(__builtin_ldexp(size, FRACTION_BITS - exponent)));
    return sign | ((exponent + BIAS - 1) * ONE + units);
  }

  static float widened(std::uint16_t bits) {
    const int field = (bits & INFINITE) / ONE, fraction = bits % ONE;
    const float size =
        (bits & INFINITE) == INFINITE
            ? (fraction == 0 ? __builtin_inff() : __builtin_nanf(""))
            : __builtin_ldexpf(static_cast<float>(field == 0 ? fraction : ONE + fraction),
                               (field == 0 ? 1 : field) - BIAS - FRACTION_BITS);
    return (bits & SIGN) != 0 ? -size : size;
  }
};

template <int BITS>
struct __attribute__((may_alias, aligned(4))) NarrowPair {
  NarrowFloat<BITS> x, y;

  NarrowPair() = default;
  __forceinline__ NarrowPair(NarrowFloat<BITS> x, NarrowFloat<BITS> y) : x(x), y(y) {}
};

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define EMULATOR_OPERATION(name, sign)                                                          \
  template <int BITS>                                                                           \
  __forceinline__ NarrowPair<BITS> operator sign(NarrowPair<BITS> a, NarrowPair<BITS> b) {      \
    return {a.x sign b.x, a.y sign b.y};                                                        \
  }                                                                                             \
  template <int BITS>                                                                           \
  __forceinline__ NarrowPair<BITS>& operator sign##=(NarrowPair<BITS>& a, NarrowPair<BITS> b) { \
    return a = a sign b;                                                                        \
  }                                                                                             \
  template <int BITS>                                                                           \
  __forceinline__ NarrowFloat<BITS> name(NarrowFloat<BITS> a,                                   \
                                         std::common_type_t<NarrowFloat<BITS>> b) {             \
    return a sign b;                                                                            \
  }                                                                                             \
  template <int BITS>                                                                           \
  __forceinline__ NarrowPair<BITS> name##2(NarrowPair<BITS> a, NarrowPair<BITS> b) {            \
    return a sign b;                                                                            \
  }
EMULATOR_OPERATION(__hadd, +)
EMULATOR_OPERATION(__hsub, -)
EMULATOR_OPERATION(__hmul, *)
EMULATOR_OPERATION(__hdiv, /)
#undef EMULATOR_OPERATION
#define __h2div __hdiv2

#define EMULATOR_FUNCTION(type, name, value)                                                     \
  template <int BITS>                                                                            \
  __forceinline__ type name(NarrowFloat<BITS> first,                                             \
                            [[maybe_unused]] std::common_type_t<NarrowFloat<BITS>> second = 0) { \
    [[maybe_unused]] const float a = first, b = second;                                          \
    return (value);                                                                              \
  }
EMULATOR_FUNCTION(bool, __heq, a == b)
EMULATOR_FUNCTION(bool, __hne, a<b || a> b)
EMULATOR_FUNCTION(bool, __hlt, a < b)
EMULATOR_FUNCTION(bool, __hle, a <= b)
EMULATOR_FUNCTION(bool, __hgt, a > b)
EMULATOR_FUNCTION(bool, __hge, a >= b)
EMULATOR_FUNCTION(bool, __hisnan, __builtin_isnan(a))
EMULATOR_FUNCTION(int, __hisinf, __builtin_isinf_sign(a))
EMULATOR_FUNCTION(NarrowFloat<BITS>, __hmax, fmaxf(a, b))
EMULATOR_FUNCTION(NarrowFloat<BITS>, __hmin, fminf(a, b))
EMULATOR_FUNCTION(NarrowFloat<BITS>, __hneg, -a)
EMULATOR_FUNCTION(NarrowFloat<BITS>, __habs, fabsf(a))
EMULATOR_FUNCTION(NarrowFloat<BITS>, hsqrt, sqrtf(a))
EMULATOR_FUNCTION(NarrowFloat<BITS>, hrsqrt, 1 / sqrtf(a))
EMULATOR_FUNCTION(NarrowFloat<BITS>, hrcp, 1 / a)
EMULATOR_FUNCTION(NarrowFloat<BITS>, hexp, expf(a))
EMULATOR_FUNCTION(NarrowFloat<BITS>, hlog, logf(a))
EMULATOR_FUNCTION(NarrowFloat<BITS>, hsin, sinf(a))
EMULATOR_FUNCTION(NarrowFloat<BITS>, hcos, cosf(a))
#undef EMULATOR_FUNCTION

template <int BITS>
__forceinline__ NarrowFloat<BITS> __hfma(NarrowFloat<BITS> a, NarrowFloat<BITS> b,
                                         std::common_type_t<NarrowFloat<BITS>> c) {
  return static_cast<double>(static_cast<float>(a)) * static_cast<float>(b) + static_cast<float>(c);
}

template <int BITS>
__forceinline__ NarrowPair<BITS> __hfma2(NarrowPair<BITS> a, NarrowPair<BITS> b,
                                         NarrowPair<BITS> c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}

template <int BITS>
__forceinline__ float __low2float(NarrowPair<BITS> pair) {
  return pair.x;
}
template <int BITS>
__forceinline__ float __high2float(NarrowPair<BITS> pair) {
  return pair.y;
}

// The conversions that have the type in their names.
#define EMULATOR_CONVERSIONS(name, T, Pair)                                            \
  __forceinline__ T __float2##name(float value) { return value; }                      \
  __forceinline__ T __float2##name##_rn(float value) { return value; }                 \
  __forceinline__ T __double2##name(double value) { return value; }                    \
  __forceinline__ T __int2##name##_rn(int value) { return value; }                     \
  __forceinline__ float __##name##2float(T value) { return value; }                    \
  __forceinline__ int __##name##2int_rn(T value) { return __float2int_rn(value); }     \
  __forceinline__ int __##name##2int_rz(T value) { return __float2int_rz(value); }     \
  __forceinline__ unsigned short __##name##_as_ushort(T value) { return value.bits; }  \
  __forceinline__ T __ushort_as_##name(unsigned short bits) {                          \
    return emulator::same_bits<T>(bits);                                               \
  }                                                                                    \
  __forceinline__ T __low2##name(Pair pair) { return pair.x; }                         \
  __forceinline__ T __high2##name(Pair pair) { return pair.y; }                        \
  __forceinline__ Pair make_##name##2(T x, T y) { return {x, y}; }                     \
  __forceinline__ Pair __halves2##name##2(T x, T y) { return {x, y}; }                 \
  __forceinline__ Pair __##name##2##name##2(T both) { return {both, both}; }           \
  __forceinline__ Pair __float2##name##2_rn(float both) { return {both, both}; }       \
  __forceinline__ Pair __floats2##name##2_rn(float x, float y) { return {x, y}; }      \
  __forceinline__ Pair __float22##name##2_rn(float2 pair) { return {pair.x, pair.y}; } \
  __forceinline__ float2 __##name##22float2(Pair pair) { return {pair.x, pair.y}; }
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)

}  // namespace emulated
