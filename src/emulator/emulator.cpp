// The scheduler: whose turn it is, and when a barrier lets its threads go.
#include "src/emulator/emulator.h"

#include <execinfo.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include "src/common/format.h"
#include "src/emulator/checker.h"
#include "src/emulator/crash_trap.h"
#include "src/emulator/fiber.h"
#include "src/emulator/launch_limits.h"
#include "src/emulator/scheduler.h"
#include "src/emulator/source_lines.h"
#include "src/kernel.h"

namespace emulator {

ThreadPlace place;

namespace {

constexpr int POLLS_IN_A_TURN = 500;
// A traced kernel that is overdue stops at its next access. After so many ticks more, it has none.
constexpr int TICKS_OF_GRACE = 4;

enum class State { ready, polling, at_warp_barrier, converging, at_block_barrier, returned };

// Why lanes wait for each other. Only a barrier orders their accesses to memory.
enum class Meeting { barrier, shuffle, vote };

struct Thread {
  std::unique_ptr<Fiber> fiber;  // kept from one launch to the next
  Index index{};
  State state = State::returned;
  SourceLine barrier{};
  Meeting meeting = Meeting::barrier;
  unsigned awaited_lanes = 0;
  unsigned met_lanes = 0;                // those that came to its last warp barrier
  std::uint64_t offered = 0, shown = 0;  // before that barrier, and after
};

// A signal that stopped a thread.
struct Crash {
  int signal = 0;
  bool stack_is_full = false;
  std::array<void*, 16> calls{};
};

std::vector<Thread> threads(MAX_BLOCK_THREADS);
ThreadOrder thread_order = ThreadOrder::ascending;
const LaunchPlan* plan = nullptr;
const std::function<void()>* body = nullptr;
Checker* checker = nullptr;
int thread_count = 0;
int polls = 0;
int votes = 0, votes_counted = 0;
volatile int ticks_left = 0;
std::exception_ptr thrown_by_thread;
Crash crash;

void suspend_as(State state, SourceLine barrier) {
  Thread& thread = threads[place.rank];
  thread.state = state;
  thread.barrier = barrier;
  thread.fiber->suspend();
}

void fiber_main() {
  for (;;) {
    try {
      (*body)();
      finish_async_copies();
    } catch (...) {
      keep_exception();  // it cannot unwind into another stack
    }
    suspend_as(State::returned, {});
  }
}

void on_signal(int signal, siginfo_t* details, void* /*context*/) {
  if (signal == CrashTrap::TICK) {
    ticks_left = ticks_left - 1;
    if (ticks_left == 0) checker->give_up();
    if (ticks_left > -TICKS_OF_GRACE || running_checker == nullptr) return;
  } else if (running_checker == nullptr) {
    std::signal(signal, SIG_DFL);  // not the kernel's doing
    std::raise(signal);
  }
  // Tracing the calls of a thread that has spoilt its stack may crash again.
  if (crash.signal == 0) {
    crash = {signal, threads[place.rank].fiber->is_just_below_stack(details->si_addr), {}};
    backtrace(crash.calls.data(), crash.calls.size());
  }
  abandon_thread();
}

[[noreturn]] void fail_for_crash() {
  const Crash what = std::exchange(crash, {});
  const std::vector<const void*> calls(what.calls.begin(), what.calls.end());
  const std::vector<CodeLine> lines = lines_of(calls);
  std::size_t inner = 0;
  while (inner + 1 < calls.size() && lines[inner].line == 0) ++inner;
  if (what.signal == CrashTrap::TICK) checker->fail_as_overdue(calls[inner]);

  const char* deed = "uses an illegal or misaligned address; check its indices.";
  if (what.signal == SIGFPE) deed = "divides an integer by zero.";
  if (what.signal == SIGABRT) deed = "calls abort().";
  if (what.signal == SIGILL) deed = "runs off the end of a function that must return a value.";
  if (what.signal == SIGSEGV && what.stack_is_full) {
    deed = "has a stack overflow.\nLook for a recursion that does not end, or a huge local array.";
  }
  throw KernelFault(opening(running_thread(calls[inner])) + " " + deed);
}

[[noreturn]] void fail_at_barrier(const Thread& waiting, const Thread& other) {
  const auto name = [](const Thread& thread) {
    return thread_name(static_cast<int>(&thread - threads.data()));
  };
  const auto barrier = [](const Thread& thread) {
    return thread.state == State::at_block_barrier ? "__syncthreads() barrier" : "warp barrier";
  };
  const std::string elsewhere =
      other.state == State::returned
          ? "has returned"
          : format("waits at the %s of %s", barrier(other), place_of(other.barrier).c_str());
  throw KernelFault(format(
      "%s%s of %s waits at this %s while %s %s.\nAll must reach the same barrier.",
      prefix_for(waiting.barrier).c_str(), name(waiting).c_str(), block_name(place.block).c_str(),
      barrier(waiting), name(other).c_str(), elsewhere.c_str()));
}

bool at_same_barrier(const Thread& one, const Thread& other) {
  return one.state == other.state && one.barrier.line == other.barrier.line &&
         (one.barrier.file == other.barrier.file ||
          std::strcmp(one.barrier.file, other.barrier.file) == 0);
}

// The i-th of `count` turns.
int in_order(int i, int count) {
  return thread_order == ThreadOrder::ascending ? i : count - 1 - i;
}

class Warp {
 public:
  explicit Warp(int number)
      : number_(number),
        lanes_(&threads[number * WARP_SIZE]),
        count_(std::min(WARP_SIZE, thread_count - number * WARP_SIZE)) {}

