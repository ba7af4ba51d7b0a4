#include "src/emulator/ordering.h"

#include <algorithm>

namespace emulator {

// Histories outlast launches, so all share one clock.
Time Ordering::tick() {
  static Time clock = NEVER;
  return ++clock;
}

Ordering::Ordering() : now_(tick()), launch_start_(now_) {}

void Ordering::begin_block() {
  block_start_ = barrier_time_ = now_ = tick();
  blocks_.push_back({now_, place.block});
  known_to_block_.clear();
  known_to_warps_.clear();
}

void Ordering::pass_barrier() {
  barrier_time_ = now_ = tick();
  for (const auto& [warp, known] : known_to_warps_) learn(known_to_block_, known);
  known_to_warps_.clear();
}

void Ordering::pass_warp_barrier(int warp, unsigned lanes) {
  last_warp_barrier_ = now_ = tick();
  met_.resize(std::max<std::size_t>(met_.size(), (warp + 1) * WARP_SIZE));
  LaneTimes* const of_warp = &met_[warp * WARP_SIZE];
  LaneTimes joined{};
  for (int lane = 0; lane < WARP_SIZE; ++lane) {
    if ((lanes >> lane & 1) == 0) continue;
    for (int other = 0; other < WARP_SIZE; ++other) {
      joined[other] = std::max(joined[other], of_warp[lane][other]);
    }
    joined[lane] = now_;
  }
  for (int lane = 0; lane < WARP_SIZE; ++lane) {
    if ((lanes >> lane & 1) != 0) of_warp[lane] = joined;
  }
}

void Ordering::fence(bool whole_device) {
  has_fences_ = true;
  block_fence_ = now_ = tick();
  if (whole_device) device_fence_ = now_;
}

void Ordering::release(const void* flag, Space space) {
  const Time fenced = space == Space::shared ? block_fence_ : device_fence_;
  if (fenced < block_start_) return;
  const int warp = place.rank / WARP_SIZE;
  Knowledge& published = flags_[flag];
  // Other warps' accesses count only if a barrier has followed them.
  learn(published, {{{block_start_, ALL_WARPS}, std::min(fenced, barrier_time_)},
                    {{block_start_, warp}, fenced}});
  learn(published, known_to_block_);
  learn(published, known_to_warps_[warp]);
}

void Ordering::acquire(const void* flag) {
  if (!has_fences_) return;
  const auto found = flags_.find(flag);
  if (found != flags_.end()) learn(known_to_warps_[place.rank / WARP_SIZE], found->second);
}

void Ordering::learn(Knowledge& known, const Knowledge& news) {
  auto next = known.begin();
  for (const auto& [whose, until] : news) {
    next = known.try_emplace(next, whose, until);
    next->second = std::max(next->second, until);
    ++next;
  }
}

const Ordering::Block& Ordering::block_of(Time time) const {
  const auto is_after = [](Time when, const Block& block) { return when < block.start; };
  return *std::prev(std::upper_bound(blocks_.begin() + 1, blocks_.end(), time, is_after));
}

Index Ordering::block_at(Time time) const { return block_of(time).index; }

bool Ordering::has_met(Stamp earlier) const {
  const std::size_t rank = place.rank;
  return earlier.rank / WARP_SIZE == place.rank / WARP_SIZE && rank < met_.size() &&
         earlier.time < met_[rank][earlier.rank % WARP_SIZE];
}

bool Ordering::is_published(Stamp earlier) const {
  const Time block = block_of(earlier.time).start;
  const auto is_in = [&](const Knowledge& known) {
    for (const int warp : {ALL_WARPS, earlier.rank / WARP_SIZE}) {
      const auto found = known.find({block, warp});
      if (found != known.end() && earlier.time < found->second) return true;
    }
    return false;
  };
  const auto of_warp = known_to_warps_.find(place.rank / WARP_SIZE);
  return is_in(known_to_block_) || (of_warp != known_to_warps_.end() && is_in(of_warp->second));
}

}  // namespace emulator
