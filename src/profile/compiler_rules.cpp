#include "src/profile/compiler_rules.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

#include "src/profile/request_cost.h"

namespace profile {

namespace {

// A value from global memory is not kept in a register for longer than so many other loads.
constexpr int LOADS_REMEMBERED = 32;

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
                       [](std::int64_t offset) { return offset != IDLE; });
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

  // A 12-byte load costs as much as a 16-byte one.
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
      if (offset != IDLE) offset -= offset % earliest->width;
    }
  }

  std::array<Request*, WIDEST_ACCESS / BANK_BYTES> words_{};
  bool is_wide_ = false;
};

// nvcc unrolls `for (i = lane; i < k; i += 32)` by four, and each lane runs its remainder first.
// The warp meets again for the unrolled trips, so lanes with unlike remainders are out of step.
void run_remainders_first(std::vector<Request>& requests, int site) {
  std::vector<std::size_t> places;  // of the site's requests
  std::array<int, WARP_SIZE> visits{};
  for (std::size_t place = 0; place < requests.size(); ++place) {
    if (requests[place].site != site) continue;
    places.push_back(place);
    for (int lane = 0; lane < WARP_SIZE; ++lane)
      visits[lane] += requests[place].offsets[lane] != IDLE;
  }
  int in_a_trip = 0;
  for (const int count : visits) {
    if (count > 0) in_a_trip = std::gcd(in_a_trip, static_cast<int>(places.size()) - count);
  }
  if (in_a_trip == 0) return;  // all lanes make the same trips

  int longest = 0;  // of the remainders
  for (const int count : visits) longest = std::max(longest, count % (TRIPS_UNROLLED * in_a_trip));
  std::vector<Request> regrouped;
  for (int lane = 0; lane < WARP_SIZE; ++lane) {
    const int remainder = visits[lane] % (TRIPS_UNROLLED * in_a_trip);
    for (int visit = 0; visit < visits[lane]; ++visit) {
      const std::size_t slot = visit < remainder ? visit : visit - remainder + longest;
      while (regrouped.size() <= slot) {
        regrouped.push_back(
            {site, static_cast<int>(regrouped.size()), requests[places[0]].width, {}});
        regrouped.back().offsets.fill(IDLE);
      }
      regrouped[slot].offsets[lane] = requests[places[visit]].offsets[lane];
    }
  }
  if (regrouped.size() < places.size()) return;  // lanes skip visits within a trip
  for (std::size_t i = 0; i < places.size(); ++i) requests[places[i]] = regrouped[i];
  requests.insert(requests.begin() + static_cast<std::ptrdiff_t>(places.back()) + 1,
                  regrouped.begin() + static_cast<std::ptrdiff_t>(places.size()), regrouped.end());
}

}  // namespace

void CompilerRules::compile(Phase& phase, Loops loops) const {
  for (std::vector<Request>& requests : phase.warps) split_structs(requests);
  const std::vector<int> alignments = alignments_in(phase);
  for (std::vector<Request>& requests : phase.warps) {
    for (int site = 0; site < static_cast<int>(facts_.size()); ++site) {
      if (facts_[site].is_unrolled_by_four) run_remainders_first(requests, site);
    }
    drop_repeats(requests);
    join_neighbours(requests, alignments, loops);
    erase_dropped(requests);
  }
}

// A struct that is not aligned to its size, such as a float3, is moved member by member.
void CompilerRules::split_structs(std::vector<Request>& requests) const {
  const std::vector<AccessSite>& sites = tracer_.sites();
  if (std::none_of(sites.begin(), sites.end(), [](const auto& site) { return site.is_struct; }))
    return;
  std::vector<Request> split;
  for (const Request& request : requests) {
    const int width =
        sites[request.site].is_struct ? std::gcd(request.width, element_bytes_) : request.width;
    const int members = request.width / width;
    for (int member = 0; member < members; ++member) {
      split.push_back({request.site, request.visit * members + member, width, request.offsets});
      for (std::int64_t& offset : split.back().offsets)
        offset += offset == IDLE ? 0 : member * width;
    }
  }
  requests = std::move(split);
}

// For all the compiler knows global arrays overlap, unless the kernel says __restrict__.
bool CompilerRules::may_overlap(int array, int other) const {
  const auto is_global = [&](int i) { return tracer_.arrays()[i].space == Space::global; };
  return array == other || (is_global(array) && is_global(other) && !says_restrict_);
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
    const AccessSite& site = tracer_.sites()[request.site];
    const SiteFacts& known = facts(request.site);
    const bool may_repeat =
        site.is_plain && !known.is_guarded_each_time &&
        (site.array >= static_cast<int>(never_repeats_.size()) || !never_repeats_[site.array]);
    Held unheld{-1, -1, 0, nullptr};
    const auto key = [&] {
      return mixed(mixed(mixed(fingerprint(request, 1), request.width), site.array), known.guard);
    };
    Held& value = may_repeat ? held.try_emplace(key(), unheld).first->second : unheld;
    const bool is_held = value.stores_before == stores[site.array] &&
                         (site.is_shared || all_loads - value.last_use <= LOADS_REMEMBERED);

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
std::vector<int> CompilerRules::alignments_in(const Phase& phase) const {
  std::vector<std::int64_t> varying_bits(tracer_.sites().size(), WIDEST_ACCESS);
  std::vector<std::vector<std::int64_t>> offset_on_visit(varying_bits.size());
  for (const std::vector<Request>& requests : phase.warps) {
    for (const Request& request : requests) {
      std::int64_t& bits = varying_bits[request.site];
      if (!tracer_.sites()[request.site].is_shared) bits |= BANK_BYTES;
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

  // Loads are not joined across a store to their array, nor stores across a load from it or a
  // branch around a global load.
  int branches = 0;
  std::vector<std::array<int, 2>> accesses(tracer_.arrays().size());
  std::array<std::unordered_map<std::uint64_t, Neighbours>, 2> pieces;  // of loads, and of stores
  for (Request& request : requests) {
    if (request.width == DROPPED) continue;
    const AccessSite& site = tracer_.sites()[request.site];
    const int kind = site.is_store ? 1 : 0;
    ++accesses[site.array][kind];
    const SiteFacts& known = facts(request.site);
    if (known.is_tested_load) ++branches;
    const bool is_as_written = !site.is_store && loops == Loops::as_written;
    const int alignment =
        std::min(alignments[request.site], is_as_written ? widest_load(site.array) : WIDEST_ACCESS);
    if (!site.is_plain || request.width % BANK_BYTES != 0 || request.width >= alignment) continue;

    std::int64_t stretch = site.is_store ? branches : 0;  // of straight code
    if (const int steps = steps_unrolled(request.site); is_as_written && steps != Loop::WHOLLY) {
      stretch = 1LL * request.visit * steps_in_phase_ / visits[request.site] / steps;
    }
    std::uint64_t key = mixed(fingerprint(request, alignment), site.array);
    key = mixed(mixed(mixed(key, accesses[site.array][1 - kind]), stretch), known.guard);
    pieces[kind][key].add(request);
  }
  for (const int kind : {0, 1}) {
    for (auto& piece : pieces[kind]) piece.second.join(kind == 1);
  }
}

}  // namespace profile
