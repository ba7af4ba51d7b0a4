#include "src/explain/time_model.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "src/explain/geometry.h"
#include "src/explain/occupancy.h"

namespace explain {

namespace {

// These were fitted once, to the design set of tests/profile, and are the same for every kernel.
constexpr double INSTRUCTIONS_FOR_A_LOAD = 3.5;   // global, with its address; a store too
constexpr double INSTRUCTIONS_FOR_A_FILL = 12.5;  // a load for a tile, with its tests for edges
constexpr double CYCLES_FOR_A_WARPS_INSTRUCTION = 2;
constexpr double LOADS_IN_FLIGHT = 14;
constexpr double TRIPS_IN_FLIGHT = 2;  // of a loop whose trips the compiler cannot count
constexpr double OVERLAP = 3;          // the power in `overlapped`

// Once B has outgrown L2, this share of the waits are for main memory.
constexpr double MOST_SPILLED = 0.5;

// A cause of lost time is named as the limit if it multiplies the time by more.
constexpr double NOTABLE_LOSS = 1.25;

// Things that go on at once get in each other's way, so they take somewhat longer than the longest.
double overlapped(std::initializer_list<double> cycles) {
  double sum = 0;
  for (const double part : cycles) sum += std::pow(part, OVERLAP);
  return std::pow(sum, 1 / OVERLAP);
}

// L2 serves all the multiprocessors, so it is slower for each when many are busy.
double cycles_of(const Speeds::Shared& cost, const Speeds& speeds, double busy_multiprocessors) {
  return std::max(cost.alone, cost.together * busy_multiprocessors / speeds.multiprocessors);
}

// What one block asks of its multiprocessor, in cycles.
struct Demand {
  double shared, global;   // passes over the banks that shared memory and L1 have in common
  double issue;            // of instructions
  double fetches, stores;  // to and from L2
  double one_warp;         // its instructions, one after another
  double waiting;          // for global loads and barriers, with nothing else to do

  double busy() const { return overlapped({shared + global, issue, fetches + stores}); }
  double alone() const { return waiting + overlapped({busy(), one_warp}); }

  // While one block waits, the others work.
  double together(double blocks) const {
    if (blocks == 0) return 0;
    const double others = busy() * std::pow(std::pow(blocks, OVERLAP) - 1, 1 / OVERLAP);
    return overlapped({others, alone()});
  }
};

double waiting_of(const Work& work, const Generation& card, double tag_and_bank_passes) {
  const Speeds& speeds = *card.speeds;
  const Waits& waits = work.block.waits;
  const double b_bytes = static_cast<double>(size_of(work.type)) * work.shape.k * work.shape.n;
  const double spilled = MOST_SPILLED * share_outgrown(b_bytes, card);
  const double one_wait = speeds.l2_wait + spilled * (speeds.main_memory_wait - speeds.l2_wait);
  const double times = waits.for_tiles / (waits.one_by_one > 0 ? TRIPS_IN_FLIGHT : 1) +
                       waits.direct_loads / LOADS_IN_FLIGHT;

  // A block that waits for a tile waits for the whole of it.
  const double transfers =
      work.block.global_loads().fetched * speeds.sector_from_l2.alone + tag_and_bank_passes;
  return speeds.block_start + work.block.phases * speeds.barrier + times * one_wait +
         (waits.for_tiles > 0 ? transfers : 0);
}

Demand demand_of(const Work& work, const Generation& card, double busy_multiprocessors) {
  const Speeds& speeds = *card.speeds;
  const Traffic& block = work.block;
  const Tally loads = block.global_loads();
  const Tally& stores = block.stores_to(Memory::c);
  double load_passes = 0;
  for (const Memory matrix : {Memory::a, Memory::b, Memory::c}) {
    load_passes +=
        block.loads_from(matrix).requests * work.tags[static_cast<int>(matrix)].hit_passes;
  }

  const double steps = 1.0 * divide_up(work.shape.k, work.tiling.depth) * work.tiling.depth;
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
  demand.shared = block.shared_accesses().passes + block.shuffles;
  // What comes from L2 is written to those banks too, a line in a pass.
  demand.global = load_passes + loads.fetched * SECTOR_BYTES / LINE_BYTES + stores.lines;
  demand.issue = std::max(instructions / card.schedulers, multiply_adds * each_multiply_add);
  demand.fetches = loads.fetched * cycles_of(speeds.sector_from_l2, speeds, busy_multiprocessors);
  demand.stores = store_cycles(stores, speeds, busy_multiprocessors);
  demand.one_warp = CYCLES_FOR_A_WARPS_INSTRUCTION * instructions / warps;
  demand.waiting = waiting_of(work, card, load_passes);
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
  constexpr const char* NAMES[] = {"shared-memory passes", "global loads",  "global stores",
                                   "instruction issue",    "too few warps", "too few blocks"};
  return NAMES[static_cast<int>(limit)];
}

double share_outgrown(double b_bytes, const Generation& card) {
  // A and C need room too, so B starts to spill at about half of the cache.
  constexpr double SPILL_BEGINS = 0.48;
  constexpr double SPILL_ENDS = 0.70;
  const double share_of_l2 = b_bytes / static_cast<double>(card.l2_bytes);
  return std::clamp((share_of_l2 - SPILL_BEGINS) / (SPILL_ENDS - SPILL_BEGINS), 0.0, 1.0);
}

// A store travels a line at a time, and L2 must merge each sector that it does not fill.
double store_cycles(const Tally& stores, const Speeds& speeds, double busy_multiprocessors) {
  const double whole = cycles_of(speeds.sector_stored, speeds, busy_multiprocessors);
  const double part = cycles_of(speeds.part_stored, speeds, busy_multiprocessors);
  return stores.lines * whole * LINE_BYTES / SECTOR_BYTES + stores.part_written * (part - whole);
}

std::optional<PredictedTime> predict_time(const Work& work, int capability, int multiprocessors) {
  const Generation* card = find_generation(capability);
  if (card == nullptr || card->speeds == nullptr) return std::nullopt;
  const int resident =
      tightest(limits_on_blocks(capability, capacity_of(capability).value_or(Capacity{}),
                                work.threads(), Footprint{work.registers, work.shared_bytes}));
  if (resident == 0) return std::nullopt;

  const long long blocks = geometry_of(work.tiling, work.shape).blocks;
  const long long rounds = rounds_of(blocks, multiprocessors).count;
  const Demand demand =
      demand_of(work, *card, static_cast<double>(std::min<long long>(blocks, multiprocessors)));
  const long long full_waves = rounds / resident;
  const double of_mean_blocks = static_cast<double>(full_waves) * demand.together(resident) +
                                demand.together(static_cast<double>(rounds % resident));
  // Edge blocks bring the mean down, but the busiest multiprocessor has at least one whole block.
  const double cycles = of_mean_blocks * (1 + (work.fullest - 1) / static_cast<double>(rounds));

  const double steady = demand.together(resident) / resident;
  const double lost_to_blocks = cycles / (steady * static_cast<double>(blocks) / multiprocessors);
  const double lost_to_waiting = steady / demand.busy();
  Bottleneck limit = busiest_part(demand);
  if (std::max(lost_to_blocks, lost_to_waiting) > NOTABLE_LOSS) {
    limit = lost_to_blocks > lost_to_waiting ? Bottleneck::few_blocks : Bottleneck::few_warps;
  }
  return PredictedTime{card->speeds->launch_seconds + cycles / card->speeds->hertz, limit,
                       resident};
}

}  // namespace explain
