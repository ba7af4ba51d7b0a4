// What a launch is rewritten to. As with nvcc, kernel<<<grid, block>>>(a, b) becomes
//   (Configuration(grid, block), kernel(a, b))
// and the host's copy of the kernel only queues its arguments. So C++ itself picks the overload,
// deduces the template and converts the arguments.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "runtime_types.h"
#include "vectors.h"

namespace emulator {

struct Configuration {
  Configuration(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr);
  ~Configuration();
  Configuration(const Configuration&) = delete;
  Configuration& operator=(const Configuration&) = delete;

  dim3 grid, block;
  std::size_t shared_bytes;
  cudaStream_t stream;
  const void* code;      // the launch's place
  Configuration* outer;  // an argument may itself launch a kernel
  bool is_used = false;
};

// Calls one of the device's copies of a kernel, with the bytes of its arguments.
using KernelCall = void (*)(void (*kernel)(), const char* arguments);

// Finds the kernel by the address that it returns to.
void queue_launch(KernelCall call, const char* arguments, std::size_t bytes);

// Planted at the top of a function in the copy where it must not run.
[[noreturn]] void called_on_wrong_side(const char* function);

// CUDA copies an argument's bytes, and runs none of its constructors or destructors.
template <typename T>
struct Argument {
  static constexpr std::size_t ROOM = (sizeof(T) + 7) / 8 * 8;
  // C++ passes any other type as the address of a copy.
  static constexpr bool IS_PLAIN =
      std::is_trivially_destructible_v<T> &&
      (std::is_copy_constructible_v<T> ? std::is_trivially_copy_constructible_v<T>
                                       : std::is_trivially_move_constructible_v<T>);
  using Passed = std::conditional_t<IS_PLAIN, T, void*>;

  // A pointer is taken by value, which drops its __restrict__.
  [[gnu::always_inline]] static void pack(
      char* room, std::conditional_t<std::is_scalar_v<T>, T, const T&> value) {
    __builtin_memcpy(room, static_cast<const void*>(__builtin_addressof(value)), sizeof(T));
  }
  [[gnu::always_inline]] explicit Argument(const char* room) {
    __builtin_memcpy(copy, room, sizeof(T));
  }
  [[gnu::always_inline]] Passed passed() {
    if constexpr (IS_PLAIN)
      return static_cast<T&&>(*reinterpret_cast<T*>(copy));
    else
      return copy;
  }

  alignas(T) char copy[sizeof(T)];
};

// A reference is an address, and on a card that of a host's variable is an illegal one.
template <typename T>
struct Argument<T&> : Argument<T*> {
  using Argument<T*>::Argument;
  [[gnu::always_inline]] static void pack(char* room, T& value) {
    Argument<T*>::pack(room, __builtin_addressof(value));
  }
};

template <typename... Types>
struct Arguments {
  static constexpr std::size_t ROOM = (std::size_t{0} + ... + Argument<Types>::ROOM);

  template <std::size_t INDEX>
  static constexpr std::size_t OFFSET = [] {
    std::size_t offset = 0, index = 0;
    ((offset += index++ < INDEX ? Argument<Types>::ROOM : 0), ...);
    return offset;
  }();

  template <std::size_t... INDICES>
  static void call(void (*kernel)(), [[maybe_unused]] const char* bytes) {
    reinterpret_cast<void (*)(typename Argument<Types>::Passed...)>(kernel)(
        Argument<Types>(bytes + OFFSET<INDICES>).passed()...);
  }

  template <std::size_t... INDICES, typename... Values>
  [[gnu::always_inline]] static void queue(std::index_sequence<INDICES...>, Values&... values) {
    char bytes[ROOM + 1] = {};
    (Argument<Types>::pack(bytes + OFFSET<INDICES>, values), ...);
    queue_launch(call<INDICES...>, bytes, ROOM);
  }

  template <typename... Values>
  [[gnu::always_inline]] static void queue(Values&... values) {
    queue(std::index_sequence_for<Types...>(), values...);
  }
};

template <typename T>
struct Unrestricted {
  using Type = T;
};
template <typename T>
struct Unrestricted<T* __restrict__> {
  using Type = T*;
};

template <typename T>
using Parameter = typename Unrestricted<std::remove_cv_t<T>>::Type;

// The first number of __launch_bounds__.
constexpr int first_of(int most_threads, int /*blocks*/ = 0, int /*clusters*/ = 0) {
  return most_threads;
}

template <int MOST_THREADS>
struct LaunchBounds {
  enum { THREADS = MOST_THREADS };
};

// Around the first argument of an allocation, so that messages can call the array by its name.
void name_next_allocation(const char* name);

template <typename Pointer>
[[gnu::always_inline]] inline Pointer naming(const char* name, Pointer pointer) {
  name_next_allocation(name);
  return pointer;
}

}  // namespace emulator
