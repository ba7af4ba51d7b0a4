// The time of a kernel that has never run, from its counts and the card's constants.
// docs/model.md gives the terms, and their errors.
#pragma once

#include <optional>
#include <vector>

#include "src/product/element_type.h"
#include "src/profile/target.h"
#include "src/profile/traffic.h"

namespace profile {

// A trace shows no arithmetic. That of a matrix product follows from its sizes.
struct TiledProduct {
  int m, n, k;
  int rows, cols, depth;  // of C that a block computes, and of k that it takes in a step
};

// A launch, as the model sees it. Advice tries changes on a copy.
struct Work {
  int threads_x, threads_y;
  long long blocks;
  Type type;
  int registers;
  int shared_bytes;
  double global_bytes;  // of all the arrays that it uses
  std::optional<TiledProduct> product;

  Traffic block{};               // of the mean block
  double whole_block_ratio = 1;  // a whole block's requests over those, which edges bring down
  double passes_for_a_load = 1;  // of global memory, over the tags or the banks
  double lines_in_flight = 0;    // cache lines that a block's warps ask for in one burst of loads

  int threads() const { return threads_x * threads_y; }
  // Of a thread.
  double outputs() const { return product ? 1.0 * product->rows * product->cols / threads() : 1; }
};

// From a sample of a block's compiled requests.
double lines_in_flight(const Tracer& tracer, const std::vector<Phase>& phases,
                       const Waits& of_block);

// What nvcc usually gives a thread with so many outputs, where the build cannot say.
int usual_registers(const Work& work);

enum class Bottleneck {
  shared_passes,
  global_loads,
  global_stores,
  issue,
  main_memory,
  few_warps,
  few_blocks
};
const char* name_of(Bottleneck limit);

struct PredictedTime {
  double seconds;
  Bottleneck limit;
  int resident_blocks;
};

// Nothing unless the target is known whole and the block fits it. Of work that is no product, this
// is the time of its memory accesses alone.
std::optional<PredictedTime> predict_time(const Work& work, const Target& target);

// From 0, while data of this size stays in the card's L2 cache, to 1 when each round of blocks
// fetches it anew.
double share_outgrown(double bytes, const Speeds& speeds);

double bank_cycles(double requests, double passes, const Speeds& speeds);
double store_cycles(const Tally& stores, const Speeds& speeds, double busy_multiprocessors);

}  // namespace profile
