// CUDA's intrinsics for numbers and bits. A part of cuda_runtime.h.
#pragma once

// The C library has these names already, for its own use.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf

namespace emulator {

template <typename To, typename From>
__forceinline__ To same_bits(From from) {
  To to{};
  __builtin_memcpy(static_cast<void*>(&to), &from,
                   sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

template <typename T>
__forceinline__ constexpr bool is_nan([[maybe_unused]] T value) {
  if constexpr (std::is_floating_point_v<T>) return __builtin_isnan(value);
  return false;
}

// A card's conversions saturate, and make a NaN 0.
template <typename Integer>
inline Integer saturated(double whole, Integer least, Integer most) {
  return whole != whole                       ? 0
         : whole <= least                     ? least
         : whole >= static_cast<double>(most) ? most
                                              : static_cast<Integer>(whole);
}

}  // namespace emulator

inline namespace emulated {

template <typename A, typename B, typename Common = std::common_type_t<A, B>>
__forceinline__ constexpr Common min(A a, B b) {
  return static_cast<Common>(b) < static_cast<Common>(a) ? b : a;
}

template <typename A, typename B, typename Common = std::common_type_t<A, B>>
__forceinline__ constexpr Common max(A a, B b) {
  return static_cast<Common>(a) < static_cast<Common>(b) ? b : a;
}

// These win over std::min, as CUDA's do, and as templates they give way to a program's own.
#define EMULATOR_EXTREMES(T)                     \
  template <int = 0>                             \
  __forceinline__ constexpr T min(T a, T b) {    \
    return b < a || emulator::is_nan(a) ? b : a; \
  }                                              \
  template <int = 0>                             \
  __forceinline__ constexpr T max(T a, T b) {    \
    return a < b || emulator::is_nan(a) ? b : a; \
  }
EMULATOR_EXTREMES(int)
EMULATOR_EXTREMES(unsigned)
EMULATOR_EXTREMES(long)
EMULATOR_EXTREMES(unsigned long)
EMULATOR_EXTREMES(long long)
EMULATOR_EXTREMES(unsigned long long)
EMULATOR_EXTREMES(float)
EMULATOR_EXTREMES(double)
#undef EMULATOR_EXTREMES

inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }

inline float __fmaf_rn(float a, float b, float c) { return std::fma(a, b, c); }
inline float __fmaf_ieee_rn(float a, float b, float c) { return std::fma(a, b, c); }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fdividef(float a, float b) { return a / b; }
inline float __frcp_rn(float a) { return 1 / a; }
inline float __fsqrt_rn(float a) { return std::sqrt(a); }
inline float __saturatef(float a) { return std::fmin(std::fmax(a, 0.0F), 1.0F); }
inline double __fma_rn(double a, double b, double c) { return std::fma(a, b, c); }
inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dsub_rn(double a, double b) { return a - b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __ddiv_rn(double a, double b) { return a / b; }

// Templates, which give way to the C library's own where that has them.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EMULATOR_MATH(name, value)                                                      \
  template <typename T>                                                                 \
  inline std::conditional_t<std::is_same_v<T, float>, float, double> name(T argument) { \
    const double x = argument;                                                          \
    return (value);                                                                     \
  }                                                                                     \
  template <typename T>                                                                 \
  inline float name##f(T argument) {                                                    \
    return name(static_cast<float>(argument));                                          \
  }
EMULATOR_MATH(rsqrt, 1 / ::sqrt(x))
EMULATOR_MATH(rcbrt, 1 / ::cbrt(x))
EMULATOR_MATH(sinpi, ::sin(M_PI* x))
EMULATOR_MATH(cospi, ::cos(M_PI* x))
EMULATOR_MATH(normcdf, ::erfc(-x* M_SQRT1_2) / 2)
#undef EMULATOR_MATH

#define EMULATOR_ROUNDING(name, From, To, least, most)                                         \
  inline To name##_rn(From a) { return emulator::saturated<To>(::nearbyint(a), least, most); } \
  inline To name##_rz(From a) { return emulator::saturated<To>(::trunc(a), least, most); }     \
  inline To name##_ru(From a) { return emulator::saturated<To>(::ceil(a), least, most); }      \
  inline To name##_rd(From a) { return emulator::saturated<To>(::floor(a), least, most); }
// NOLINTEND(bugprone-macro-parentheses)
EMULATOR_ROUNDING(__float2int, float, int, INT_MIN, INT_MAX)
EMULATOR_ROUNDING(__float2uint, float, unsigned, 0, UINT_MAX)
EMULATOR_ROUNDING(__float2ll, float, long long, LLONG_MIN, LLONG_MAX)
EMULATOR_ROUNDING(__double2int, double, int, INT_MIN, INT_MAX)
EMULATOR_ROUNDING(__double2ll, double, long long, LLONG_MIN, LLONG_MAX)
#undef EMULATOR_ROUNDING

inline float fdividef(float a, float b) { return a / b; }
inline float __frsqrt_rn(float a) { return rsqrtf(a); }
inline float norm3df(float a, float b, float c) { return ::sqrtf(a * a + b * b + c * c); }
inline void sincospif(float a, float* sine, float* cosine) {
  *sine = sinpif(a), *cosine = cospif(a);
}
inline double __dsqrt_rn(double a) { return ::sqrt(a); }
inline double __drcp_rn(double a) { return 1 / a; }

inline float __int2float_rn(int a) { return static_cast<float>(a); }
inline float __uint2float_rn(unsigned a) { return static_cast<float>(a); }
inline float __ll2float_rn(long long a) { return static_cast<float>(a); }
inline float __double2float_rn(double a) { return static_cast<float>(a); }
inline double __int2double_rn(int a) { return a; }

inline int __float_as_int(float a) { return emulator::same_bits<int>(a); }
inline unsigned __float_as_uint(float a) { return emulator::same_bits<unsigned>(a); }
inline float __int_as_float(int a) { return emulator::same_bits<float>(a); }
inline float __uint_as_float(unsigned a) { return emulator::same_bits<float>(a); }
inline long long __double_as_longlong(double a) { return emulator::same_bits<long long>(a); }
inline double __longlong_as_double(long long a) { return emulator::same_bits<double>(a); }

inline int __double2loint(double a) { return static_cast<int>(__double_as_longlong(a)); }
inline int __double2hiint(double a) { return static_cast<int>(__double_as_longlong(a) >> 32); }
inline double __hiloint2double(unsigned high, unsigned low) {
  return emulator::same_bits<double>(std::uint64_t{high} << 32 | low);
}

inline int __popc(unsigned a) { return __builtin_popcount(a); }
inline int __popcll(unsigned long long a) { return __builtin_popcountll(a); }
inline int __ffs(int a) { return __builtin_ffs(a); }
inline int __ffsll(long long a) { return __builtin_ffsll(a); }
inline int __clz(int a) { return a == 0 ? 32 : __builtin_clz(a); }
inline int __clzll(long long a) { return a == 0 ? 64 : __builtin_clzll(a); }

inline unsigned __brev(unsigned a) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed = reversed << 1 | (a >> bit & 1);
  return reversed;
}

inline unsigned long long __brevll(unsigned long long a) {
  return std::uint64_t{__brev(a)} << 32 | __brev(a >> 32);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
  return (std::uint64_t{high} << 32 | low) << (by & 31) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
  return (std::uint64_t{high} << 32 | low) >> (by & 31);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  unsigned chosen = 0;
  for (int byte = 0; byte < 4; ++byte) {
    chosen |= ((std::uint64_t{high} << 32 | low) >> 8 * (selectors >> 4 * byte & 7) & 0xff)
              << 8 * byte;
  }
  return chosen;
}

// Four products of bytes, which are signed if the sum is.
template <typename T, typename Sum>
inline Sum __dp4a(T a, T b, Sum sum) {
  using Byte = std::conditional_t<std::is_signed_v<Sum> && !std::is_same_v<T, unsigned>,
                                  signed char, unsigned char>;
  for (int shift = 0; shift < 32; shift += 8) {
    sum += static_cast<Byte>(emulator::same_bits<unsigned>(a) >> shift) *
           static_cast<Byte>(emulator::same_bits<unsigned>(b) >> shift);
  }
  return sum;
}

inline unsigned __sad(int a, int b, unsigned c) {
  return c + (static_cast<unsigned>(max(a, b)) - min(a, b));
}
inline unsigned __usad(unsigned a, unsigned b, unsigned c) { return c + (max(a, b) - min(a, b)); }
inline long long __mul64hi(long long a, long long b) {
  return static_cast<long long>(__int128_t{a} * b >> 64);
}
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __uint128_t{a} * b >> 64;
}

inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mul24(int a, int b) {
  const auto low_bits = [](unsigned x) { return ((x & 0xffffff) ^ 0x800000) - 0x800000; };
  return static_cast<int>(low_bits(a) * low_bits(b));
}
inline int __mulhi(int a, int b) { return static_cast<int>(std::int64_t{a} * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) { return std::uint64_t{a} * b >> 32; }

}  // namespace emulated
