#include "src/emulator/emulator.h"

#include <algorithm>
#include <cstring>
#include <exception>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/emulator/crash_trap.h"
#include "src/emulator/fiber.h"
#include "src/emulator/shared_memory.h"
#include "src/emulator/thread.h"
#include "src/kernel.h"

namespace cpu {

ThreadPlace place;

namespace {

constexpr unsigned MAX_BLOCK_Z = 64;
constexpr unsigned MAX_GRID_X = 2147483647;

enum class State { ready, at_warp_barrier, at_block_barrier, returned };

struct Thread {
  std::unique_ptr<Fiber> fiber;  // kept from one launch to the next
  Index index{};
  State state = State::returned;
  SourceLine barrier{};
  unsigned awaited_lanes = 0;
  std::uint64_t offered = 0;
};

std::vector<Thread> threads(MAX_BLOCK_THREADS);
ThreadOrder thread_order = ThreadOrder::ascending;
const std::function<void()>* body = nullptr;
std::exception_ptr thrown_by_body;
const char* misdeed = nullptr;  // of a thread that was stopped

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
    } catch (...) {
      thrown_by_body = std::current_exception();  // it cannot unwind into another stack
    }
    suspend_as(State::returned, {});
  }
}

void check_limit(const char* what, unsigned long long value, unsigned limit) {
  if (value >= 1 && value <= limit) return;
  throw KernelFault(format("the launch has %llu %s; CUDA allows 1 to %u", value, what, limit));
}

void check_launch(Extent grid, Extent block) {
  check_limit("threads along a block's x", block.x, MAX_BLOCK_THREADS);
  check_limit("threads along a block's y", block.y, MAX_BLOCK_THREADS);
  check_limit("threads along a block's z", block.z, MAX_BLOCK_Z);
  check_limit("threads in a block", 1ULL * block.x * block.y * block.z, MAX_BLOCK_THREADS);
  check_limit("blocks along the grid's x", grid.x, MAX_GRID_X);
  check_limit("blocks along the grid's y", grid.y, MAX_GRID_Y);
  check_limit("blocks along the grid's z", grid.z, MAX_GRID_Y);
}

std::string describe(const Thread& thread) {
  const std::string name =
      format("thread (%u, %u, %u)", thread.index.x, thread.index.y, thread.index.z);
  if (thread.state == State::returned) return name + " has returned";
  return format(
      "%s waits at the %s of %s:%d", name.c_str(),
      thread.state == State::at_block_barrier ? "__syncthreads() barrier" : "warp barrier",
      thread.barrier.file, thread.barrier.line);
}

[[noreturn]] void fail_at_barrier(const Thread& waiting, const Thread& other) {
  throw KernelFault(format("in block (%u, %u, %u), %s while %s; all must reach the same barrier",
                           place.block.x, place.block.y, place.block.z, describe(other).c_str(),
                           describe(waiting).c_str()));
}

[[noreturn]] void fail_for_misdeed() {
  throw KernelFault(format("in block (%u, %u, %u), thread (%u, %u, %u) %s", place.block.x,
                           place.block.y, place.block.z, place.thread.x, place.thread.y,
                           place.thread.z, std::exchange(misdeed, nullptr)));
}

