// The emulator's shared memory. compiler/rewriting.cpp turns each __shared__ declaration into a
// use of these. One block runs at a time, so one copy of a variable serves all.
#pragma once

#include <cstddef>
#include <type_traits>

namespace emulator {

struct Array;

// Empty space on both sides of each variable, so that an overrun does not land in another.
constexpr std::size_t GUARD_AROUND_SHARED = std::size_t{64} << 10;
constexpr std::size_t MOST_STATIC_SHARED = std::size_t{48} << 10;
constexpr std::size_t MOST_SHARED = std::size_t{227} << 10;  // on any card

struct SharedVariable {
  void* box;
  std::size_t bytes, element_bytes;
  std::size_t extents[5];  // 0 past the last
  Array* array;
};

bool declare_shared(SharedVariable& variable, const char* name);
void* declare_dynamic_shared(const char* name, std::size_t element_bytes);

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
[[gnu::always_inline]] inline auto& dynamic_shared(const char* name) {
  using Unbounded = std::remove_extent_t<T>[];
  return *static_cast<Unbounded*>(
      declare_dynamic_shared(name, sizeof(std::remove_all_extents_t<T>)));
}

}  // namespace emulator
