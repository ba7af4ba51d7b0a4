#include "src/profile/time_model.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <set>

#include "src/common/soft_maximum.h"

namespace profile {

namespace {

// These were fitted once, to the design set of tests/profile, and are the same for every kernel.
constexpr double INSTRUCTIONS_FOR_A_LOAD = 3.5;   // global, with its address; a store too
constexpr double INSTRUCTIONS_FOR_A_FILL = 12.5;  // a load for a tile, with its tests for edges
constexpr double CYCLES_FOR_A_WARPS_INSTRUCTION = 2;
constexpr int LOADS_IN_FLIGHT = 14;
constexpr double TRIPS_IN_FLIGHT = 1.75;  // of a loop whose trips the compiler cannot count
constexpr double OVERLAP = 3.25;          // the power in `overlapped`

// Once B has outgrown L2, this share of the waits are for main memory.
constexpr double MOST_SPILLED = 0.5;

// Warps start in step and share each line. L1 loses lines before all have used them if those in
// flight fill it, and the warps drift apart once they have fetched a few times its size.
constexpr double THRASHING_BEGINS = 0.75;
constexpr double THRASHING_ENDS = 1.05;
constexpr double L1S_FETCHED_IN_STEP = 6;

constexpr double LEAST_SECTORS_IN_A_FETCH = 1.7;  // L2 takes that long even for a lone sector

// A card's constant is for a store that repeats the one before. Any other takes twice as long. Only
// repeated stores show what a part-written sector costs a kernel that keeps its sums in memory.
constexpr double STORES_OF_NEW_DATA = 2;

constexpr double USABLE_BANDWIDTH = 0.85;  // of main memory's rated one

// A cause of lost time is named as the limit if it multiplies the time by more.
constexpr double NOTABLE_LOSS = 1.25;

double overlapped(std::initializer_list<double> cycles) { return soft_maximum(cycles, OVERLAP); }

double ramp(double value, double start, double end) {
  return std::clamp((value - start) / (end - start), 0.0, 1.0);
}

// L2 serves all the multiprocessors, so it is slower for each when many are busy.
double l2_cycles(double alone, double together, const Speeds& speeds, double busy_multiprocessors) {
  return std::max(alone, together * busy_multiprocessors / speeds.multiprocessors);
}

double bytes_of_b(const Work& work) {
  const auto element = static_cast<double>(size_of(work.type));
  return work.product ? element * work.product->k * work.product->n : 0;
}

// A sector comes from L2 once for a block, unless L1 has no room to keep it for the next warp.
Tally loads_from_l2(const Work& work, const Speeds& speeds, int resident) {
  Tally loads = work.block.global_loads;
  const double room = (1024 * speeds.l1_kib - 1.0 * resident * work.shared_bytes) / LINE_BYTES;
  double lost = 1;
  if (room > 0) {
    const double in_step = L1S_FETCHED_IN_STEP * room / std::max(1.0, resident * loads.fetches);
    lost = ramp(resident * work.lines_in_flight / room, THRASHING_BEGINS, THRASHING_ENDS) *
           std::max(0.0, 1 - in_step);
  }
  loads.fetched += lost * std::max(0.0, loads.sectors - loads.fetched);
  loads.fetches += lost * std::max(0.0, loads.lines - loads.fetches);
  return loads;
}

// Arrays that outgrow L2 come from main memory once, and B again for each wave of blocks.
double main_memory_seconds(const Work& work, const Speeds& speeds, double blocks_in_wave) {
  const auto blocks = static_cast<double>(work.blocks);
  const double moved =
      SECTOR_BYTES * blocks * (work.block.global_loads.fetched + work.block.global_stores.sectors);
  const double once = std::min(work.global_bytes, moved);
  double bytes = share_outgrown(once, speeds) * once;
  if (work.product) {
    const double share_of_b = std::min(1.0, blocks_in_wave * work.product->cols / work.product->n);
    bytes += share_outgrown(bytes_of_b(work), speeds) * bytes_of_b(work) *
             std::max(0.0, share_of_b * blocks / blocks_in_wave - 1);
  }
  return bytes / (USABLE_BANDWIDTH * 1e9 * speeds.memory_gb_per_second);
}

// What one block asks of its multiprocessor, in cycles.
struct Demand {
  double shared, global;   // passes over the banks that shared memory and L1 have in common
  double issue;            // of instructions
  double fetches, stores;  // to and from L2
  double one_warp;         // its instructions and its own loads, one after another
  double waiting;          // of all its warps, for tiles and barriers, with nothing else to do

  double busy() const { return overlapped({shared + global, issue, fetches + stores}); }
  double alone() const { return waiting + overlapped({busy(), one_warp}); }

