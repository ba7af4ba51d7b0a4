#include "src/explain/occupancy.h"

#include <algorithm>

#include "src/emulator/thread.h"
#include "src/explain/geometry.h"

namespace {

int round_up(int amount, int unit) { return divide_up(amount, unit) * unit; }

// Each of a multiprocessor's schedulers has a share of the registers, given out 256 at a time.
int blocks_by_registers(int capability, int registers, int per_thread, int block_warps) {
  const int schedulers = capability == 60 ? 2 : 4;
  const int per_warp = round_up(per_thread * cpu::WARP_SIZE, 256);
  return registers / schedulers / per_warp * schedulers / block_warps;
}

// From capability 8.0 on, CUDA keeps 1 KiB of each block's shared memory for itself.
int blocks_by_shared_memory(int capability, int bytes, int per_block) {
  return bytes / (capability >= 80 ? round_up(per_block + 1024, 128) : round_up(per_block, 256));
}

}  // namespace

std::optional<Capacity> capacity_of(int capability) {
  struct Row {
    int capability, threads, blocks, shared_kib;
  };
  static constexpr Row TABLE[] = {
      {50, 2048, 32, 64},   {52, 2048, 32, 96},   {53, 2048, 32, 64},   {60, 2048, 32, 64},
      {61, 2048, 32, 96},   {62, 2048, 32, 64},   {70, 2048, 32, 96},   {72, 2048, 32, 96},
      {75, 1024, 16, 64},   {80, 2048, 32, 164},  {86, 1536, 16, 100},  {87, 1536, 16, 164},
      {89, 1536, 24, 100},  {90, 2048, 32, 228},  {100, 2048, 32, 228}, {103, 2048, 32, 228},
      {110, 1536, 24, 228}, {120, 1536, 24, 100}, {121, 1536, 24, 100}};
  for (const Row& row : TABLE) {
    if (row.capability != capability) continue;
    return Capacity{row.threads, row.blocks, 65536, row.shared_kib * 1024};
  }
  return std::nullopt;
}

std::vector<Limit> limits_on_blocks(int capability, const Capacity& capacity, int block_threads,
                                    const std::optional<Footprint>& footprint) {
  const int warps = divide_up(block_threads, cpu::WARP_SIZE);
  std::vector<Limit> limits{{"threads", capacity.threads / cpu::WARP_SIZE / warps},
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
  return 1.0 * blocks * round_up(block_threads, cpu::WARP_SIZE) / capacity.threads;
}
