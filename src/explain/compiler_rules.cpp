#include "src/explain/compiler_rules.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

#include "src/common/errors.h"
#include "src/common/text.h"
#include "src/emulator/source_lines.h"
#include "src/explain/request_cost.h"

using cpu::Memory;
using cpu::Request;

namespace {

// Unasked, nvcc unrolls the loop along k only if a step has at most so many multiply-adds.
constexpr int LARGEST_STEP_UNROLLED = 40;

// A value from global memory is not kept in a register for longer than so many other loads.
constexpr int LOADS_REMEMBERED = 32;

constexpr int DROPPED = 0;  // as a request's width

std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

// Equal for requests whose lanes all fall in the same aligned pieces of memory.
std::uint64_t fingerprint(const Request& request, int piece_bytes) {
  std::uint64_t hash = piece_bytes;
  for (const std::int64_t offset : request.offsets) {
    hash = hash * 0x100000001b3 + static_cast<std::uint64_t>(offset & -piece_bytes);
  }
  return hash;
}

std::int64_t first_offset(const Request& request) {
  return *std::find_if(request.offsets.begin(), request.offsets.end(),
                       [](std::int64_t offset) { return offset != cpu::IDLE; });
}

void erase_dropped(std::vector<Request>& requests) {
  const auto is_dropped = [](const Request& request) { return request.width == DROPPED; };
  requests.erase(std::remove_if(requests.begin(), requests.end(), is_dropped), requests.end());
}

// The requests for each word of an aligned piece of 16 bytes.
class Neighbours {
 public:
  // A second request for a word stays as it is.
  void add(Request& request) {
    const auto first = static_cast<int>(first_offset(request) % WIDEST_ACCESS) / BANK_BYTES;
    if (words_[first] != nullptr) return;
    std::fill_n(words_.begin() + first, request.width / BANK_BYTES, &request);
    is_wide_ = is_wide_ || request.width > BANK_BYTES;
  }

  // A load of three words takes the fourth along.
  void join(bool is_store) {
    const auto missing = std::count(words_.begin(), words_.end(), nullptr);
    if (missing <= (is_store ? 0 : 1)) {
      join_words(0, 4);
      return;
    }
    for (const int first : {0, 2}) {
      if (!is_wide_ && words_[first] != nullptr && words_[first + 1] != nullptr) {
        join_words(first, 2);
      }
    }
  }

 private:
  // The earliest request stands for all.
  void join_words(int first, int count) {
    Request* earliest = nullptr;
    for (int word = first; word < first + count; ++word) {
      if (words_[word] == nullptr) continue;
      words_[word]->width = DROPPED;
      if (earliest == nullptr || words_[word] < earliest) earliest = words_[word];
    }
    if (earliest == nullptr) return;
    earliest->width = count * BANK_BYTES;
    for (std::int64_t& offset : earliest->offsets) {
      if (offset != cpu::IDLE) offset -= offset % earliest->width;
    }
  }

  std::array<Request*, WIDEST_ACCESS / BANK_BYTES> words_{};
  bool is_wide_ = false;
};

}  // namespace

CompilerRules::CompilerRules(cpu::Tracer& tracer) : tracer_(tracer), source_(tracer.code().source) {
  const Tiling& tiling = tracer.code().tiling;
  const int k = std::lcm(BANKS, tiling.depth);
  const auto dense = [&](int m, int n) { return Shape{m, n, k, k, n, n}; };
  try {
    study_whole_tile(dense(tiling.rows, tiling.cols));
    study_ragged_tile(dense(std::max(1, tiling.rows - 1), std::max(1, tiling.cols - 1)));
  } catch (const KernelFault&) {  // NOLINT(bugprone-empty-catch)
    // Nobody asked for these shapes. A kernel that is wrong for them has no tests for edges.
  }
  learn_new_sites();
}

void CompilerRules::study_whole_tile(const Shape& shape) {
  std::vector<int> repeats;  // by array
  int phases_that_multiply = 0;
  steps_in_phase_ = tracer_.code().tiling.depth;
  tracer_.trace(shape, 0, 0, cpu::Tracer::Run::trial, [&](cpu::Phase& phase) {
    repeats.resize(tracer_.arrays().size());
    bool multiplies = false;
    for (std::vector<Request>& requests : phase.warps) {
      drop_repeats(requests);
      for (const Request& request : requests) {
        const cpu::AccessSite& site = tracer_.sites()[request.site];
        if (request.width == DROPPED) ++repeats[site.array];
        if (site.memory == Memory::shared && !site.is_store) multiplies = true;
      }
    }
    if (multiplies) ++phases_that_multiply;
  });
  for (const int count : repeats) never_repeats_.push_back(count == 0);
  // The tiling's depth is the student's word, and may have been left at 1.
  steps_in_phase_ = std::max(steps_in_phase_, shape.k / std::max(1, phases_that_multiply));
}

