// CUDA's loads with cache hints, atomics and fences. A part of cuda_runtime.h.
#pragma once

inline namespace emulated {

// NOLINTBEGIN(bugprone-macro-parentheses)

// Cache hints mean nothing here.
#define EMULATOR_LOAD(name)                  \
  template <typename T>                      \
  __forceinline__ T name(const T* address) { \
    return *address;                         \
  }
#define EMULATOR_STORE(name)                                           \
  template <typename T>                                                \
  __forceinline__ void name(T* address, std::common_type_t<T> value) { \
    *address = value;                                                  \
  }
EMULATOR_LOAD(__ldg)
EMULATOR_LOAD(__ldca)
EMULATOR_LOAD(__ldcg)
EMULATOR_LOAD(__ldcs)
EMULATOR_LOAD(__ldlu)
EMULATOR_LOAD(__ldcv)
EMULATOR_STORE(__stwb)
EMULATOR_STORE(__stcg)
EMULATOR_STORE(__stcs)
EMULATOR_STORE(__stwt)
#undef EMULATOR_LOAD
#undef EMULATOR_STORE

// No thread of this block runs between the two halves.
#define EMULATOR_ATOMIC_AS(name, result)                                                           \
  template <typename T>                                                                            \
  __forceinline__ T name(T* address, std::common_type_t<T> value) {                                \
    T old, updated;                                                                                \
    emulator::begin_atomic(emulator::IS_TRACED, address, &old, sizeof old, std::is_integral_v<T>); \
    do {                                                                                           \
      updated = result;                                                                            \
    } while (!emulator::end_atomic(address, &old, &updated, sizeof old));                          \
    return old;                                                                                    \
  }
#define EMULATOR_ATOMIC(name, result)      \
  EMULATOR_ATOMIC_AS(name, result)         \
  EMULATOR_ATOMIC_AS(name##_block, result) \
  EMULATOR_ATOMIC_AS(name##_system, result)
EMULATOR_ATOMIC(atomicAdd, old + value)
EMULATOR_ATOMIC(atomicSub, old - value)
EMULATOR_ATOMIC(atomicExch, value)
EMULATOR_ATOMIC(atomicMin, min(old, value))
EMULATOR_ATOMIC(atomicMax, max(old, value))
EMULATOR_ATOMIC(atomicAnd, (old & value))
EMULATOR_ATOMIC(atomicOr, old | value)
EMULATOR_ATOMIC(atomicXor, old ^ value)
EMULATOR_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
EMULATOR_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
#undef EMULATOR_ATOMIC
#undef EMULATOR_ATOMIC_AS

// NOLINTEND(bugprone-macro-parentheses)

template <typename T>
__forceinline__ T atomicCAS(T* address, std::common_type_t<T> expected,
                            std::common_type_t<T> value) {
  T old;
  emulator::begin_atomic(emulator::IS_TRACED, address, &old, sizeof old, true);
  if (old == expected) emulator::end_atomic(address, &old, &value, sizeof old);
  return old;
}
#define atomicCAS_block atomicCAS
#define atomicCAS_system atomicCAS

__forceinline__ void __threadfence_block() { emulator::fence(false); }
__forceinline__ void __threadfence() { emulator::fence(true); }
__forceinline__ void __threadfence_system() { emulator::fence(true); }

// Only inline PTX has a use for it.
inline std::size_t __cvta_generic_to_shared(const void* address) {
  return reinterpret_cast<std::size_t>(address);
}

}  // namespace emulated
