// What is known of each generation of GPU. A new one is one row in generations.cpp.
#pragma once

#include "src/product/card.h"

namespace profile {

// The constants of one card, from which its times are predicted. `make card-constants` measures
// them. Where no unit is named they are cycles of one multiprocessor.
struct Speeds {
  double multiprocessors, megahertz;
  double l1_kib, l2_mib;  // L1 has what shared memory leaves of its part
  double memory_gb_per_second;
  double launch_microseconds;
  double block_start, barrier;
  double float_multiply_add, double_multiply_add, int_multiply_add;  // of a warp
  double request, bank_pass;  // a load or store takes one request, or its passes if they are longer
  double l2_wait, main_memory_wait;

  // For a sector, on a multiprocessor that is alone, and on each when all are busy.
  double load_alone, load_together;
  double store_alone, store_together;
  double part_store_alone, part_store_together;  // a store that does not fill it
};

// What the predictions for a generation have been held against.
enum class Evidence { none, published_times, hardware };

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

  const Speeds* speeds = nullptr;  // of its usual card; with none, no time is predicted
  Evidence evidence = Evidence::none;
};

constexpr int REGISTERS_PER_MULTIPROCESSOR = 65536;  // in every generation

// Null for a capability that is not in the table.
const Generation* find_generation(int capability);

// Its own row, or else that of the newest generation before it.
const Generation& nearest_generation(int capability);

// Its own speeds, or else those of the nearest generation that has any. They then serve to weigh
// one count against another, but give no time.
Speeds speeds_like(int capability);

// The limit of the FP32 units at the card's rated clock.
double peak_gflops(const Card& card);

}  // namespace profile
