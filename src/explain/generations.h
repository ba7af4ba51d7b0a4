// What is known of each generation of GPU. A new one is one row in generations.cpp.
#pragma once

#include <cstddef>

#include "src/product/card.h"

namespace explain {

// The rates and delays of one multiprocessor, in cycles, as `make card-constants` measures them.
struct Speeds {
  double hertz;
  double launch_seconds;
  double block_start, barrier;
  double float_multiply_add, double_multiply_add, int_multiply_add;  // of a warp
  double l2_wait, main_memory_wait;

  // On a multiprocessor that is alone, and on each of all when all are busy.
  struct Shared {
    double alone, together;
  };
  Shared sector_from_l2, sector_stored, part_stored;
  int multiprocessors;  // how many that was
};

struct Generation {
  int capability;  // 6.1 is 61

  // Of one multiprocessor.
  int threads, blocks, shared_kib;
  int schedulers;  // each has an equal share of the registers
  int fp32_units, fp64_units;

  // Shared memory is given out in units, and CUDA may keep some of each block's for itself.
  int shared_unit_bytes, shared_reserved_bytes;

  // Where it does not, every sector of a load comes from L2.
  bool l1_caches_global_loads;

  // Known only where they were measured, and 0 elsewhere: the bits of a line whose parities give
  // its bank of L1 tags (`make tag-banks`), and the L2 cache that a large B spills out of.
  unsigned tag_bank_masks[2];
  std::size_t l2_bytes;

  const Speeds* speeds = nullptr;  // with none, no time is predicted
};

constexpr int REGISTERS_PER_MULTIPROCESSOR = 65536;  // in every generation

// Null for a capability that is not in the table.
const Generation* find_generation(int capability);

// Its own row, or else that of the newest generation before it.
const Generation& nearest_generation(int capability);

// The limit of the FP32 units at the card's rated clock.
double peak_gflops(const Card& card);

}  // namespace explain