  // Runs as far as it can before the next warp starts. True if a lane is polling.
  bool run() {
    do {
      seen_states_ = 0;
      for (int turn = 0; turn < count_; ++turn) {
        const int lane = in_order(turn, count_);
        if (lanes_[lane].state <= State::polling) give_turn(lane);
        seen_states_ |= 1U << static_cast<int>(lanes_[lane].state);
      }
    } while (release_barriers() || release_converging());
    if (has(State::polling)) return true;
    if (has(State::at_warp_barrier)) fail_for_deadlock();
    return false;
  }

 private:
  bool has(State state) const { return (seen_states_ >> static_cast<int>(state) & 1) != 0; }

  template <typename Test>
  unsigned lanes_where(Test test) const {
    unsigned found = 0;
    for (int lane = 0; lane < count_; ++lane) found |= test(lanes_[lane]) ? 1U << lane : 0;
    return found;
  }

  void give_turn(int lane) {
    Thread& thread = lanes_[lane];
    place.rank = number_ * WARP_SIZE + lane;
    place.thread = thread.index;
    polls = 0;
    const int next = place.rank + (thread_order == ThreadOrder::ascending ? 1 : -1);
    if (next >= 0 && next < thread_count) threads[next].fiber->prefetch();
    checker->begin_turn({thread.fiber->stack(), thread.fiber->stack_bytes()});
    running_checker = checker;
    thread.fiber->resume();
    running_checker = nullptr;
    if (crash.signal != 0) fail_for_crash();
    if (thrown_by_thread) std::rethrow_exception(std::exchange(thrown_by_thread, nullptr));
    checker->end_turn();
  }

  void release(unsigned group) {
    for (unsigned rest = group; rest != 0; rest &= rest - 1) {
      Thread& thread = lanes_[__builtin_ctz(rest)];
      thread.state = State::ready;
      thread.met_lanes = group;
      thread.shown = thread.offered;
    }
  }

  // A partner that waits with another mask is at another barrier, and has yet to come here.
  // One that has returned is not waited for.
  unsigned missing_partners(const Thread& waiting) const {
    return waiting.awaited_lanes & lanes_where([&](const Thread& other) {
             return other.state != State::returned &&
                    (other.state != State::at_warp_barrier ||
                     other.awaited_lanes != waiting.awaited_lanes ||
                     other.meeting != waiting.meeting);
           });
  }

