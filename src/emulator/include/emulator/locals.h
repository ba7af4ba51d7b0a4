// What the rewriter plants in a traced function, for the local variables that no hook can see.
#pragma once

#include <cstddef>
#include <type_traits>

#include "thread.h"

namespace emulator {

void mark_uncleared(void* variable, std::size_t bytes);
void check_cleared(const void* value, std::size_t bytes, const char* name, SourceLine declared,
                   int line_of_use);
void note_local_array(std::size_t bytes, SourceLine where = caller());

// After a declaration with no initial value. Gives whether the first use must be checked.
template <typename T>
[[gnu::always_inline]] inline bool uncleared(T& variable) {
  if constexpr (std::is_trivially_default_constructible_v<T> && !std::is_volatile_v<T>) {
    mark_uncleared(&variable, sizeof variable);
    return true;
  }
  return false;
}

// Around the variable, where its first use adds to it. Only the first time is checked: later, a
// sum may hold the mark by chance.
template <typename T>
[[gnu::always_inline]] inline T&& first_use(bool& is_unchecked, const char* name, int declared,
                                            T&& value, SourceLine where = caller()) {
  if constexpr (sizeof(T) >= 4 && !std::is_volatile_v<std::remove_reference_t<T>>) {
    if (is_unchecked)
      check_cleared(__builtin_addressof(value), sizeof value, name, {where.file, declared},
                    where.line);
  }
  is_unchecked = false;
  return static_cast<T&&>(value);
}

// At the top of a function that calls itself.
struct Recursion {
  explicit Recursion(SourceLine where = caller());
  ~Recursion();
  Recursion(const Recursion&) = delete;
  Recursion& operator=(const Recursion&) = delete;
};

}  // namespace emulator
