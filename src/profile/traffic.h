// Sums over the requests that the card executes, for a block or for a whole launch.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "src/profile/compiler_rules.h"
#include "src/profile/request_cost.h"
#include "src/profile/tracer.h"

namespace profile {

// Sums over warp-wide requests.
struct Tally {
  double requests = 0, sectors = 0, lines = 0, passes = 0;
  double waiting = 0;       // loads that find one of their sectors not yet in the cache
  double fetched = 0;       // sectors that their block had not loaded before
  double fetches = 0;       // requests to L2 for those, one for each line in a load
  double part_written = 0;  // sectors that a store does not fill
  double in_source = 0;     // requests, before the compiler drops or joins any

  void add(const Tally& other, double times = 1);
  double per_request(double sum) const { return requests > 0 ? sum / requests : 0; }
};

// What a block's global loads are for, which decides how long it waits for them.
struct Waits {
  double staged = 0;         // requests that bring data to shared memory
  double one_by_one = 0;     // those of them in a loop whose trips the compiler cannot count
  double for_tiles = 0;      // times that the slowest warp stalls until such loads are back
  double direct_loads = 0;   // that warp's other global loads
  double behind_stores = 0;  // times that these cannot start early, since a store may change them

  void add(const Waits& other, double times = 1);
};

struct Traffic {
  Tally global_loads, global_stores, shared_loads, shared_stores;
  std::vector<Tally> sites;           // the same requests, by AccessSite
  std::vector<Tally> loads_by_array;  // and the loads among them
  double shared_passes_in_source = 0;
  Waits waits;
  double shuffles = 0;
  double predicated_off = 0;   // accesses to shared memory that a warp executes with no lane
  double phases = 0;           // of blocks, between barriers
  double loading_warps = 0;    // those that load anything
  double writing_threads = 0;  // those that store to global memory

  void add(const Traffic& other, double times);

  Tally loads_from(int array) const;
  Tally shared_accesses() const;
  double requests() const;  // all but the global stores

  // As Nsight Compute counts them: with the shuffles and idle accesses, which use the same pipe.
  double shared_passes() const;
};

using Sectors = std::array<std::uint64_t, WARP_SIZE>;  // the one that each lane reads

struct WarpRequest {
  int warp;
  Request request;
};

// Adds up the phases of one block.
class BlockCounter {
 public:
  BlockCounter(const Tracer& tracer, const CompilerRules& compiler)
      : tracer_(tracer), compiler_(compiler) {}

  // Takes the source's requests, and leaves the card's in their place.
  void add(Phase& phase, CompilerRules::Loops loops = CompilerRules::Loops::as_written);

  // The same, but the card's requests to global memory are put in a list, for add_request.
  void add_but_for_global(Phase& phase, std::vector<WarpRequest>& global);
  void add_request(const Request& request, int warp);

  // Of the same block. The two must have no global array in common, since each has its own cache.
  void add(const BlockCounter& other);

  Traffic traffic() const;

 private:
  // Loads are issued in bursts, so a sector that one asks for is still on its way for the next few.
  class RecentLoads {
   public:
    // Whether some lane reads a sector that is new to it, or was so within the burst.
    bool must_wait(const Sectors& sectors, int warp);

   private:
    static constexpr int BURST = 3;  // the length that suits an H100's times
    std::array<Sectors, BURST> sectors_{};
    std::array<int, BURST> warps_{};
    std::size_t count_ = 0;
  };

  struct CachedArray {
    // Marks them as loaded, and tallies those that were not.
    void fetch(const Sectors& sectors, Tally& tally);

    RecentLoads recent;
    std::unordered_map<std::uint64_t, std::uint64_t> loaded;  // a bit for each of 64 sectors
  };

  void compile(Phase& phase, CompilerRules::Loops loops);
  Waits waits_of(const std::vector<Request>& requests, bool has_spare_buffers) const;
  double count_predicated_off(const Phase& phase) const;
  bool has_spare_buffers(const Phase& phase) const;

  const Tracer& tracer_;
  const CompilerRules& compiler_;
  Traffic traffic_;
  Waits waits_in_phase_;
  std::vector<RecentCosts> costs_, costs_in_source_;  // by site
  std::bitset<MOST_THREADS> writers_;
  std::bitset<MOST_THREADS / WARP_SIZE> loaders_;
  std::vector<CachedArray> cached_;  // by array
};

// The phase that multiplies two shared tiles is the largest, and mostly the same as the last time.
class SharedPhaseMemo {
 public:
  SharedPhaseMemo(const Tracer& tracer, const CompilerRules& compiler)
      : tracer_(tracer), compiler_(compiler) {}

  // Does nothing, and gives false, unless all its requests are to shared memory.
  bool add(Phase& phase, BlockCounter& counter);

 private:
  struct Counted {
    Phase source;
    BlockCounter counter;
  };

  const Tracer& tracer_;
  const CompilerRules& compiler_;
  std::optional<Counted> last_;
};

}  // namespace profile
