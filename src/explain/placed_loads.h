// The first block's global loads, moved about the matrices. Tag banks depend on the whole address,
// so one block cannot stand for others as it can for sectors.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "src/explain/request_cost.h"
#include "src/explain/traffic.h"

namespace explain {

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
};
using TagsByMemory = std::array<TagAverages, MEMORY_COUNT>;

// Over the loads of all three matrices.
TagAverages overall(const TagsByMemory& tags, const Traffic& traffic);

class PlacedLoads {
 public:
  // `phases` are compiled, and must outlive this.
  PlacedLoads(const Tracer& tracer, const std::vector<Phase>& phases);

  // A typical load of one matrix; nothing if the kernel never reads it.
  std::optional<SampleLoad> sample(Memory matrix) const;

  // An estimate, from moving the loads to tiles and steps picked at random with a fixed seed.
  TagsByMemory tag_averages(const Shape& shape, int depth_period) const;

 private:
  struct Load {
    int warp;
    const Request* request;
  };

  TagAverages tag_averages(const Shape& shape, int depth_period, Memory matrix) const;

  const Tracer& tracer_;
  std::array<std::vector<Load>, MEMORY_COUNT> loads_;
};

}  // namespace explain
