// A function with a stack of its own, which can stop part-way and go on later.
#pragma once

#include <array>
#include <cstddef>

namespace emulator {

class Fiber {
 public:
  static constexpr std::size_t STACK_BYTES = std::size_t{640}
                                             << 10;  // CUDA allows a thread 512 KiB

  // `entry` must never return. Nothing on its stack is destroyed when the fiber is.
  explicit Fiber(void (*entry)());
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Runs the fiber until it calls suspend().
  void resume();
  void suspend();
  // Suspends this fiber and resumes one that has started, which saves a switch. The address
  // sanitizer is not told.
  void hand_over_to(Fiber& next);
  bool has_started() const { return started_; }
  // A block's stacks do not all fit in the CPU's first cache.
  void prefetch() const {
    const char* const top = static_cast<const char*>(own_.jump[2]);
    for (int offset = 0; offset < 256; offset += 64) __builtin_prefetch(top + offset);
  }

  const void* stack() const { return own_.stack; }
  std::size_t stack_bytes() const { return own_.stack_bytes; }
  // Whether a crash at this address means that the stack is full.
  bool is_just_below_stack(const void* address) const;

 private:
  struct Context {
    std::array<void*, 5> jump{};  // the buffer of __builtin_setjmp
    const void* stack = nullptr;
    std::size_t stack_bytes = 0;
  };

  static void begin();
  void transfer(Context& from, Context& to);

  void (*entry_)();
  char* memory_;
  bool started_ = false;
  Context own_;
  static thread_local Context caller_;  // of resume()
};

}  // namespace emulator
