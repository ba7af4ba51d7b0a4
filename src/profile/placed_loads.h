// The first block's global loads, moved about their arrays. Tag banks depend on the whole address,
// so one block cannot stand for others as it can for sectors.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <random>
#include <vector>

#include "src/profile/request_cost.h"
#include "src/profile/traffic.h"

namespace profile {

// In bytes from the array's start; none for an idle lane.
using LaneOffsets = std::array<std::optional<long long>, emulator::WARP_SIZE>;

struct SampleLoad {
  LaneOffsets offsets;
  RequestCost cost;
};

SampleLoad as_sample(const Request& request, const AccessSite& site);

// Averages for a warp-wide global load. See tag_passes.h.
struct TagAverages {
  double tag_passes, miss_passes;
  double hit_passes;  // tag passes and bank passes overlap, so this is the larger

  // Before 8.0 they do not overlap: a T4's published times are those of `miss_passes`.
  double passes_on(int capability) const { return capability < 80 ? miss_passes : hit_passes; }
};
using TagsByArray = std::vector<TagAverages>;

// Over the loads of all arrays.
TagAverages overall(const TagsByArray& tags, const Traffic& traffic);

// How many words further on in an array some other block, or step, makes the same loads.
using Placing = std::function<long long(int array, std::minstd_rand& random)>;

class PlacedLoads {
 public:
  // `phases` are compiled, and must outlive this.
  PlacedLoads(const Tracer& tracer, const std::vector<Phase>& phases);

  // A typical load of one array; nothing if the kernel never reads it.
  std::optional<SampleLoad> sample(int array) const;

  // An estimate, from moving the loads to places picked at random with a fixed seed.
  TagsByArray tag_averages(const Placing& placing) const;

 private:
  struct Load {
    int warp;
    const Request* request;
  };

  TagAverages tag_averages(const Placing& placing, int array) const;

  const Tracer& tracer_;
  std::vector<std::vector<Load>> loads_;  // by array
};

}  // namespace profile
