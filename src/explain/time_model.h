// The time of a kernel that has never run, from its counts and the card's measured speeds.
// docs/explain.md gives the terms, and their errors.
#pragma once

#include <optional>

#include "src/explain/generations.h"
#include "src/explain/placed_loads.h"
#include "src/explain/traffic.h"

namespace explain {

// A launch, as the model sees it. Advice tries changes on a copy.
struct Work {
  Tiling tiling;
  Shape shape;
  Type type;
  int registers;
  int shared_bytes;

  Traffic block;   // the mean one's
  double fullest;  // how many times that a whole block does
  TagsByMemory tags;

  int threads() const { return tiling.threads_x * tiling.threads_y; }
  double outputs() const { return 1.0 * tiling.rows * tiling.cols / threads(); }  // of a thread
};

// What nvcc usually gives a thread with so many outputs, where the build cannot say.
int usual_registers(const Work& work);

enum class Bottleneck { shared_passes, global_loads, global_stores, issue, few_warps, few_blocks };
const char* name_of(Bottleneck limit);

struct PredictedTime {
  double seconds;
  Bottleneck limit;
  int resident_blocks;
};

// Nothing for a generation whose speeds are unknown, or a block that does not fit.
std::optional<PredictedTime> predict_time(const Work& work, int capability, int multiprocessors);

// From 0, while a B of this size stays in the card's L2 cache, to 1 when each round fetches it
// anew.
double share_outgrown(double b_bytes, const Generation& card);

double store_cycles(const Tally& stores, const Speeds& speeds, double busy_multiprocessors);

// On kernels that had no part in the model's design: `make profile-accuracy`.
constexpr double USUAL_ERROR = 0.05;
constexpr double LARGE_ERROR = 0.35;

}  // namespace explain
