// Catches a kernel's crash or endless loop, so that it can be reported like any other fault.
#pragma once

#include <csignal>
#include <ctime>
#include <optional>

namespace emulator {

using SignalHandler = void (*)(int signal, siginfo_t* details, void* context);

// The handler runs on the thread's spare stack, and need not return.
void handle_signal(int signal, SignalHandler handler, struct sigaction* earlier = nullptr);

// Gives this thread a stack for signal handlers, since the crash may be that its own is full.
void use_spare_stack(stack_t* earlier = nullptr);

// While one exists, a bad address, a division by zero, abort() or a tick calls `handler`.
class CrashTrap {
 public:
  explicit CrashTrap(SignalHandler handler);
  ~CrashTrap();
  CrashTrap(const CrashTrap&) = delete;
  CrashTrap& operator=(const CrashTrap&) = delete;

  // For a signal that is not a kernel's doing: to the handler from before the trap.
  static void pass_on(int signal, siginfo_t* details, void* context);
};

// Once started, and for as long as it lives, its CPU thread has a spare stack, and gets TICK each
// time that it has computed for TICK_SECONDS.
class ThreadWatch {
 public:
  static constexpr int TICK = SIGVTALRM;
  static constexpr double TICK_SECONDS = 0.05;

  ThreadWatch() = default;
  ~ThreadWatch();
  ThreadWatch(const ThreadWatch&) = delete;
  ThreadWatch& operator=(const ThreadWatch&) = delete;

  void start();

 private:
  std::optional<timer_t> timer_;
  stack_t earlier_stack_{};
};

}  // namespace emulator
