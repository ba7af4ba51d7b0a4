// makecontext puts a fiber on its stack once. Later switches use the compiler's own setjmp,
// because swapcontext makes a system call each time and a sweep switches millions of times.
#include "src/emulator/fiber.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <new>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define IF_ADDRESS_SANITIZER(call) call
#else
#define IF_ADDRESS_SANITIZER(call)
#endif

namespace emulator {
namespace {

constexpr std::size_t GUARD_BYTES = std::size_t{64} << 10;

thread_local Fiber* starting = nullptr;

// Stacks that all began at the same place in a page would compete for the same cache sets.
std::size_t next_stagger() {
  static thread_local std::size_t count = 0;
  return count++ % 128 * 320;
}

// __builtin_longjmp may not stand in the same function as its __builtin_setjmp.
[[gnu::noinline, gnu::no_sanitize_address]] void jump_to(void** buffer) {
  __builtin_longjmp(buffer, 1);
}

[[gnu::noinline, gnu::no_sanitize_address]] void start_on(char* stack, void (*function)()) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack.ss_sp = stack;
  context.uc_stack.ss_size = Fiber::STACK_BYTES - next_stagger();
  context.uc_link = nullptr;
  makecontext(&context, function, 0);
  setcontext(&context);
}

}  // namespace

thread_local Fiber::Context Fiber::caller_;

Fiber::Fiber(void (*entry)())
    : entry_(entry),
      memory_(static_cast<char*>(mmap(nullptr, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1,
                                      0))) {
  if (memory_ == MAP_FAILED) throw std::bad_alloc();
  mprotect(memory_, GUARD_BYTES, PROT_NONE);
  own_.stack = memory_ + GUARD_BYTES;
  own_.stack_bytes = STACK_BYTES;
}

Fiber::~Fiber() {
  IF_ADDRESS_SANITIZER(__asan_unpoison_memory_region(own_.stack, own_.stack_bytes));
  munmap(memory_, GUARD_BYTES + STACK_BYTES);
}

void Fiber::resume() { transfer(caller_, own_); }

void Fiber::suspend() { transfer(own_, caller_); }

[[gnu::noinline]] void Fiber::hand_over_to(Fiber& next) {
  if (__builtin_setjmp(own_.jump.data()) == 0) jump_to(next.own_.jump.data());
}

bool Fiber::is_just_below_stack(const void* address) const {
  return address >= memory_ && address < own_.stack;
}

void Fiber::begin() {
  Fiber& self = *starting;
  IF_ADDRESS_SANITIZER(
      __sanitizer_finish_switch_fiber(nullptr, &caller_.stack, &caller_.stack_bytes));
  self.entry_();
}

[[gnu::noinline, gnu::no_sanitize_address]] void Fiber::transfer(Context& from, Context& to) {
  IF_ADDRESS_SANITIZER(void* fake_stack = nullptr);
  IF_ADDRESS_SANITIZER(__sanitizer_start_switch_fiber(&fake_stack, to.stack, to.stack_bytes));
  if (__builtin_setjmp(from.jump.data()) == 0) {
    if (started_) jump_to(to.jump.data());
    started_ = true;
    starting = this;
    start_on(memory_ + GUARD_BYTES, begin);
  }
  IF_ADDRESS_SANITIZER(__sanitizer_finish_switch_fiber(fake_stack, &to.stack, &to.stack_bytes));
}

}  // namespace emulator