void stop_for_crash(int signal) {
  stop_kernel(signal == SIGFPE ? "divides an integer by zero"
                               : "uses an illegal or misaligned address; check its indices");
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

// Frees the lanes whose partners have all arrived. False if no lane is at a warp barrier.
bool release_warp_barriers(Thread* warp, int lanes) {
  unsigned waiting = 0;
  unsigned elsewhere = 0;
  for (int lane = 0; lane < lanes; ++lane) {
    if (warp[lane].state == State::at_warp_barrier) waiting |= 1U << lane;
    if (warp[lane].state == State::at_block_barrier) elsewhere |= 1U << lane;
  }
  if (waiting == 0) return false;

  bool released = false;
  for (int lane = 0; lane < lanes; ++lane) {
    if (warp[lane].state != State::at_warp_barrier) continue;
    bool complete = (warp[lane].awaited_lanes & elsewhere) == 0;
    // A partner that waits with another mask is at another barrier, and has yet to come here.
    for (unsigned rest = warp[lane].awaited_lanes & waiting; rest != 0; rest &= rest - 1) {
      complete &= warp[__builtin_ctz(rest)].awaited_lanes == warp[lane].awaited_lanes;
    }
    if (complete) warp[lane].state = State::ready;
    released |= complete;
  }
  if (released) return true;
  const int other = elsewhere != 0 ? __builtin_ctz(elsewhere) : 31 - __builtin_clz(waiting);
  fail_at_barrier(warp[__builtin_ctz(waiting)], warp[other]);
}

// Each warp runs as far as it can before the next starts, which exposes a missing barrier.
void run_warp(int first, int lanes) {
  do {
    for (int turn = 0; turn < lanes; ++turn) {
      place.rank = first + in_order(turn, lanes);
      Thread& thread = threads[place.rank];
      if (thread.state != State::ready) continue;
      place.thread = thread.index;
      thread.fiber->resume();
      if (misdeed != nullptr) fail_for_misdeed();
      if (thrown_by_body) std::rethrow_exception(std::exchange(thrown_by_body, nullptr));
    }
  } while (release_warp_barriers(&threads[first], lanes));
}

// One launch, which leaves the emulator fit for the next however it ends.
class Launch {
 public:
  Launch(Extent grid, Extent block, const std::function<void()>& thread_body) {
    check_launch(grid, block);
    place.grid_extent = grid;
    place.block_extent = block;
    body = &thread_body;
    count_ = static_cast<int>(block.x * block.y * block.z);
    for (int i = 0; i < count_; ++i) {
      const unsigned rank = i;
      threads[i].index = {rank % block.x, rank / block.x % block.y, rank / block.x / block.y};
      if (!threads[i].fiber) threads[i].fiber = std::make_unique<Fiber>(fiber_main);
    }
  }

  ~Launch() {
    for (int i = 0; i < count_; ++i) {
      if (threads[i].state != State::returned) threads[i] = {};  // stranded inside the kernel
    }
  }

  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  void run_block(Index block) {
    place.block = block;
    shared_.poison();
    const int warps = (count_ + WARP_SIZE - 1) / WARP_SIZE;
    for (place.barriers_passed = 0;; ++place.barriers_passed) {
      for (int i = 0; i < count_; ++i) threads[i].state = State::ready;
      for (int turn = 0; turn < warps; ++turn) {
        const int first = in_order(turn, warps) * WARP_SIZE;
        run_warp(first, std::min(WARP_SIZE, count_ - first));
      }
      if (!all_wait_at_one_barrier()) return;
    }
  }

 private:
  // False when all have returned. Anything between is a fault.
  bool all_wait_at_one_barrier() const {
    const auto end = threads.begin() + count_;
    const auto waiting = std::find_if(
        threads.begin(), end, [](const Thread& thread) { return thread.state != State::returned; });
    if (waiting == end) return false;
    for (auto thread = threads.begin(); thread != end; ++thread) {
      if (!at_same_barrier(*waiting, *thread)) fail_at_barrier(*waiting, *thread);
    }
    return true;
  }

  SharedMemoryLoan shared_;
  CrashTrap trap_{stop_for_crash};
  int count_ = 0;
};

}  // namespace

void set_thread_order(ThreadOrder order) { thread_order = order; }

void emulate(Extent grid, Extent block, const std::function<void()>& thread_body) {
  Launch launch(grid, block, thread_body);
  for (unsigned z = 0; z < grid.z; ++z) {
    for (unsigned y = 0; y < grid.y; ++y) {
      for (unsigned x = 0; x < grid.x; ++x) launch.run_block({x, y, z});
    }
  }
}

void emulate_block(Extent grid, Extent block, unsigned x, unsigned y,
                   const std::function<void()>& thread_body) {
  Launch launch({}, block, thread_body);
  place.grid_extent = grid;
  launch.run_block({x, y, 0});
}

void stop_kernel(const char* what_thread_did) {
  misdeed = what_thread_did;
  suspend_as(State::ready, {});
}

void wait_for_block(SourceLine barrier) { suspend_as(State::at_block_barrier, barrier); }

void wait_for_warp(unsigned lanes, SourceLine barrier) {
  threads[place.rank].awaited_lanes = lanes;
  suspend_as(State::at_warp_barrier, barrier);
}

std::uint64_t exchange_in_warp(unsigned lanes, std::uint64_t value, int source, SourceLine where) {
  threads[place.rank].offered = value;
  wait_for_warp(lanes, where);
  const std::uint64_t received = threads[place.rank / WARP_SIZE * WARP_SIZE + source].offered;
  wait_for_warp(lanes, where);  // no lane may offer again until all have read
  return received;
}

}  // namespace cpu
