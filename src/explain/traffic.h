// A whole launch's memory accesses, counted by tracing a few blocks of a small product.
#pragma once

#include <array>
#include <functional>
#include <map>

#include "src/emulator/tracer.h"
#include "src/explain/request_cost.h"
#include "src/harness/kernel_code.h"

// Sums over warp-wide requests.
struct Tally {
  double requests = 0, sectors = 0, lines = 0, passes = 0;
  double waiting = 0;  // loads that find one of their sectors not yet in the cache

  void add(const Tally& other, double times = 1);
  double per_request(double sum) const { return requests > 0 ? sum / requests : 0; }
};

struct Traffic {
  std::array<Tally, cpu::MEMORY_COUNT> loads, stores;  // by cpu::Memory
  double writing_threads = 0;                          // those that store to C

  void add(const Traffic& other, double times);

  const Tally& loads_from(cpu::Memory memory) const { return loads[static_cast<int>(memory)]; }
  const Tally& stores_to(cpu::Memory memory) const { return stores[static_cast<int>(memory)]; }
  Tally global_loads() const;
  Tally shared_accesses() const;
};

// Traces the block that computes one tile of a small product. Throws KernelFault.
void trace_tile(const KernelCode& traced, Type type, const Shape& small, int tile_row, int tile_col,
                const std::function<void(const cpu::Request&)>& report);

// Counts one kernel's traffic for any shape, in a time that does not grow with the shape.
class TrafficCounter {
 public:
  // Both throw KernelFault.
  TrafficCounter(const KernelCode& traced, Type type);
  Traffic count(const Shape& shape);

  // Elements of k after which the kernel's requests repeat.
  int depth_period() const { return depth_period_; }

 private:
  Traffic count_at_depth(const Shape& shape, int k);
  const Traffic& count_tile(const Shape& small, int tile_row, int tile_col);
  int find_depth_period();
  int find_least_depth();

  KernelCode code_;
  Type type_;
  std::map<std::array<int, 8>, Traffic> tiles_;
  int depth_period_;
  int least_depth_;  // from which each period of k adds the same
};