void CompilerRules::study_ragged_tile(const Shape& shape) {
  std::vector<std::array<int, MAX_BLOCK_THREADS>> visits;  // by site and thread
  tracer_.trace(shape, 0, 0, cpu::Tracer::Run::trial, [&](cpu::Phase& phase) {
    visits.resize(tracer_.sites().size());
    for (std::size_t warp = 0; warp < phase.warps.size(); ++warp) {
      for (const Request& request : phase.warps[warp]) {
        int* const of_lane = &visits[request.site][warp * cpu::WARP_SIZE];
        for (int lane = 0; lane < cpu::WARP_SIZE; ++lane) {
          if (request.offsets[lane] != cpu::IDLE) ++of_lane[lane];
        }
      }
    }
  });
  facts_.resize(visits.size());
  for (std::size_t site = 0; site < visits.size(); ++site) {
    const int most = *std::max_element(visits[site].begin(), visits[site].end());
    for (const int count : visits[site]) {
      facts_[site].guard = mixed(facts_[site].guard, count > 0 ? 1 : 2);
      if (count > 0 && count < most) facts_[site].is_guarded_each_time = true;
    }
  }
}

bool CompilerRules::learn_new_sites() {
  const std::vector<cpu::AccessSite>& sites = tracer_.sites();
  if (sites_looked_up_ == sites.size()) return false;
  std::vector<const void*> codes;
  for (std::size_t i = sites_looked_up_; i < sites.size(); ++i) codes.push_back(sites[i].code);

  const Tiling& tiling = tracer_.code().tiling;
  const int outputs = tiling.rows * tiling.cols / (tiling.threads_x * tiling.threads_y);
  const int unasked = outputs > LARGEST_STEP_UNROLLED ? 1 : Loop::WHOLLY;
  facts_.resize(sites.size());
  for (const cpu::CodeLine& place : cpu::lines_of(codes)) {
    SiteFacts& facts = facts_[sites_looked_up_++];
    facts.file = place.file;
    facts.line = place.line;
    if (!ends_with(place.file, ".cu")) continue;  // a header, whose text is not built in
    facts.text = source_.line(place.line);
    if (const Loop* loop = source_.loop_between_barriers(place.line)) {
      facts.loop_line = loop->first_line;
      facts.steps_unrolled = loop->unroll.value_or(unasked);
      facts.trips_are_unknown = !loop->starts_at_a_number;
    }
  }
  return true;
}

const SiteFacts& CompilerRules::facts(int site) const {
  static const SiteFacts nothing_known;
  return site < static_cast<int>(facts_.size()) ? facts_[site] : nothing_known;
}

void CompilerRules::compile(cpu::Phase& phase, Loops loops) const {
  const std::vector<int> alignments = alignments_in(phase);
  for (std::vector<Request>& requests : phase.warps) {
    drop_repeats(requests);
    join_neighbours(requests, alignments, loops);
    erase_dropped(requests);
  }
}

// For all the compiler knows A, B and C overlap, unless the kernel says __restrict__.
bool CompilerRules::may_overlap(int array, int other) const {
  const auto is_global = [&](int i) { return tracer_.arrays()[i].memory != Memory::shared; };
  return array == other || (is_global(array) && is_global(other) && !source_.says_restrict());
}

