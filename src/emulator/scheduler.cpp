#include "src/emulator/scheduler.h"

#include <execinfo.h>
#include <pthread.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "src/common/format.h"
#include "src/emulator/checker.h"
#include "src/emulator/launch_limits.h"
#include "src/emulator/source_lines.h"

namespace emulator {

__thread ThreadPlace place asm("cpu_nvcc_place") = {};
__thread bool in_kernel = false;

// threadIdx and its kin are names for parts of `place`.
static_assert(offsetof(ThreadPlace, grid_extent) == 36);
asm(".globl cpu_nvcc_thread_index, cpu_nvcc_block_index, cpu_nvcc_block_dim, cpu_nvcc_grid_dim\n"
    ".set cpu_nvcc_thread_index, cpu_nvcc_place\n"
    ".set cpu_nvcc_block_index, cpu_nvcc_place + 12\n"
    ".set cpu_nvcc_block_dim, cpu_nvcc_place + 24\n"
    ".set cpu_nvcc_grid_dim, cpu_nvcc_place + 36\n");

namespace {

using State = Thread::State;

constexpr int POLLS_IN_A_TURN = 500;
// A traced kernel that is overdue stops at its next access. After so many ticks more, it has none.
constexpr int TICKS_OF_GRACE = 4;

ThreadOrder thread_order = ThreadOrder::ascending;
thread_local volatile int pauses = 0;

// A fiber cannot move to another CPU thread, whose thread-local variables lie elsewhere.
Thread* threads_of(int worker) {
  struct Block {
    pthread_t owner{};
    std::vector<Thread> threads;
  };
  static auto* const blocks = new std::array<Block, MOST_WORKERS>;  // kernels may run at exit
  Block& block = (*blocks)[worker];
  if (pthread_equal(std::exchange(block.owner, pthread_self()), pthread_self()) == 0) {
    block.threads = std::vector<Thread>(MOST_BLOCK_THREADS);
  }
  return block.threads.data();
}

bool at_same_barrier(const Thread& one, const Thread& other) {
  return one.state == other.state && one.barrier.line == other.barrier.line &&
         (one.barrier.file == other.barrier.file ||
          std::strcmp(one.barrier.file, other.barrier.file) == 0);
}

const char* deed_behind(int signal, bool stack_is_full) {
  if (signal == SIGFPE) return "divides an integer by zero.";
  if (signal == SIGABRT) return "calls abort().";
  if (signal == SIGILL) return "runs off the end of a function that must return a value.";
  if (signal == SIGSEGV && stack_is_full) {
    return "has a stack overflow.\nLook for a recursion that does not end, or a huge local array.";
  }
  return "uses an illegal or misaligned address; check its indices.";
}

}  // namespace

void set_thread_order(ThreadOrder order) { thread_order = order; }

PausedClock::PausedClock() { pauses = pauses + 1; }
PausedClock::~PausedClock() { pauses = pauses - 1; }

class Scheduler::Warp {
 public:
  Warp(Scheduler& block, int number)
      : block_(block),
        number_(number),
        lanes_(block.threads_ + number * WARP_SIZE),
        count_(std::min(WARP_SIZE, block.thread_count_ - number * WARP_SIZE)) {}