  bool release_barriers() {
    if (!has(State::at_warp_barrier)) return false;
    bool released = false;
    for (int lane = 0; lane < count_; ++lane) {
      const Thread& thread = lanes_[lane];
      if (thread.state != State::at_warp_barrier || missing_partners(thread) != 0) continue;
      const unsigned group = thread.awaited_lanes & lanes_where([](const Thread& other) {
                               return other.state == State::at_warp_barrier;
                             });
      if (thread.meeting == Meeting::barrier) checker->ordering().pass_warp_barrier(number_, group);
      release(group);
      released = true;
    }
    return released;
  }

  bool release_converging() {
    for (int lane = 0; has(State::converging) && lane < count_; ++lane) {
      if (lanes_[lane].state != State::converging) continue;
      release(
          lanes_where([&](const Thread& other) { return at_same_barrier(lanes_[lane], other); }));
      return true;
    }
    return false;
  }

  [[noreturn]] void fail_for_deadlock() const {
    const Thread& waiting = *std::find_if(lanes_, lanes_ + count_, [](const Thread& thread) {
      return thread.state == State::at_warp_barrier;
    });
    fail_at_barrier(waiting, lanes_[__builtin_ctz(missing_partners(waiting))]);
  }

  int number_;
  Thread* lanes_;
  int count_;
  unsigned seen_states_ = 0;
};

// One launch, which leaves the emulator fit for the next however it ends.
class Launch {
 public:
  Launch(const LaunchPlan& launch_plan, const std::function<void()>& thread_body)
      : checker_(std::make_unique<Checker>(launch_plan)) {
    plan = &launch_plan;
    body = &thread_body;
    checker = checker_.get();
    const Extent block = plan->block;
    place.grid_extent = plan->grid;
    place.block_extent = block;
    thread_count = static_cast<int>(block.x * block.y * block.z);
    for (int i = 0; i < thread_count; ++i) {
      const unsigned rank = i;
      threads[i].index = {rank % block.x, rank / block.x % block.y, rank / block.x / block.y};
      if (!threads[i].fiber) threads[i].fiber = std::make_unique<Fiber>(fiber_main);
    }
  }

  ~Launch() {
    ticks_left = -1;
    forget_async_copies();
    for (int i = 0; i < thread_count; ++i) {
      if (threads[i].state != State::returned) threads[i] = {};  // stranded inside the kernel
    }
  }

  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  void run() const {
    if (plan->only_block) return run_block(*plan->only_block);
    for (unsigned z = 0; z < plan->grid.z; ++z) {
      for (unsigned y = 0; y < plan->grid.y; ++y) {
        for (unsigned x = 0; x < plan->grid.x; ++x) run_block({x, y, z});
      }
    }
  }

 private:
  static void run_block(Index block) {
    place.block = block;
    ticks_left = 1 + static_cast<int>(plan->patience_seconds / CrashTrap::TICK_SECONDS);
    checker->begin_block();
    votes = 0;
    for (place.barriers_passed = 0;; ++place.barriers_passed) {
      run_to_barrier();
      const bool is_done = !all_wait_at_one_barrier();
      checker->end_phase();
      if (is_done) return;
      votes_counted = std::exchange(votes, 0);
      checker->ordering().pass_barrier();
      if (plan->observer != nullptr) plan->observer->barrier();
    }
  }

  static void run_to_barrier() {
    const int warps = (thread_count + WARP_SIZE - 1) / WARP_SIZE;
    for (int i = 0; i < thread_count; ++i) threads[i].state = State::ready;
    for (bool any_polls = true; any_polls;) {
      any_polls = false;
      for (int turn = 0; turn < warps; ++turn) any_polls |= Warp(in_order(turn, warps)).run();
    }
  }

