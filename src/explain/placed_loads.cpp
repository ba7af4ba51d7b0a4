#include "src/explain/placed_loads.h"

#include <algorithm>
#include <random>

#include "src/checking/layout.h"
#include "src/explain/geometry.h"
#include "src/explain/tag_passes.h"

namespace explain {

namespace {

constexpr int PLACEMENTS = 4096;  // for each matrix: the averages are good to about 0.01
constexpr Memory MATRICES[] = {Memory::a, Memory::b, Memory::c};

int stride_of(const Shape& shape, Memory matrix) {
  return matrix == Memory::a ? shape.lda : matrix == Memory::b ? shape.ldb : shape.ldc;
}

// Distinct, and in rising order.
std::vector<long long> words_in(const Request& request) {
  std::vector<long long> words;
  words.reserve(emulator::WARP_SIZE);
  for (const std::int64_t offset : request.offsets) {
    if (offset == IDLE) continue;
    for (int byte = 0; byte < std::min(request.width, LINE_BYTES); byte += BANK_BYTES) {
      words.push_back((offset + byte) / BANK_BYTES);
    }
  }
  std::sort(words.begin(), words.end());
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

void add(TagAverages& sums, const TagAverages& part, double weight) {
  sums.tag_passes += weight * part.tag_passes;
  sums.miss_passes += weight * part.miss_passes;
  sums.hit_passes += weight * part.hit_passes;
}

}  // namespace

SampleLoad as_sample(const Request& request, const AccessSite& site) {
  SampleLoad sample{{}, cost_of(request, site)};
  for (int lane = 0; lane < emulator::WARP_SIZE; ++lane) {
    if (request.offsets[lane] != IDLE) sample.offsets[lane] = request.offsets[lane];
  }
  return sample;
}

TagAverages overall(const TagsByMemory& tags, const Traffic& traffic) {
  TagAverages averages{};
  for (const Memory matrix : MATRICES) {
    add(averages, tags[static_cast<int>(matrix)],
        traffic.global_loads().per_request(traffic.loads_from(matrix).requests));
  }
  return averages;
}

PlacedLoads::PlacedLoads(const Tracer& tracer, const std::vector<Phase>& phases) : tracer_(tracer) {
  for (const Phase& phase : phases) {
    for (std::size_t warp = 0; warp < phase.warps.size(); ++warp) {
      for (const Request& request : phase.warps[warp]) {
        const AccessSite& site = tracer.sites()[request.site];
        if (site.is_store || site.memory == Memory::shared) continue;
        loads_[static_cast<int>(site.memory)].push_back({static_cast<int>(warp), &request});
      }
    }
  }
}

// The very first load starts at offset 0 and would hide a ragged stride, so this takes the second
// load of the second warp, where there is one.
std::optional<SampleLoad> PlacedLoads::sample(Memory matrix) const {
  const std::vector<Load>& all = loads_[static_cast<int>(matrix)];
  if (all.empty()) return std::nullopt;
  auto load = std::find_if(all.begin(), all.end(),
                           [&](const Load& other) { return other.warp != all.front().warp; });
  if (load == all.end()) load = all.begin();
  if (load + 1 != all.end() && load[1].warp == load->warp) ++load;
  return as_sample(*load->request, tracer_.sites()[load->request->site]);
}

TagsByMemory PlacedLoads::tag_averages(const Shape& shape, int depth_period) const {
  TagsByMemory tags{};
  for (const Memory matrix : MATRICES) {
    tags[static_cast<int>(matrix)] = tag_averages(shape, depth_period, matrix);
  }
  return tags;
}

TagAverages PlacedLoads::tag_averages(const Shape& shape, int depth_period, Memory matrix) const {
  const std::vector<Load>& all = loads_[static_cast<int>(matrix)];
  if (all.empty()) return {};

  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the output must repeat
  const auto start_of_a_part = [&](int length, int part) {
    return static_cast<long long>(random() % std::max(1, length / part)) * part;
  };
  const Tiling& tiling = tracer_.code().tiling;
  const int element_words = static_cast<int>(size_of(tracer_.type())) / BANK_BYTES;
  const int repeats = divide_up(PLACEMENTS, static_cast<int>(all.size()));
  const double weight = 1 / (repeats * static_cast<double>(all.size()));
  TagAverages averages{};
  for (const Load& load : all) {
    const std::vector<long long> words = words_in(*load.request);
    const int bank_passes = cost_of(*load.request, tracer_.sites()[load.request->site]).passes;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      const long long row = matrix == Memory::b ? start_of_a_part(shape.k, depth_period)
                                                : start_of_a_part(shape.m, tiling.rows);
      const long long col = matrix == Memory::a ? start_of_a_part(shape.k, depth_period)
                                                : start_of_a_part(shape.n, tiling.cols);
      const long long shift = checking::MARGIN + row * stride_of(shape, matrix) + col;
      const TagCost cost = tag_cost(words, shift * element_words);
      const int hit_passes = std::max(cost.tag_passes, bank_passes);
      add(averages, {1.0 * cost.tag_passes, 1.0 * cost.miss_passes, 1.0 * hit_passes}, weight);
    }
  }
  return averages;
}

}  // namespace explain
