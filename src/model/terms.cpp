#include "src/model/terms.h"

#include <algorithm>
#include <cmath>

#include "src/profile/causes.h"
#include "src/profile/generations.h"

namespace model {
namespace {

constexpr double LAST_ROUND = 0.75;    // the busiest multiprocessor's weight, against the mean's
constexpr double DRAIN_THREADS = 256;  // starting and emptying one costs as much as so many threads
constexpr double SHARPNESS = 8;        // tag passes and bank passes overlap, but not perfectly
constexpr double SPILL_COST = 0.27;    // of a step that waits on main memory, with nothing to do

// Once B outgrows L2, each round of blocks fetches it from main memory again. The first block of a
// round in each column waits for it, and the multiprocessor's other blocks hide some of that wait.
// Smaller caches are outgrown at the fitted sizes already, so there the fitted cost includes this.
double spill_share(const explain::Explanation& e, int multiprocessors,
                   const explain::Generation* card) {
  if (card == nullptr || card->evidence != explain::Evidence::hardware) return 0;
  const double b_bytes = 1.0 * e.shape.k * e.shape.ldb * size_of(e.type);
  const double evicted = explain::share_outgrown(b_bytes, *card->speeds);
  const double resident = 1.0 * card->threads / (e.tiling.threads_x * e.tiling.threads_y);
  const double first_in_column = std::min(1.0, e.geometry.grid.x / (resident * multiprocessors));
  return SPILL_COST * evicted * first_in_column / resident;
}

double soft_maximum(double a, double b) {
  return std::pow(std::pow(a, SHARPNESS) + std::pow(b, SHARPNESS), 1 / SHARPNESS);
}

}  // namespace

Terms terms_of(const explain::Explanation& e, int multiprocessors, int capability) {
  const double depth = 1.0 * e.geometry.steps * e.tiling.depth;
  const double mean = 1.0 * e.geometry.blocks / multiprocessors;
  const double busy = (1 - LAST_ROUND) * mean * (1 - e.idle_share());
  const double blocks = LAST_ROUND * explain::rounds_of(e.geometry.blocks, multiprocessors).count +
                        busy + DRAIN_THREADS / (e.tiling.threads_x * e.tiling.threads_y);
  const explain::Tally loads = e.traffic.global_loads;

  Terms terms{};
  terms.useful = mean * depth * (1 - e.geometry.padded_share);
  terms.tiled = (LAST_ROUND * mean + busy) * depth;
  terms.spilled =
      blocks * depth * spill_share(e, multiprocessors, explain::find_generation(capability));
  terms.work = blocks * depth + terms.spilled;
  terms.factors = {loads.per_request(loads.sectors), loads.per_request(loads.waiting),
                   soft_maximum(e.tags.tag_passes, loads.per_request(loads.passes)),
                   e.tags.miss_passes};
  // Where L1 keeps no global loads, every sector comes from L2, and nothing else about a load
  // counts.
  if (capability > 0 && !profile::causes_of(capability).l1_passes)
    terms.factors = {terms.factors[0]};
  return terms;
}

}  // namespace model
