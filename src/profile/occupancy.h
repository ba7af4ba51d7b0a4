// How many blocks a multiprocessor holds at once, and which of its resources runs out first.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/product/compiled_kernels.h"

namespace profile {

// What one multiprocessor has.
struct Capacity {
  int threads, blocks, registers, shared_bytes;
};

// Nothing for a compute capability that is not in the table. 6.1 is 61.
std::optional<Capacity> capacity_of(int capability);

struct Limit {
  const char* resource;
  int blocks;  // that this resource alone would allow
};

// With no footprint, only the limits of threads and blocks are given.
std::vector<Limit> limits_on_blocks(int capability, const Capacity& capacity, int block_threads,
                                    const std::optional<Footprint>& footprint);

int tightest(const std::vector<Limit>& limits);

// Such as "threads and registers".
std::string tightest_resources(const std::vector<Limit>& limits);

// The share of a multiprocessor's warps that so many blocks fill.
double occupancy_of(int blocks, int block_threads, const Capacity& capacity);

// One kernel on one multiprocessor.
struct Residency {
  std::optional<Footprint> footprint;
  std::vector<Limit> limits;  // empty when the card's capacity is unknown
  std::optional<int> blocks;
  std::optional<double> occupancy;
};

// Fills in what `known` lacks. Throws KernelFault if not one block fits.
Residency residency_of(int capability, const Capacity& capacity, int block_threads,
                       Residency known);

}  // namespace profile
