#include "src/profile/placed_loads.h"

#include <algorithm>

#include "src/profile/tag_passes.h"

namespace profile {

namespace {

constexpr int PLACEMENTS = 4096;  // for each array: the averages are good to about 0.01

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

TagAverages overall(const TagsByArray& tags, const Traffic& traffic) {
  TagAverages averages{};
  for (std::size_t array = 0; array < tags.size(); ++array) {
    const Tally loads = traffic.loads_from(static_cast<int>(array));
    add(averages, tags[array], traffic.global_loads.per_request(loads.requests));
  }
  return averages;
}

PlacedLoads::PlacedLoads(const Tracer& tracer, const std::vector<Phase>& phases)
    : tracer_(tracer), loads_(tracer.arrays().size()) {
  for (const Phase& phase : phases) {
    for (std::size_t warp = 0; warp < phase.warps.size(); ++warp) {
      for (const Request& request : phase.warps[warp]) {
        const AccessSite& site = tracer.sites()[request.site];
        if (site.is_store || site.is_shared) continue;
        loads_[site.array].push_back({static_cast<int>(warp), &request});
      }
    }
  }
}

// The very first load starts at offset 0 and would hide a ragged stride, so this takes the second
// load of the second warp, where there is one.
std::optional<SampleLoad> PlacedLoads::sample(int array) const {
  const std::vector<Load>& all = loads_[array];
  if (all.empty()) return std::nullopt;
  auto load = std::find_if(all.begin(), all.end(),
                           [&](const Load& other) { return other.warp != all.front().warp; });
  if (load == all.end()) load = all.begin();
  if (load + 1 != all.end() && load[1].warp == load->warp) ++load;
  return as_sample(*load->request, tracer_.sites()[load->request->site]);
}

TagsByArray PlacedLoads::tag_averages(const Placing& placing) const {
  TagsByArray tags(loads_.size());
  for (std::size_t array = 0; array < tags.size(); ++array)
    tags[array] = tag_averages(placing, static_cast<int>(array));
  return tags;
}

TagAverages PlacedLoads::tag_averages(const Placing& placing, int array) const {
  const std::vector<Load>& all = loads_[array];
  if (all.empty()) return {};

  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the output must repeat
  const int repeats = divide_up(PLACEMENTS, static_cast<int>(all.size()));
  const double weight = 1 / (repeats * static_cast<double>(all.size()));
  TagAverages averages{};
  for (const Load& load : all) {
    const std::vector<long long> words = words_in(*load.request);
    const int bank_passes = cost_of(*load.request, tracer_.sites()[load.request->site]).passes;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      const TagCost cost = tag_cost(words, placing(array, random));
      const int hit_passes = std::max(cost.tag_passes, bank_passes);
      add(averages, {1.0 * cost.tag_passes, 1.0 * cost.miss_passes, 1.0 * hit_passes}, weight);
    }
  }
  return averages;
}

}  // namespace profile