  // Runs as far as it can before the next warp starts. True if a lane is polling.
  bool run() {
    do {
      seen_states_ = 0;
      for (int turn = 0; turn < count_; ++turn) {
        const int lane = block_.step_ > 0 ? turn : count_ - 1 - turn;
        if (lanes_[lane].state <= State::polling) block_.give_turn(number_ * WARP_SIZE + lane);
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
      if (thread.meeting == Thread::Meeting::barrier && block_.checker_ != nullptr) {
        block_.checker_->ordering().pass_warp_barrier(number_, group);
      }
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
    block_.fail_at_barrier(waiting, lanes_[__builtin_ctz(missing_partners(waiting))]);
  }

  Scheduler& block_;
  int number_;
  Thread* lanes_;
  int count_;
  unsigned seen_states_ = 0;
};

Scheduler::Scheduler(const LaunchPlan& plan, int worker)
    : plan_(plan),
      threads_(threads_of(worker)),
      thread_count_(static_cast<int>(block_count(plan.block))),
      step_(thread_order == ThreadOrder::ascending ? 1 : -1),
      ticks_allowed_(1 + static_cast<int>(plan.time_limit / ThreadWatch::TICK_SECONDS)),
      ticks_left_(ticks_allowed_) {
  place.grid_extent = plan.grid;
  place.block_extent = plan.block;
  for (int rank = 0; rank < thread_count_; ++rank) {
    threads_[rank].index = block_numbered(rank, plan.block);
    if (!threads_[rank].fiber) threads_[rank].fiber = std::make_unique<Fiber>(fiber_main);
  }
  if (worker == 0) trap_.emplace(on_signal);
  watch_.start();
  scheduler = this;
}

Scheduler::~Scheduler() {
  scheduler = nullptr;
  for (int rank = 0; rank < thread_count_; ++rank) {
    if (threads_[rank].state != State::returned) threads_[rank] = {};  // stranded inside the kernel
  }
}

void Scheduler::fiber_main() {
  for (;;) {
    try {
      (*scheduler->body_)();
      if (scheduler->has_async_copies()) {
        commit_async_copies();
        wait_for_async_copies(0);
      }
    } catch (...) {
      scheduler->keep_exception();  // it cannot unwind into another stack
    }
    scheduler->note_progress();
    scheduler->pass_turn(State::returned, {});
  }
}

void Scheduler::run_block(Index block, const ThreadBody& body, Checker* checker) {
  body_ = &body;
  checker_ = checker;
  place.block = block;
  votes_ = 0;
  early_return_.reset();
  note_progress();
  if (checker != nullptr) checker->begin_block();
  for (int rank = 0; rank < thread_count_; ++rank) threads_[rank].state = State::ready;
  for (place.barriers_passed = 0;; ++place.barriers_passed) {
    run_to_barrier();
    const bool goes_on = release_block_barrier();
    if (checker != nullptr) checker->end_phase(/*is_last=*/!goes_on);
    if (!goes_on) return;
    votes_counted_ = std::exchange(votes_, 0);
  }
}

[[gnu::always_inline]] inline void Scheduler::give_turn(int rank) {
  Thread& thread = threads_[rank];
  place.rank = rank;
  place.thread = thread.index;
  polls_ = 0;
  if (const int next = rank + step_; next >= 0 && next < thread_count_) {
    threads_[next].fiber->prefetch();
  }
  if (checker_ != nullptr)
    checker_->begin_turn({thread.fiber->stack(), thread.fiber->stack_bytes()});
  running_checker = checker_;
  in_kernel = true;
  thread.fiber->resume();
  in_kernel = false;
  running_checker = nullptr;
  if (crash_.signal != 0) fail_for_crash();
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  if (checker_ != nullptr) checker_->end_turn();
}

void Scheduler::run_to_barrier() {
  const int warps = (thread_count_ + WARP_SIZE - 1) / WARP_SIZE;
  for (bool any_polls = true; any_polls;) {
    any_polls = false;
    for (int turn = 0; turn < warps; ++turn) {
      any_polls |= Warp(*this, step_ > 0 ? turn : warps - 1 - turn).run();
    }
  }
}

// False when all have returned. As on a card, a barrier waits only for the threads that are left.
bool Scheduler::release_block_barrier() {
  Thread* const end = threads_ + thread_count_;
  Thread* const first = std::find_if(
      threads_, end, [](const Thread& thread) { return thread.state != State::returned; });
  if (first == end) return false;
  for (Thread* thread = threads_; thread != end; ++thread) {
    if (thread->state == State::returned) {
      if (!early_return_) early_return_ = {static_cast<int>(thread - threads_), first->barrier};
    } else if (thread != first) {
      if (!at_same_barrier(*first, *thread)) fail_at_barrier(*first, *thread);
      thread->state = State::ready;
    }
  }
  first->state = State::ready;
  return true;
}

void Scheduler::suspend_as(State state, SourceLine barrier) const {
  Thread& running = thread();
  running.state = state;
  running.barrier = barrier;
  running.fiber->suspend();
}

// An unchecked kernel spends most of its time on switching, so there a thread goes straight on to
// the next. Its warp then finds that the turn has been had.
void Scheduler::pass_turn(State state, SourceLine barrier) {
  Thread& running = thread();
  Thread* const next = &running + 1;
  if (checker_ != nullptr || place.rank + 1 == thread_count_ || next->state != State::ready ||
      !next->fiber->has_started() || thrown_) {
    return suspend_as(state, barrier);
  }
  running.state = state;
  running.barrier = barrier;
  ++place.rank;
  place.thread = next->index;
  if (place.rank + 1 < thread_count_) next[1].fiber->prefetch();
  running.fiber->hand_over_to(*next->fiber);
}

int Scheduler::count_votes(SourceLine barrier, bool vote) {
  votes_ += vote ? 1 : 0;
  pass_turn(State::at_block_barrier, barrier);
  return votes_counted_;
}

void wait_for_block(SourceLine barrier) { scheduler->pass_turn(State::at_block_barrier, barrier); }

int count_in_block(SourceLine barrier, bool vote) { return scheduler->count_votes(barrier, vote); }

void Scheduler::count_poll() {
  if (++polls_ % POLLS_IN_A_TURN == 0) suspend_as(State::polling, {});
}

AsyncCopies& Scheduler::async_copies() {
  async_copies_.resize(thread_count_);
  return async_copies_[place.rank];
}

void Scheduler::abandon_thread() const {
  for (;;) suspend_as(State::ready, {});
}

void Scheduler::on_signal(int signal, siginfo_t* details, void* context) {
  Scheduler* const self = scheduler;
  if (signal == ThreadWatch::TICK) {
    if (self == nullptr || pauses > 0) return;
    self->ticks_left_ = self->ticks_left_ - 1;
    if (self->ticks_left_ == 0 && self->checker_ != nullptr) self->checker_->give_up();
    if (self->ticks_left_ > -TICKS_OF_GRACE || !in_kernel) return;
  } else if (!in_kernel) {
    return CrashTrap::pass_on(signal, details, context);
  }
  // Tracing the calls of a thread that has spoilt its stack may crash again.
  if (Crash& crash = self->crash_; crash.signal == 0) {
    crash = {signal, self->thread().fiber->is_just_below_stack(details->si_addr), {}};
    backtrace(crash.calls.data(), crash.calls.size());
  }
  self->abandon_thread();
}

void Scheduler::fail_for_crash() {
  const Crash crash = std::exchange(crash_, {});
  const std::vector<const void*> calls(crash.calls.begin(), crash.calls.end());
  const Actor actor = running_thread(innermost_in_source(calls));
  if (crash.signal == ThreadWatch::TICK) throw NeverFinishes(overdue(actor, plan_.time_limit));
  throw Fault(finding_of(actor, deed_behind(crash.signal, crash.stack_is_full)));
}

void Scheduler::fail_at_barrier(const Thread& waiting, const Thread& other) const {
  const auto barrier = [](const Thread& thread) {
    return thread.state == State::at_block_barrier ? "__syncthreads() barrier" : "warp barrier";
  };
  place.rank = static_cast<int>(&waiting - threads_);
  throw Fault(finding_of(
      waiting.barrier,
      format("waits at this %s while %s waits at the %s of %s.\nAll must reach the same barrier.",
             barrier(waiting), thread_name(static_cast<int>(&other - threads_)).c_str(),
             barrier(other), place_of(other.barrier).c_str())));
}

}  // namespace emulator
