#include "src/emulator/crash_trap.h"

#include <sys/time.h>

namespace emulator {
namespace {

void tick_every(double seconds) {
  const timeval interval{0, static_cast<suseconds_t>(seconds * 1e6)};
  const itimerval timer{interval, interval};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

}  // namespace

CrashTrap::CrashTrap(void (*handler)(int, siginfo_t*, void*)) {
  // The crash may be that the thread's own stack is full.
  static std::array<char, 1 << 18> spare_stack;
  stack_t stack{};
  stack.ss_sp = spare_stack.data();
  stack.ss_size = spare_stack.size();
  sigaltstack(&stack, &earlier_stack_);

  struct sigaction action {};
  action.sa_sigaction = handler;
  // A handler may never return, and nothing would then unblock its signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (std::size_t i = 0; i < SIGNALS.size(); ++i) {
    sigaction(SIGNALS[i], &action, &earlier_actions_[i]);
  }
  tick_every(TICK_SECONDS);
}

CrashTrap::~CrashTrap() {
  tick_every(0);
  for (std::size_t i = 0; i < SIGNALS.size(); ++i) {
    // A last tick may be on its way to another of the program's threads, and would end it.
    if (SIGNALS[i] == TICK) earlier_actions_[i].sa_handler = SIG_IGN;
    sigaction(SIGNALS[i], &earlier_actions_[i], nullptr);
  }
  sigaltstack(&earlier_stack_, nullptr);
}

}  // namespace emulator
