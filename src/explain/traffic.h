// Sums over the requests that the card executes, for a block or for a whole launch.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "src/explain/compiler_rules.h"
#include "src/explain/request_cost.h"
#include "src/explain/tracer.h"

namespace explain {

// Sums over warp-wide requests.
struct Tally {
  double requests = 0, sectors = 0, lines = 0, passes = 0;
  double waiting = 0;       // loads that find one of their sectors not yet in the cache
  double fetched = 0;       // sectors that their block had not loaded before
  double part_written = 0;  // sectors that a store does not fill
  double in_source = 0;     // requests, before the compiler drops or joins any

  void add(const Tally& other, double times = 1);
  double per_request(double sum) const { return requests > 0 ? sum / requests : 0; }
};

// What a block's global loads are for, which decides how long it waits for them.
struct Waits {
  double staged = 0;        // requests that bring data to shared memory
  double one_by_one = 0;    // those of them in a loop whose trips the compiler cannot count
  double for_tiles = 0;     // times that the slowest warp stands until such loads are back
  double direct_loads = 0;  // that warp's other global loads

  void add(const Waits& other, double times = 1);
};

struct Traffic {
  std::array<Tally, MEMORY_COUNT> loads, stores;  // by Memory
  std::vector<Tally> sites;                       // the same requests, by AccessSite
  double shared_passes_in_source = 0;
  Waits waits;
  double shuffles = 0;
  double phases = 0;           // of blocks, between barriers
  double loading_warps = 0;    // those that load anything
  double writing_threads = 0;  // those that store to C

  void add(const Traffic& other, double times);

  const Tally& loads_from(Memory memory) const { return loads[static_cast<int>(memory)]; }
  const Tally& stores_to(Memory memory) const { return stores[static_cast<int>(memory)]; }
  Tally global_loads() const;
  Tally shared_accesses() const;

  // As Nsight Compute counts them: with the shuffles, which use the same pipe.
  double shared_passes() const;
};

using Sectors = std::array<std::uint64_t, emulator::WARP_SIZE>;  // the one that each lane reads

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

  // The same, but the card's requests to A, B and C are put in a list, for add_request.
  void add_but_for_global(Phase& phase, std::vector<WarpRequest>& global);
  void add_request(const Request& request, int warp);

  // Of the same block. The two must have no matrix in common, since each has its own cache.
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

  void compile(Phase& phase, CompilerRules::Loops loops);
  int fetch(const Sectors& sectors, int memory);
  Waits waits_of(const std::vector<Request>& requests) const;
  bool has_spare_buffers() const;

  const Tracer& tracer_;
  const CompilerRules& compiler_;
  Traffic traffic_;
  std::vector<RecentCosts> costs_, costs_in_source_;  // by site
  std::bitset<MAX_BLOCK_THREADS> writers_;
  std::bitset<MAX_BLOCK_THREADS / emulator::WARP_SIZE> loaders_;
  std::array<RecentLoads, MEMORY_COUNT> recent_;
  // Each bit is one of 64 neighbouring sectors.
  std::array<std::unordered_map<std::uint64_t, std::uint64_t>, MEMORY_COUNT> fetched_;
};

}  // namespace explain