  // False when all have returned. Anything between is a fault.
  static bool all_wait_at_one_barrier() {
    const auto end = threads.begin() + thread_count;
    const auto waiting = std::find_if(
        threads.begin(), end, [](const Thread& thread) { return thread.state != State::returned; });
    if (waiting == end) return false;
    for (auto thread = threads.begin(); thread != end; ++thread) {
      if (!at_same_barrier(*waiting, *thread)) fail_at_barrier(*waiting, *thread);
    }
    return true;
  }

  std::unique_ptr<Checker> checker_;
  CrashTrap trap_{on_signal};
};

// Gives the lanes of the running thread's warp, once all of `lanes` that are left have come.
const Thread* meet(unsigned lanes, std::uint64_t value, Meeting why, SourceLine where) {
  const int lane = place.rank % WARP_SIZE;
  if ((lanes >> lane & 1) == 0) {
    throw KernelFault(opening(where) +
                      format(" is lane %d, which its own mask 0x%08x leaves out.", lane, lanes));
  }
  if (plan->observer != nullptr) plan->observer->warp_operation(why == Meeting::shuffle);
  Thread& thread = threads[place.rank];
  thread.awaited_lanes = lanes;
  thread.offered = value;
  thread.meeting = why;
  suspend_as(State::at_warp_barrier, where);
  return &thread - lane;
}

}  // namespace

void set_thread_order(ThreadOrder order) { thread_order = order; }

void emulate(const LaunchPlan& launch_plan, const std::function<void()>& thread_body) {
  check_limits(launch_plan);
  Launch launch(launch_plan, thread_body);
  try {
    launch.run();
  } catch (const RunError& fault) {
    checker->end_launch(fault.what());
    throw;
  }
  checker->end_launch("");
}

void emulate(Extent grid, Extent block, const std::function<void()>& thread_body) {
  emulate(LaunchPlan{grid, block}, thread_body);
}

void keep_exception() { thrown_by_thread = std::current_exception(); }

void abandon_thread() {
  for (;;) suspend_as(State::ready, {});
}

void count_poll() {
  if (running_checker != nullptr && ++polls == POLLS_IN_A_TURN) suspend_as(State::polling, {});
}

int wait_for_block(SourceLine barrier, bool vote) {
  votes += vote ? 1 : 0;
  suspend_as(State::at_block_barrier, barrier);
  return votes_counted;
}

void wait_for_warp(unsigned lanes, SourceLine barrier) {
  meet(lanes, 0, Meeting::barrier, barrier);
}

std::uint64_t exchange_in_warp(unsigned lanes, std::uint64_t value, int source, SourceLine where) {
  const Thread* const warp = meet(lanes, value, Meeting::shuffle, where);
  if ((threads[place.rank].met_lanes >> source & 1) != 0) return warp[source].shown;

  const bool exists = place.rank / WARP_SIZE * WARP_SIZE + source < thread_count;
  if (exists && (lanes >> source & 1) != 0) {
    throw KernelFault(opening(where) +
                      format(" shuffles from lane %d, which has returned.\nKeep every lane until "
                             "the last shuffle, and let those past the edge offer zero.",
                             source));
  }
  if (plan->observer != nullptr) {
    plan->observer->doubt(opening(where) +
                          format(" shuffles from lane %d, which %s.", source,
                                 exists ? "its mask leaves out" : "does not exist"));
  }
  return ~std::uint64_t{0};  // undefined on a card; NaN spoils whatever uses it
}

unsigned lanes_offering(unsigned lanes, std::uint64_t value, std::uint64_t wanted,
                        SourceLine where) {
  const Thread* const warp = meet(lanes, value, Meeting::vote, where);
  unsigned found = 0;
  for (unsigned rest = threads[place.rank].met_lanes; rest != 0; rest &= rest - 1) {
    if (warp[__builtin_ctz(rest)].shown == wanted) found |= rest & -rest;
  }
  return found;
}

unsigned converged_lanes(SourceLine where) {
  suspend_as(State::converging, where);
  return threads[place.rank].met_lanes;
}

}  // namespace emulator
