#include "src/emulator/runtime/footprint.h"

#include <algorithm>

namespace emulator::runtime {

void Footprint::add(const void* start, std::size_t bytes, Use use) {
  for (auto address = reinterpret_cast<std::uintptr_t>(start); bytes > 0;) {
    const std::uintptr_t number = address / PAGE_BYTES;
    Recent& recent = recent_[number % recent_.size()];
    if (recent.page == nullptr || recent.number != number) recent = {number, &pages_[number]};
    const std::size_t count = std::min(bytes, WORD_BITS - address % WORD_BITS);
    (*recent.page)[static_cast<int>(use)][address % PAGE_BYTES / WORD_BITS] |=
        ~std::uint64_t{0} >> (WORD_BITS - count) << address % WORD_BITS;
    address += count;
    bytes -= count;
  }
}

void Footprint::add(const Footprint& other) {
  for (const auto& [number, theirs] : other.pages_) {
    Page& own = pages_[number];
    for (std::size_t use = 0; use < USES; ++use) {
      for (std::size_t word = 0; word < own[use].size(); ++word)
        own[use][word] |= theirs[use][word];
    }
  }
}

std::size_t Footprint::bytes() const {
  std::size_t bytes = 0;
  for (const auto& [number, page] : pages_) {
    const auto& [read, written, atomic] = page;
    for (std::size_t word = 0; word < read.size(); ++word)
      bytes += __builtin_popcountll(read[word] | written[word] | atomic[word]);
  }
  return bytes;
}

std::optional<Footprint::Clash> Footprint::clash_with(const Footprint& other) const {
  if (other.pages_.size() < pages_.size()) {
    const std::optional<Clash> turned = other.clash_with(*this);
    return turned ? std::optional(Clash{turned->address, turned->other, turned->own}) : turned;
  }
  std::optional<Clash> lowest;
  for (const auto& [number, own] : pages_) {
    const auto theirs = other.pages_.find(number);
    if (theirs == other.pages_.end()) continue;
    for (const Use use : {Use::write, Use::atomic, Use::read}) {
      for (const Use their_use : {Use::write, Use::atomic, Use::read}) {
        if (use == their_use && use != Use::write) continue;
        for (std::size_t word = 0; word < PAGE_BYTES / WORD_BITS; ++word) {
          const std::uint64_t both =
              own[static_cast<int>(use)][word] & theirs->second[static_cast<int>(their_use)][word];
          if (both == 0) continue;
          const auto* const address = reinterpret_cast<const char*>(
              number * PAGE_BYTES + word * WORD_BITS + __builtin_ctzll(both));
          if (!lowest || address < lowest->address) lowest = {address, use, their_use};
          break;
        }
      }
    }
  }
  return lowest;
}

}  // namespace emulator::runtime
