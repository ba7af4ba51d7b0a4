// Runs CUDA kernel source on the CPU: one block after another, one fiber for each thread.
// Where the kernel is a traced copy, every access is checked as well (checker.h).
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "src/emulator/include/emulator/shared_memory.h"
#include "src/emulator/include/emulator/thread.h"
#include "src/emulator/verdict.h"

namespace emulator {

struct Observer;
class Checker;
class Scheduler;

struct Span {
  const void* start = nullptr;
  std::size_t bytes = 0;
};

// What a whole program knows of the addresses that lie in none of its arrays.
struct OtherMemory {
  virtual ~OtherMemory() = default;
  // A literal or a table that the compiler would have put on the GPU.
  virtual bool is_constant(const void* address) const = 0;
  // Ends the sentence "thread (0, 0) reads ...".
  virtual std::string describe(const void* address) const = 0;
};

struct LaunchPlan {
  Extent grid, block;
  std::size_t shared_bytes = 0;                   // dynamic
  std::size_t shared_limit = MOST_STATIC_SHARED;  // on that, until the host asks for more
  std::optional<Index> only_block{};              // its grid may be past CUDA's limits
  bool bounds_only = false;  // look for no races, and no reads of what is unwritten
  double time_limit = 2;     // seconds of CPU time in which a block must make progress
  Observer* observer = nullptr;
  Span arguments{};                // host memory that the threads may read
  bool knows_registers = true;     // if not, large local arrays in a large block cannot be judged
  std::size_t stack_bytes = 1024;  // a card's, for each thread
  const OtherMemory* other_memory = nullptr;  // with none, any static variable is the GPU's
};

using ThreadBody = std::function<void()>;

// Between barriers, threads run one at a time in this order. Blocks always run first to last.
enum class ThreadOrder { ascending, descending };
void set_thread_order(ThreadOrder order);

// A launch whose blocks are run one by one, on the calling thread. A function throws Fault at the
// first thing that breaks a rule of CUDA, or NotEmulated.
class Launch {
 public:
  explicit Launch(const LaunchPlan& plan);
  ~Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  void check_block(Index block, const ThreadBody& body);
  // The checker is told that it will not see this block.
  void run_unchecked(Index block, const ThreadBody& body);
  // Throws what could be put off until now.
  void finish();

  // In the blocks checked so far, which is a measure of what checking them cost.
  std::uint64_t accesses() const;

 private:
  const LaunchPlan& plan_;
  std::unique_ptr<Checker> checker_;
  std::unique_ptr<Scheduler> scheduler_;
};

// Blocks are numbered with x counting fastest.
std::uint64_t block_count(Extent grid);
Index block_numbered(std::uint64_t number, Extent grid);

// Calls `body` once for each thread of the grid, with threadIdx and its kin set.
void emulate(const LaunchPlan& plan, const ThreadBody& body);
void emulate(Extent grid, Extent block, const ThreadBody& body);

// For a body that is itself traced, and holds the kernel's arguments by value.
template <typename Body>
void emulate_closure(LaunchPlan plan, const Body& body) {
  plan.arguments = {&body, sizeof body};
  emulate(
      plan, [&body]() __attribute__((no_sanitize_thread)) { body(); });
}

// For an Observer's own work, which must not be cut short: while one exists, the time limit waits.
class PausedClock {
 public:
  PausedClock();
  ~PausedClock();
  PausedClock(const PausedClock&) = delete;
  PausedClock& operator=(const PausedClock&) = delete;
};

// For an Observer: throws a Fault that names the running thread and its line.
[[noreturn]] void stop_kernel(const std::string& what_thread_did);

}  // namespace emulator
