// Catches a kernel's crash, so that it can be reported like any other fault.
#pragma once

#include <array>
#include <csignal>

namespace cpu {

// While one exists, a bad address or a division by zero calls `handler`, which must not return.
class CrashTrap {
 public:
  explicit CrashTrap(void (*handler)(int signal));
  ~CrashTrap();
  CrashTrap(const CrashTrap&) = delete;
  CrashTrap& operator=(const CrashTrap&) = delete;

 private:
  static constexpr std::array SIGNALS{SIGSEGV, SIGBUS, SIGFPE};

  std::array<struct sigaction, SIGNALS.size()> earlier_actions_{};
  stack_t earlier_stack_{};
};

}  // namespace cpu
