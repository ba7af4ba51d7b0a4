// CUDA's loads with cache hints, atomics and fences. A part of cuda_shim.h.
#pragma once

namespace emulator::cuda {

// NOLINTBEGIN(bugprone-macro-parentheses)

// Cache hints mean nothing here.
#define DEFINE_LOAD(name)                    \
  template <typename T>                      \
  __forceinline__ T name(const T* address) { \
    return *address;                         \
  }
#define DEFINE_STORE(name)                                             \
  template <typename T>                                                \
  __forceinline__ void name(T* address, std::common_type_t<T> value) { \
    *address = value;                                                  \
  }
DEFINE_LOAD(__ldg)
DEFINE_LOAD(__ldca)
DEFINE_LOAD(__ldcg)
DEFINE_LOAD(__ldcs)
DEFINE_LOAD(__ldlu)
DEFINE_LOAD(__ldcv)
DEFINE_STORE(__stwb)
DEFINE_STORE(__stcg)
DEFINE_STORE(__stcs)
DEFINE_STORE(__stwt)
#undef DEFINE_LOAD
#undef DEFINE_STORE

// No other thread runs between the two halves.
#define DEFINE_ATOMIC_AS(name, result)                                         \
  template <typename T>                                                        \
  __forceinline__ T name(T* address, std::common_type_t<T> value) {            \
    T old;                                                                     \
    begin_atomic(IS_TRACED, address, &old, sizeof old, std::is_integral_v<T>); \
    const T updated = result;                                                  \
    end_atomic(address, &updated, sizeof old);                                 \
    return old;                                                                \
  }
#define DEFINE_ATOMIC(name, result)      \
  DEFINE_ATOMIC_AS(name, result)         \
  DEFINE_ATOMIC_AS(name##_block, result) \
  DEFINE_ATOMIC_AS(name##_system, result)
DEFINE_ATOMIC(atomicAdd, old + value)
DEFINE_ATOMIC(atomicSub, old - value)
DEFINE_ATOMIC(atomicExch, value)
DEFINE_ATOMIC(atomicMin, min(old, value))
DEFINE_ATOMIC(atomicMax, max(old, value))
DEFINE_ATOMIC(atomicAnd, (old & value))
DEFINE_ATOMIC(atomicOr, old | value)
DEFINE_ATOMIC(atomicXor, old ^ value)
DEFINE_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
DEFINE_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
#undef DEFINE_ATOMIC
#undef DEFINE_ATOMIC_AS

// NOLINTEND(bugprone-macro-parentheses)

template <typename T>
__forceinline__ T atomicCAS(T* address, std::common_type_t<T> expected,
                            std::common_type_t<T> value) {
  T old;
  begin_atomic(IS_TRACED, address, &old, sizeof old, true);
  if (old == expected) end_atomic(address, &value, sizeof old);
  return old;
}
#define atomicCAS_block atomicCAS
#define atomicCAS_system atomicCAS

__forceinline__ void __threadfence_block() { fence(false); }
__forceinline__ void __threadfence() { fence(true); }
__forceinline__ void __threadfence_system() { fence(true); }

// Only inline PTX has a use for it.
inline std::size_t __cvta_generic_to_shared(const void* address) {
  return reinterpret_cast<std::size_t>(address);
}

}  // namespace emulator::cuda
