#include "src/profile/occupancy.h"

#include <algorithm>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/profile/generations.h"
#include "src/profile/trace.h"

namespace profile {
namespace {

int round_up(int amount, int unit) { return divide_up(amount, unit) * unit; }

// Each of a multiprocessor's schedulers has a share of the registers, given out 256 at a time.
int blocks_by_registers(int capability, int registers, int per_thread, int block_warps) {
  const int schedulers = nearest_generation(capability).schedulers;
  const int per_warp = round_up(per_thread * emulator::WARP_SIZE, 256);
  return registers / schedulers / per_warp * schedulers / block_warps;
}

int blocks_by_shared_memory(int capability, int bytes, int per_block) {
  const Generation& row = nearest_generation(capability);
  return bytes / round_up(per_block + row.shared_reserved_bytes, row.shared_unit_bytes);
}

}  // namespace

std::optional<Capacity> capacity_of(int capability) {
  const Generation* row = find_generation(capability);
  if (row == nullptr) return std::nullopt;
  return Capacity{row->threads, row->blocks, REGISTERS_PER_MULTIPROCESSOR, row->shared_kib * 1024};
}

std::vector<Limit> limits_on_blocks(int capability, const Capacity& capacity, int block_threads,
                                    const std::optional<Footprint>& footprint) {
  const int warps = divide_up(block_threads, emulator::WARP_SIZE);
  std::vector<Limit> limits{{"threads", capacity.threads / emulator::WARP_SIZE / warps},
                            {"blocks", capacity.blocks}};
  if (footprint && footprint->registers_per_thread > 0) {
    limits.push_back({"registers", blocks_by_registers(capability, capacity.registers,
                                                       footprint->registers_per_thread, warps)});
  }
  if (footprint && footprint->shared_bytes_per_block > 0) {
    limits.push_back({"shared memory", blocks_by_shared_memory(capability, capacity.shared_bytes,
                                                               footprint->shared_bytes_per_block)});
  }
  return limits;
}

int tightest(const std::vector<Limit>& limits) {
  int blocks = limits.front().blocks;
  for (const Limit& limit : limits) blocks = std::min(blocks, limit.blocks);
  return blocks;
}

std::string tightest_resources(const std::vector<Limit>& limits) {
  std::string names;
  for (const Limit& limit : limits) {
    if (limit.blocks != tightest(limits)) continue;
    if (!names.empty()) names += " and ";
    names += limit.resource;
  }
  return names;
}

double occupancy_of(int blocks, int block_threads, const Capacity& capacity) {
  return 1.0 * blocks * round_up(block_threads, emulator::WARP_SIZE) / capacity.threads;
}

Residency residency_of(int capability, const Capacity& capacity, int block_threads,
                       Residency known) {
  known.limits = limits_on_blocks(capability, capacity, block_threads, known.footprint);
  if (!known.footprint) return known;
  if (!known.blocks) known.blocks = tightest(known.limits);
  if (*known.blocks == 0) {
    throw KernelFault(format(
        "%d registers x %d threads cannot launch with %d bytes of shared memory: a multiprocessor "
        "has %d registers and %d bytes. Use fewer threads, or give each less to keep",
        known.footprint->registers_per_thread, block_threads,
        known.footprint->shared_bytes_per_block, capacity.registers, capacity.shared_bytes));
  }
  known.occupancy = occupancy_of(*known.blocks, block_threads, capacity);
  return known;
}

}  // namespace profile