  // While one block waits, the others work.
  double together(double blocks) const {
    if (blocks == 0) return 0;
    const double others = busy() * std::pow(std::pow(blocks, OVERLAP) - 1, 1 / OVERLAP);
    return overlapped({others, alone()});
  }
};

double latency_of(const Work& work, const Speeds& speeds) {
  const double spilled = MOST_SPILLED * share_outgrown(bytes_of_b(work), speeds);
  return speeds.l2_wait + spilled * (speeds.main_memory_wait - speeds.l2_wait);
}

double waiting_of(const Work& work, const Speeds& speeds, double load_cycles) {
  const Waits& waits = work.block.waits;
  const double times = waits.for_tiles / (waits.one_by_one > 0 ? TRIPS_IN_FLIGHT : 1);

  // A block that waits for a tile waits for the whole of it.
  const double transfers = work.block.global_loads.fetched * speeds.load_alone + load_cycles;
  return speeds.block_start + work.block.phases * speeds.barrier +
         times * latency_of(work, speeds) + (waits.for_tiles > 0 ? transfers : 0);
}

Demand demand_of(const Work& work, const Speeds& speeds, int schedulers, int resident,
                 double busy_multiprocessors) {
  const Traffic& block = work.block;
  const Tally& loads = block.global_loads;
  const Tally& stores = block.global_stores;
  const double load_cycles = bank_cycles(1, work.passes_for_a_load, speeds) * loads.requests;
  const Tally from_l2 = loads_from_l2(work, speeds, resident);
  // After a barrier all warps ask for a line at once, and so each must come back for it.
  const double replays = block.phases > 2 ? loads.requests - block.waits.staged : 0;

  const double steps =
      work.product ? 1.0 * divide_up(work.product->k, work.product->depth) * work.product->depth
                   : 0;
  const double warps = std::max(1.0, block.loading_warps);
  const double multiply_adds = work.outputs() * steps * warps;
  const double instructions =
      multiply_adds + block.shared_accesses().requests + block.shuffles +
      INSTRUCTIONS_FOR_A_FILL * block.waits.staged +
      INSTRUCTIONS_FOR_A_LOAD * (loads.requests - block.waits.staged + stores.requests);
  const double each_multiply_add = work.type == Type::float32   ? speeds.float_multiply_add
                                   : work.type == Type::float64 ? speeds.double_multiply_add
                                                                : speeds.int_multiply_add;

  Demand demand{};
  for (const Tally& shared : {block.shared_loads, block.shared_stores})
    demand.shared += bank_cycles(shared.requests, shared.passes, speeds);
  demand.shared += bank_cycles(block.shuffles, block.shuffles, speeds);
  // What comes from L2 is written to those banks too, a line in a pass.
  demand.global = load_cycles + speeds.bank_pass * (from_l2.fetched * SECTOR_BYTES / LINE_BYTES +
                                                    replays + stores.lines);
  demand.issue = std::max(instructions / schedulers, multiply_adds * each_multiply_add);
  demand.fetches = std::max(from_l2.fetched, LEAST_SECTORS_IN_A_FETCH * from_l2.fetches) *
                   l2_cycles(speeds.load_alone, speeds.load_together, speeds, busy_multiprocessors);
  demand.stores = store_cycles(stores, speeds, busy_multiprocessors);
  demand.one_warp = CYCLES_FOR_A_WARPS_INSTRUCTION * instructions / warps +
                    (block.waits.direct_loads / LOADS_IN_FLIGHT + block.waits.behind_stores) *
                        latency_of(work, speeds);
  demand.waiting = waiting_of(work, speeds, load_cycles);
  return demand;
}

Bottleneck busiest_part(const Demand& demand) {
  const double banks = demand.shared + demand.global;
  const double l2 = demand.fetches + demand.stores;
  if (demand.issue > std::max(banks, l2)) return Bottleneck::issue;
  if (l2 > banks && demand.stores > demand.fetches) return Bottleneck::global_stores;
  return banks > l2 && demand.shared > demand.global ? Bottleneck::shared_passes
                                                     : Bottleneck::global_loads;
}

}  // namespace

double lines_in_flight(const Tracer& tracer, const std::vector<Phase>& phases,
                       const Waits& of_block) {
  double most = 0;
  for (const Phase& phase : phases) {
    std::set<std::pair<int, std::int64_t>> lines;
    int burst = 1;
    for (const std::vector<Request>& requests : phase.warps) {
      int loads = 0;
      for (const Request& request : requests) {
        const AccessSite& site = tracer.sites()[request.site];
        if (site.is_shared || site.is_store || loads == LOADS_IN_FLIGHT) continue;
        burst = std::max(burst, ++loads);
        for (const std::int64_t offset : request.offsets) {
          if (offset != IDLE) lines.emplace(site.array, offset / LINE_BYTES);
        }
      }
    }
    // With no barrier to end it, the sample may stop short of a whole burst.
    const double whole = phases.size() > 1
                             ? burst
                             : std::clamp<double>(of_block.direct_loads, burst, LOADS_IN_FLIGHT);
    most = std::max(most, static_cast<double>(lines.size()) * whole / burst);
  }
  return most;
}

// Up to 4 outputs it fits in 32, and up to 64 in 128, which keep a multiprocessor full or at 16
// warps.
int usual_registers(const Work& work) {
  const double words = work.outputs() * static_cast<double>(size_of(work.type)) / BANK_BYTES;
  const int wanted = words <= 4 ? 32 : static_cast<int>(34 + 1.6 * words);
  const int warps = divide_up(work.threads(), emulator::WARP_SIZE);
  const int most =
      REGISTERS_PER_MULTIPROCESSOR / emulator::WARP_SIZE / (divide_up(warps, 4) * 4) / 8 * 8;
  return std::min({wanted, words <= 64 ? 128 : 255, most});
}

const char* name_of(Bottleneck limit) {
  constexpr const char* NAMES[] = {"shared-memory passes", "global loads", "global stores",
                                   "instruction issue",    "main memory",  "too few warps",
                                   "too few blocks"};
  return NAMES[static_cast<int>(limit)];
}

double share_outgrown(double bytes, const Speeds& speeds) {
  // A and C need room too, so B starts to spill at about half of the cache.
  constexpr double SPILL_BEGINS = 0.48;
  constexpr double SPILL_ENDS = 0.70;
  return ramp(bytes / (speeds.l2_mib * (1 << 20)), SPILL_BEGINS, SPILL_ENDS);
}

double bank_cycles(double requests, double passes, const Speeds& speeds) {
  return std::max(requests * speeds.request, passes * speeds.bank_pass);
}

// L2 takes a store a sector at a time, and must merge each sector that it does not fill.
double store_cycles(const Tally& stores, const Speeds& speeds, double busy_multiprocessors) {
  const double whole =
      l2_cycles(speeds.store_alone, speeds.store_together, speeds, busy_multiprocessors);
  const double part =
      l2_cycles(speeds.part_store_alone, speeds.part_store_together, speeds, busy_multiprocessors);
  return stores.sectors * whole * STORES_OF_NEW_DATA + stores.part_written * (part - whole);
}

std::optional<PredictedTime> predict_time(const Work& work, const Target& target) {
  if (!target.speeds || !target.capability || !target.capacity || !target.multiprocessors)
    return std::nullopt;
  const Speeds& speeds = *target.speeds;
  const int multiprocessors = *target.multiprocessors;
  const int resident =
      tightest(limits_on_blocks(*target.capability, *target.capacity, work.threads(),
                                Footprint{work.registers, work.shared_bytes}));
  if (resident == 0) return std::nullopt;

  const long long blocks = work.blocks;
  const auto rounds = divide_up<long long>(blocks, multiprocessors);
  const Demand demand =
      demand_of(work, speeds, nearest_generation(*target.capability).schedulers,
                static_cast<int>(std::min<long long>(resident, rounds)),
                static_cast<double>(std::min<long long>(blocks, multiprocessors)));
  const long long full_waves = rounds / resident;
  const double of_mean_blocks = static_cast<double>(full_waves) * demand.together(resident) +
                                demand.together(static_cast<double>(rounds % resident));
  // Edge blocks bring the mean down, but the busiest multiprocessor has at least one whole block.
  const double cycles =
      of_mean_blocks * (1 + (work.whole_block_ratio - 1) / static_cast<double>(rounds));

  const double steady = demand.together(resident) / resident;
  const double lost_to_blocks = cycles / (steady * static_cast<double>(blocks) / multiprocessors);
  const double lost_to_waiting = steady / demand.busy();
  Bottleneck limit = busiest_part(demand);
  if (std::max(lost_to_blocks, lost_to_waiting) > NOTABLE_LOSS) {
    limit = lost_to_blocks > lost_to_waiting ? Bottleneck::few_blocks : Bottleneck::few_warps;
  }
  const double on_chip = cycles / (1e6 * speeds.megahertz);
  const double off_chip = main_memory_seconds(work, speeds, 1.0 * resident * multiprocessors);
  if (off_chip > on_chip) limit = Bottleneck::main_memory;
  return PredictedTime{speeds.launch_microseconds / 1e6 + overlapped({on_chip, off_chip}), limit,
                       resident};
}

}  // namespace profile
