#include "src/emulator/crash_trap.h"

namespace cpu {

CrashTrap::CrashTrap(void (*handler)(int signal)) {
  // The crash may be that the thread's own stack is full.
  static std::array<char, 1 << 18> spare_stack;
  stack_t stack{};
  stack.ss_sp = spare_stack.data();
  stack.ss_size = spare_stack.size();
  sigaltstack(&stack, &earlier_stack_);

  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK | SA_NODEFER;  // nothing would unblock the signal afterwards
  for (std::size_t i = 0; i < SIGNALS.size(); ++i) {
    sigaction(SIGNALS[i], &action, &earlier_actions_[i]);
  }
}

CrashTrap::~CrashTrap() {
  for (std::size_t i = 0; i < SIGNALS.size(); ++i) {
    sigaction(SIGNALS[i], &earlier_actions_[i], nullptr);
  }
  sigaltstack(&earlier_stack_, nullptr);
}

}  // namespace cpu
