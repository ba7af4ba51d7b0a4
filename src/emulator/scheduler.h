// Runs the threads of a block: whose turn it is, and when a barrier lets them go.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "src/emulator/crash_trap.h"
#include "src/emulator/emulator.h"
#include "src/emulator/fiber.h"

namespace emulator {

// Each has the fibers of a whole block, and the kernel allows a process only so many mappings.
constexpr int MOST_WORKERS = 16;

struct AsyncCopy {
  bool traced;
  char* target;
  const void* source;
  std::size_t bytes, zeros;
};

struct Thread {
  enum class State { ready, polling, at_warp_barrier, converging, at_block_barrier, returned };
  // Why lanes wait for each other. Only a barrier orders their accesses to memory.
  enum class Meeting { barrier, shuffle, vote };

  std::unique_ptr<Fiber> fiber;  // kept from one launch to the next
  Index index{};
  State state = State::returned;
  SourceLine barrier{};
  Meeting meeting = Meeting::barrier;
  unsigned awaited_lanes = 0;
  unsigned met_lanes = 0;                // those that came to its last warp barrier
  std::uint64_t offered = 0, shown = 0;  // before that barrier, and after
  int recursion_depth = 0;
};

struct AsyncCopies {
  std::vector<AsyncCopy> started;
  std::deque<std::vector<AsyncCopy>> committed;
};

// One for each launch and each CPU thread that works on it. Worker 0 is the thread that launches.
// It leaves the emulator fit for the next launch however this one ends.
class Scheduler {
 public:
  Scheduler(const LaunchPlan& plan, int worker);
  ~Scheduler();
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  // With no checker, only crashes and broken barriers are found.
  void run_block(Index block, const ThreadBody& body, Checker* checker);

  // --- For the running thread

  const LaunchPlan& plan() const { return plan_; }
  Thread& thread() const { return threads_[place.rank]; }
  int thread_count() const { return thread_count_; }

  void suspend_as(Thread::State state, SourceLine barrier) const;
  // As that, for a state in which the thread needs nothing of its warp.
  void pass_turn(Thread::State state, SourceLine barrier);
  int count_votes(SourceLine barrier, bool vote);
  // A thread that reads flags again and again may be waiting for another, which then gets a turn.
  void count_poll();
  // Starts the time limit afresh: a thread has ended, or has stored a new element.
  void note_progress() { ticks_left_ = ticks_allowed_; }

  AsyncCopies& async_copies();
  bool has_async_copies() const { return !async_copies_.empty(); }

  // Call this in a catch block, where the exception could not unwind through the kernel. Then call
  // abandon_thread(), and run_block() throws the exception.
  void keep_exception() { thrown_ = std::current_exception(); }
  [[noreturn]] void abandon_thread() const;

  // A thread of this block that returned while the others went on to a barrier.
  struct EarlyReturn {
    int rank;
    SourceLine barrier;
  };
  const std::optional<EarlyReturn>& early_return() const { return early_return_; }

 private:
  class Warp;

  // A signal that stopped a thread.
  struct Crash {
    int signal = 0;
    bool stack_is_full = false;
    std::array<void*, 16> calls{};
  };

  static void fiber_main();
  static void on_signal(int signal, siginfo_t* details, void* context);

  void give_turn(int rank);
  void run_to_barrier();
  bool release_block_barrier();
  [[noreturn]] void fail_for_crash();
  [[noreturn]] void fail_at_barrier(const Thread& waiting, const Thread& other) const;

  const LaunchPlan& plan_;
  Thread* threads_;
  int thread_count_;
  int step_;  // from one turn's rank to the next: 1 or -1
  const ThreadBody* body_ = nullptr;
  Checker* checker_ = nullptr;
  unsigned polls_ = 0;
  int votes_ = 0, votes_counted_ = 0;
  int ticks_allowed_;
  volatile int ticks_left_;
  std::exception_ptr thrown_;
  Crash crash_;
  std::optional<EarlyReturn> early_return_;
  std::vector<AsyncCopies> async_copies_;  // for each thread, once any has started one
  std::optional<CrashTrap> trap_;          // worker 0's serves all
  ThreadWatch watch_;
};

// Of this CPU thread, while it works on a launch.
inline thread_local Scheduler* scheduler = nullptr;

// For a hook, which the compiler takes never to throw.
template <typename Action>
[[gnu::always_inline]] inline void without_unwinding(Action action) {
  try {
    return action();
  } catch (...) {
    scheduler->keep_exception();
  }
  scheduler->abandon_thread();
}

}  // namespace emulator
