// The emulator's shared memory. The rewriter turns each __shared__ declaration into a use of these.
#pragma once

#include <cstddef>
#include <type_traits>

#include "thread.h"

namespace emulator {

struct Array;

// Empty space on both sides of each variable, so that an overrun does not land in another.
constexpr std::size_t GUARD_AROUND_SHARED = std::size_t{64} << 10;
constexpr std::size_t MOST_STATIC_SHARED = std::size_t{48} << 10;
constexpr std::size_t MOST_SHARED = std::size_t{227} << 10;  // on any card

// --- Where one block runs at a time, one copy of a variable serves all.

struct SharedVariable {
  void* box;
  std::size_t bytes, element_bytes;
  std::size_t extents[5];  // 0 past the last
  Array* array;
};

void declare_shared(SharedVariable& variable, const char* name, std::size_t alignment,
                    SourceLine where = caller());
void* declare_dynamic_shared(const char* name, std::size_t element_bytes);
// For the second extern __shared__ array of one scope.
void declare_alias(const char* first, int first_line, const char* second,
                   SourceLine where = caller());

// `Tag` is a type that belongs to one variable.
template <typename Tag, typename T>
struct Shared {
  struct alignas(1024) Box {
    char before[GUARD_AROUND_SHARED];
    T value;
    char after[GUARD_AROUND_SHARED];
  };
  static inline Box box;
  static inline SharedVariable variable{
      &box,
      sizeof(T),
      sizeof(std::remove_all_extents_t<T>),
      {std::extent_v<T, 0>, std::extent_v<T, 1>, std::extent_v<T, 2>, std::extent_v<T, 3>,
       std::extent_v<T, 4>},
      nullptr};
};

template <typename T>
using Unbounded = std::remove_extent_t<T>[];

template <typename T>
[[gnu::always_inline]] inline auto& dynamic_shared(const char* name) {
  return *static_cast<Unbounded<T>*>(
      declare_dynamic_shared(name, sizeof(std::remove_all_extents_t<T>)));
}

// --- Where blocks run on several cores, each CPU thread has a copy (runtime/store_checks.cpp).

bool declare_worker_shared(const volatile void* variable, std::size_t bytes, const char* name);

extern __thread char worker_dynamic_shared[] asm("cpu_nvcc_worker_shared");

template <typename T>
[[gnu::always_inline]] inline auto& dynamic_shared_of_worker() {
  return *reinterpret_cast<Unbounded<T>*>(worker_dynamic_shared);
}

}  // namespace emulator
