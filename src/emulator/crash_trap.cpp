#include "src/emulator/crash_trap.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <string>

#include "src/common/errors.h"

namespace emulator {
namespace {

constexpr std::array SIGNALS{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, ThreadWatch::TICK};

std::array<struct sigaction, NSIG> earlier_actions;

}  // namespace

void handle_signal(int signal, SignalHandler handler, struct sigaction* earlier) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  // A handler may never return, and nothing would then unblock its signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaction(signal, &action, earlier);
}

void use_spare_stack(stack_t* earlier) {
  static thread_local std::array<char, 1 << 17> spare;
  stack_t stack{};
  stack.ss_sp = spare.data();
  stack.ss_size = spare.size();
  sigaltstack(&stack, earlier);
}

CrashTrap::CrashTrap(SignalHandler handler) {
  for (const int signal : SIGNALS) handle_signal(signal, handler, &earlier_actions[signal]);
}

CrashTrap::~CrashTrap() {
  for (const int signal : SIGNALS) sigaction(signal, &earlier_actions[signal], nullptr);
}

void CrashTrap::pass_on(int signal, siginfo_t* details, void* context) {
  const struct sigaction& earlier = earlier_actions[signal];
  if ((earlier.sa_flags & SA_SIGINFO) != 0) return earlier.sa_sigaction(signal, details, context);
  sigaction(signal, &earlier, nullptr);
  std::raise(signal);
}

void ThreadWatch::start() {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = TICK;
  event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
  timer_t timer{};
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) {
    throw RunError(std::string("the emulator cannot make a timer: ") + std::strerror(errno) + ".");
  }
  timer_ = timer;
  use_spare_stack(&earlier_stack_);
  const timespec interval{0, static_cast<long>(TICK_SECONDS * 1e9)};
  const itimerspec every{interval, interval};
  timer_settime(timer, 0, &every, nullptr);
}

ThreadWatch::~ThreadWatch() {
  if (!timer_) return;
  timer_delete(*timer_);
  sigaltstack(&earlier_stack_, nullptr);
}

}  // namespace emulator
