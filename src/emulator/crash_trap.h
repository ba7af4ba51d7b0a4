// Catches a kernel's crash or endless loop, so that it can be reported like any other fault.
#pragma once

#include <array>
#include <csignal>

namespace emulator {

// While one exists, a bad address, a division by zero or a failed assertion calls `handler`. So
// does TICK, each time the program has computed for TICK_SECONDS.
class CrashTrap {
 public:
  static constexpr int TICK = SIGVTALRM;
  static constexpr double TICK_SECONDS = 0.05;

  explicit CrashTrap(void (*handler)(int signal, siginfo_t* details, void* context));
  ~CrashTrap();
  CrashTrap(const CrashTrap&) = delete;
  CrashTrap& operator=(const CrashTrap&) = delete;

 private:
  static constexpr std::array SIGNALS{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, TICK};

  std::array<struct sigaction, SIGNALS.size()> earlier_actions_{};
  stack_t earlier_stack_{};
};

}  // namespace emulator
