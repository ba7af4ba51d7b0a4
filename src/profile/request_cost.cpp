#include "src/profile/request_cost.h"

#include <algorithm>
#include <array>

namespace profile {
namespace {

// Of `lanes` lanes, from `first` on.
RequestCost cost_of_lanes(const Offsets& offsets, int first, int lanes, int width) {
  const std::int64_t* begin = offsets.data() + first;
  Offsets sorted;
  if (!std::is_sorted(begin, begin + lanes)) {
    std::copy_n(begin, lanes, sorted.begin());
    std::sort(sorted.begin(), sorted.begin() + lanes);
    begin = sorted.data();
  }

  // In rising order, a word, sector or line is new when it differs from the one before.
  constexpr std::uint64_t SECTOR_WORDS = SECTOR_BYTES / BANK_BYTES;
  constexpr std::uint64_t LINE_WORDS = LINE_BYTES / BANK_BYTES;
  RequestCost cost{};
  std::array<int, BANKS> words_in_bank{};
  std::uint64_t previous = ~std::uint64_t{0};
  for (int lane = 0; lane < lanes; ++lane) {
    if (begin[lane] == IDLE) continue;
    const auto offset = static_cast<std::uint64_t>(begin[lane]);
    const std::uint64_t last = (offset + width - 1) / BANK_BYTES;
    for (std::uint64_t word = std::max(offset / BANK_BYTES, previous + 1); word <= last; ++word) {
      if (word / SECTOR_WORDS != previous / SECTOR_WORDS) ++cost.sectors;
      if (word / LINE_WORDS != previous / LINE_WORDS) ++cost.lines;
      cost.passes = std::max(cost.passes, ++words_in_bank[word % BANKS]);
      previous = word;
    }
  }
  return cost;
}

// Whether each lane wants the same as the one `apart` from it, unless one of them is idle.
bool lanes_pair_up(const Offsets& offsets, int apart) {
  for (int lane = 0; lane < emulator::WARP_SIZE; ++lane) {
    const std::int64_t own = offsets[lane];
    const std::int64_t other = offsets[lane ^ apart];
    if (own != other && own != IDLE && other != IDLE) return false;
  }
  return true;
}

}  // namespace

int parts_served(const Request& request, const AccessSite& site) {
  if (request.width <= BANK_BYTES) return 1;
  const int parts = request.width < WIDEST_ACCESS ? 2 : 4;
  const bool is_shared_load = site.is_shared && !site.is_store;
  const bool paired = lanes_pair_up(request.offsets, 1) || lanes_pair_up(request.offsets, 2);
  return is_shared_load && paired ? parts / 2 : parts;
}

RequestCost cost_of(const Request& request, const AccessSite& site) {
  RequestCost cost = cost_of_lanes(request.offsets, 0, emulator::WARP_SIZE, request.width);
  cost.pooled_passes = cost.passes;
  const int parts = parts_served(request, site);
  if (parts == 1) return cost;
  const int lanes = emulator::WARP_SIZE / parts;
  int passes = 0;
  for (int first = 0; first < emulator::WARP_SIZE; first += lanes) {
    passes += cost_of_lanes(request.offsets, first, lanes, request.width).passes;
  }
  // An idle part takes a pass all the same, unless the lanes paired up.
  cost.passes = parts * BANK_BYTES < request.width ? passes : std::max(passes, parts);
  return cost;
}

RequestCost RecentCosts::of(const Request& request, const AccessSite& site) {
  const std::int64_t first = request.offsets[0];
  if (first == IDLE || first % BANK_BYTES != 0) return cost_of(request, site);
  // With no branch this is vectorised. An idle lane gives -1, and any other an even number.
  Offsets pattern;
  for (int lane = 0; lane < emulator::WARP_SIZE; ++lane) {
    pattern[lane] = 2 * (request.offsets[lane] - first) | request.offsets[lane] >> 63;
  }
  if (request.width != width_ || pattern != pattern_) {
    pattern_ = pattern;
    width_ = request.width;
    by_first_word_ = {};
  }
  RequestCost& cost = by_first_word_[first % LINE_BYTES / BANK_BYTES];
  if (cost.passes == 0) cost = cost_of(request, site);
  return cost;
}

}  // namespace profile