// A load is dropped if the thread still holds the value, and a store if another overwrites it
// before any load might have read it.
void CompilerRules::drop_repeats(std::vector<Request>& requests) const {
  struct Held {
    int stores_before, loads_before;  // that might overlap its array
    int last_use;                     // counted in loads
    Request* store;
  };
  const int arrays = static_cast<int>(tracer_.arrays().size());
  if (std::count(never_repeats_.begin(), never_repeats_.end(), true) == arrays) return;
  std::unordered_map<std::uint64_t, Held> held;
  std::vector<int> stores(arrays);
  std::vector<int> loads(arrays);
  int all_loads = 0;
  for (Request& request : requests) {
    const cpu::AccessSite& site = tracer_.sites()[request.site];
    const SiteFacts& known = facts(request.site);
    const bool may_repeat =
        site.is_plain && !known.is_guarded_each_time &&
        (site.array >= static_cast<int>(never_repeats_.size()) || !never_repeats_[site.array]);
    Held unheld{-1, -1, 0, nullptr};
    const auto key = [&] {
      return mixed(mixed(mixed(fingerprint(request, 1), request.width), site.array), known.guard);
    };
    Held& value = may_repeat ? held.try_emplace(key(), unheld).first->second : unheld;
    const bool is_held =
        value.stores_before == stores[site.array] &&
        (site.memory == Memory::shared || all_loads - value.last_use <= LOADS_REMEMBERED);

    if (site.is_store) {
      if (is_held && value.store != nullptr && value.loads_before == loads[site.array]) {
        value.store->width = DROPPED;
      }
      // Adding to an element leaves the thread's other elements of that array as they were.
      for (int array = 0; array < arrays; ++array) {
        if (may_overlap(site.array, array) && !(is_held && array == site.array)) ++stores[array];
      }
      value.store = &request;
      value.loads_before = loads[site.array];
    } else if (is_held) {
      request.width = DROPPED;
    } else {
      ++all_loads;
      for (int array = 0; array < arrays; ++array) {
        if (may_overlap(site.array, array)) ++loads[array];
      }
    }
    value.stores_before = stores[site.array];
    value.last_use = all_loads;
  }
}

// By site: the largest piece, up to 16 bytes, within which every thread of the block is at the
// same place on each visit. That is as much as the compiler can prove.
std::vector<int> CompilerRules::alignments_in(const cpu::Phase& phase) const {
  std::vector<std::int64_t> varying_bits(tracer_.sites().size(), WIDEST_ACCESS);
  std::vector<std::vector<std::int64_t>> offset_on_visit(varying_bits.size());
  for (const std::vector<Request>& requests : phase.warps) {
    for (const Request& request : requests) {
      std::int64_t& bits = varying_bits[request.site];
      if (tracer_.sites()[request.site].memory != Memory::shared) bits |= BANK_BYTES;
      if ((bits & BANK_BYTES) != 0) continue;
      std::vector<std::int64_t>& seen = offset_on_visit[request.site];
      if (request.visit >= static_cast<int>(seen.size())) {
        seen.resize(request.visit + 1, first_offset(request));
      }
      const std::int64_t usual = seen[request.visit];
      std::int64_t differing = 0;
      for (const std::int64_t offset : request.offsets)
        differing |= offset < 0 ? 0 : offset ^ usual;
      bits |= differing;
    }
  }
  std::vector<int> alignments;
  alignments.reserve(varying_bits.size());
  for (const std::int64_t bits : varying_bits) alignments.push_back(static_cast<int>(bits & -bits));
  return alignments;
}

void CompilerRules::join_neighbours(std::vector<Request>& requests,
                                    const std::vector<int>& alignments, Loops loops) const {
  std::vector<int> visits(alignments.size());
  for (const Request& request : requests) ++visits[request.site];

  // Loads are not joined across a store to their array, nor stores across a load.
  std::vector<std::array<int, 2>> accesses(tracer_.arrays().size());
  std::array<std::unordered_map<std::uint64_t, Neighbours>, 2> pieces;  // of loads, and of stores
  for (Request& request : requests) {
    if (request.width == DROPPED) continue;
    const cpu::AccessSite& site = tracer_.sites()[request.site];
    const int kind = site.is_store ? 1 : 0;
    ++accesses[site.array][kind];
    const int alignment = alignments[request.site];
    if (!site.is_plain || request.width % BANK_BYTES != 0 || request.width >= alignment) continue;

    const SiteFacts& known = facts(request.site);
    std::int64_t trip = 0;
    if (!site.is_store && known.steps_unrolled != Loop::WHOLLY && loops == Loops::as_written) {
      trip = 1LL * request.visit * steps_in_phase_ / visits[request.site] / known.steps_unrolled;
    }
    std::uint64_t key = mixed(fingerprint(request, alignment), site.array);
    key = mixed(mixed(mixed(key, accesses[site.array][1 - kind]), trip), known.guard);
    pieces[kind][key].add(request);
  }
  for (const int kind : {0, 1}) {
    for (auto& piece : pieces[kind]) piece.second.join(kind == 1);
  }
}
