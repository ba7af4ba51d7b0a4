#include "src/model/terms.h"

#include <algorithm>
#include <cmath>

#include "src/common/soft_maximum.h"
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
double spill_share(const Counts& counts, int multiprocessors, const explain::Generation* card) {
  if (card == nullptr || card->evidence != explain::Evidence::hardware) return 0;
  const double b_bytes = 1.0 * counts.shape.k * counts.shape.ldb * size_of(counts.type);
  const double evicted = explain::share_outgrown(b_bytes, *card->speeds);
  const double resident = 1.0 * card->threads / (counts.tiling.threads_x * counts.tiling.threads_y);
  const double first_in_column =
      std::min(1.0, counts.geometry.grid.x / (resident * multiprocessors));
  return SPILL_COST * evicted * first_in_column / resident;
}

}  // namespace

Terms terms_of(const Counts& counts, int multiprocessors, int capability) {
  const double depth = 1.0 * counts.geometry.steps * counts.tiling.depth;
  const double mean = 1.0 * counts.geometry.blocks / multiprocessors;
  const double busy = (1 - LAST_ROUND) * mean * (1 - counts.idle_share);
  const double blocks =
      LAST_ROUND * explain::rounds_of(counts.geometry.blocks, multiprocessors).count + busy +
      DRAIN_THREADS / (counts.tiling.threads_x * counts.tiling.threads_y);
  const explain::Tally loads = counts.traffic.global_loads;

  Terms terms{};
  terms.useful = mean * depth * (1 - counts.geometry.padded_share);
  terms.tiled = (LAST_ROUND * mean + busy) * depth;
  terms.spilled =
      blocks * depth * spill_share(counts, multiprocessors, explain::find_generation(capability));
  terms.work = blocks * depth + terms.spilled;
  terms.factors = {
      loads.per_request(loads.sectors), loads.per_request(loads.waiting),
      soft_maximum({counts.tags.tag_passes, loads.per_request(loads.passes)}, SHARPNESS),
      counts.tags.miss_passes};
  // Where L1 keeps no global loads, every sector comes from L2, and nothing else about a load
  // counts.
  if (capability > 0 && !profile::causes_of(capability).l1_passes)
    terms.factors = {terms.factors[0]};
  return terms;
}

}  // namespace model
