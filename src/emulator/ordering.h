// Whether CUDA guarantees that an earlier access is over before the running thread's next one.
// The emulator happens to run them in order; a race is two accesses that only luck puts so.
#pragma once

#include <array>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "src/emulator/array.h"
#include "src/emulator/include/emulator/thread.h"

namespace emulator {

// One for each launch.
class Ordering {
 public:
  Ordering();

  void begin_block();
  void skip_block() { has_skipped_blocks_ = true; }
  void pass_barrier();
  void pass_warp_barrier(int warp, unsigned lanes);

  // A fence and then a store to a flag publish what came before, to whoever reads that flag.
  void fence(bool whole_device);
  void release(const void* flag, Space space);
  void acquire(const void* flag);
  bool has_fences() const { return has_fences_; }

  Time now() const { return now_; }
  Time launch_start() const { return launch_start_; }
  Time block_start() const { return block_start_; }
  Time barrier_time() const { return barrier_time_; }
  Index block_at(Time time) const;

  // Anything before `horizon` is over: the launch's start, or for shared memory the block's.
  bool precedes(Stamp earlier, Time horizon) const {
    if (earlier.time < barrier_time_) {
      if (earlier.time >= block_start_ || earlier.time < horizon) return true;
    } else if (earlier.rank == static_cast<unsigned>(place.rank)) {
      return earlier.time != IN_FLIGHT;
    } else if (earlier.time < last_warp_barrier_ && has_met(earlier)) {
      return true;
    }
    // A block that was not checked may have passed the word on.
    return has_fences_ &&
           (is_published(earlier) || (has_skipped_blocks_ && earlier.time < block_start_));
  }

 private:
  // For a block's start and one of its warps, or ALL_WARPS: until when its accesses are over.
  using Knowledge = std::map<std::pair<Time, int>, Time>;
  static constexpr int ALL_WARPS = -1;

  using LaneTimes = std::array<Time, WARP_SIZE>;

  struct Block {
    Time start;
    Index index;
  };

  static Time tick();
  static void learn(Knowledge& known, const Knowledge& news);
  const Block& block_of(Time time) const;
  bool has_met(Stamp earlier) const;
  bool is_published(Stamp earlier) const;

  Time now_, launch_start_;
  Time block_start_ = 0, barrier_time_ = 0, last_warp_barrier_ = 0;
  std::vector<Block> blocks_;
  std::vector<LaneTimes> met_;  // for each thread, when it last heard from each lane of its warp

  bool has_fences_ = false, has_skipped_blocks_ = false;
  Time block_fence_ = NEVER, device_fence_ = NEVER;
  Knowledge known_to_block_;
  std::map<int, Knowledge> known_to_warps_;  // until the next barrier shares it
  std::unordered_map<const void*, Knowledge> flags_;
};

}  // namespace emulator
