#include "src/profile/traffic.h"

#include <algorithm>
#include <map>
#include <utility>

namespace profile {

namespace {

// The profiler counts these for any kernel. Beside real accesses they matter only to a kernel that
// does no more than a few shuffles.
constexpr int PASSES_TO_START_A_WARP = 2;

constexpr std::uint64_t NO_SECTOR = static_cast<std::uint64_t>(IDLE) / SECTOR_BYTES;

Sectors sectors_of(const Request& request) {
  Sectors sectors;
  for (int lane = 0; lane < emulator::WARP_SIZE; ++lane) {
    sectors[lane] = static_cast<std::uint64_t>(request.offsets[lane]) / SECTOR_BYTES;
  }
  return sectors;
}

int part_written_sectors(const Request& store) {
  Offsets offsets = store.offsets;
  std::sort(offsets.begin(), offsets.end());
  const auto* const end = std::unique(offsets.begin(), offsets.end());
  int sectors = 0;
  for (const auto* first = offsets.cbegin(); first != end;) {
    if (*first == IDLE) {
      ++first;
      continue;
    }
    const auto* const next =
        std::lower_bound(first, end, (*first / SECTOR_BYTES + 1) * SECTOR_BYTES);
    if ((next - first) * store.width < SECTOR_BYTES) ++sectors;
    first = next;
  }
  return sectors;
}

void add_each(std::vector<Tally>& sums, const std::vector<Tally>& more, double times) {
  sums.resize(std::max(sums.size(), more.size()));
  for (std::size_t i = 0; i < more.size(); ++i) sums[i].add(more[i], times);
}

}  // namespace

void Tally::add(const Tally& other, double times) {
  requests += times * other.requests;
  sectors += times * other.sectors;
  lines += times * other.lines;
  passes += times * other.passes;
  waiting += times * other.waiting;
  fetched += times * other.fetched;
  fetches += times * other.fetches;
  part_written += times * other.part_written;
  in_source += times * other.in_source;
}

void Waits::add(const Waits& other, double times) {
  staged += times * other.staged;
  one_by_one += times * other.one_by_one;
  for_tiles += times * other.for_tiles;
  direct_loads += times * other.direct_loads;
  behind_stores += times * other.behind_stores;
}

void Traffic::add(const Traffic& other, double times) {
  for (const auto kind : {&Traffic::global_loads, &Traffic::global_stores, &Traffic::shared_loads,
                          &Traffic::shared_stores}) {
    (this->*kind).add(other.*kind, times);
  }
  add_each(sites, other.sites, times);
  add_each(loads_by_array, other.loads_by_array, times);
  shared_passes_in_source += times * other.shared_passes_in_source;
  waits.add(other.waits, times);
  shuffles += times * other.shuffles;
  predicated_off += times * other.predicated_off;
  phases += times * other.phases;
  loading_warps += times * other.loading_warps;
  writing_threads += times * other.writing_threads;
}

Tally Traffic::loads_from(int array) const {
  return array < static_cast<int>(loads_by_array.size()) ? loads_by_array[array] : Tally{};
}

Tally Traffic::shared_accesses() const {
  Tally sum = shared_loads;
  sum.add(shared_stores);
  return sum;
}

double Traffic::requests() const { return global_loads.requests + shared_accesses().requests; }

double Traffic::shared_passes() const {
  const double passes = shared_accesses().passes + shuffles + predicated_off;
  return passes > 0 ? passes + PASSES_TO_START_A_WARP * loading_warps : 0;
}

void BlockCounter::add(Phase& phase, CompilerRules::Loops loops) {
  compile(phase, loops);
  for (int warp = 0; warp < static_cast<int>(phase.warps.size()); ++warp) {
    for (const Request& request : phase.warps[warp]) add_request(request, warp);
  }
}

void BlockCounter::add_but_for_global(Phase& phase, std::vector<WarpRequest>& global) {
  compile(phase, CompilerRules::Loops::as_written);
  for (int warp = 0; warp < static_cast<int>(phase.warps.size()); ++warp) {
    for (const Request& request : phase.warps[warp]) {
      if (tracer_.sites()[request.site].is_shared) {
        add_request(request, warp);
      } else {
        global.push_back({warp, request});
      }
    }
  }
}

void BlockCounter::add(const BlockCounter& other) {
  traffic_.add(other.traffic_, 1);
  loaders_ |= other.loaders_;
  writers_ |= other.writers_;
}

// Also counts all that is not the cost of one of the card's requests.
void BlockCounter::compile(Phase& phase, CompilerRules::Loops loops) {
  const std::vector<AccessSite>& sites = tracer_.sites();
  traffic_.sites.resize(sites.size());
  costs_in_source_.resize(sites.size());
  for (const std::vector<Request>& requests : phase.warps) {
    for (const Request& request : requests) {
      ++traffic_.sites[request.site].in_source;
      if (!sites[request.site].is_shared) continue;
      traffic_.shared_passes_in_source +=
          costs_in_source_[request.site].of(request, sites[request.site]).pooled_passes;
    }
  }

  compiler_.compile(phase, loops);
  const bool can_copy_ahead = has_spare_buffers(phase);
  for (const std::vector<Request>& requests : phase.warps) {
    const Waits waits = waits_of(requests, can_copy_ahead);
    waits_in_phase_.staged += waits.staged;
    waits_in_phase_.one_by_one += waits.one_by_one;
    waits_in_phase_.for_tiles = std::max(waits_in_phase_.for_tiles, waits.for_tiles);
    waits_in_phase_.direct_loads = std::max(waits_in_phase_.direct_loads, waits.direct_loads);
    waits_in_phase_.behind_stores = std::max(waits_in_phase_.behind_stores, waits.behind_stores);
  }
  traffic_.shuffles += phase.shuffles;
  if (phase.goes_on) return;
  traffic_.predicated_off += count_predicated_off(phase);
  traffic_.waits.add(std::exchange(waits_in_phase_, {}));
  ++traffic_.phases;
}

Traffic BlockCounter::traffic() const {
  Traffic traffic = traffic_;
  traffic.loads_by_array.resize(tracer_.arrays().size());
  for (std::size_t i = 0; i < traffic.sites.size(); ++i) {
    const AccessSite& site = tracer_.sites()[i];
    Tally& loads = site.is_shared ? traffic.shared_loads : traffic.global_loads;
    Tally& stores = site.is_shared ? traffic.shared_stores : traffic.global_stores;
    (site.is_store ? stores : loads).add(traffic.sites[i]);
    if (!site.is_store) traffic.loads_by_array[site.array].add(traffic.sites[i]);
  }
  traffic.loading_warps = static_cast<double>(loaders_.count());
  traffic.writing_threads = static_cast<double>(writers_.count());
  return traffic;
}

void BlockCounter::add_request(const Request& request, int warp) {
  const AccessSite& site = tracer_.sites()[request.site];
  if (request.site >= static_cast<int>(costs_.size())) {
    costs_.resize(tracer_.sites().size());
    traffic_.sites.resize(costs_.size());
    cached_.resize(tracer_.arrays().size());
  }
  const RequestCost cost = costs_[request.site].of(request, site);
  Tally& tally = traffic_.sites[request.site];
  ++tally.requests;
  tally.sectors += cost.sectors;
  tally.lines += cost.lines;
  tally.passes += cost.passes;
  if (!site.is_store) loaders_.set(warp);
  if (site.is_shared) return;

  if (!site.is_store) {
    const Sectors sectors = sectors_of(request);
    CachedArray& cached = cached_[site.array];
    if (!cached.recent.must_wait(sectors, warp)) return;  // and so has fetched them already
    ++tally.waiting;
    cached.fetch(sectors, tally);
    return;
  }
  tally.part_written += part_written_sectors(request);
  for (int lane = 0; lane < emulator::WARP_SIZE; ++lane) {
    if (request.offsets[lane] != IDLE) writers_.set(warp * emulator::WARP_SIZE + lane);
  }
}

bool BlockCounter::RecentLoads::must_wait(const Sectors& sectors, int warp) {
  const std::size_t slot = count_ % BURST;
  if (count_++ >= BURST && warp == warps_[slot] && sectors == sectors_[slot]) return false;
  sectors_[slot] = sectors;
  warps_[slot] = warp;
  return true;
}

void BlockCounter::CachedArray::fetch(const Sectors& sectors, Tally& tally) {
  constexpr std::uint64_t SECTORS_IN_A_LINE = LINE_BYTES / SECTOR_BYTES;
  std::uint64_t line_fetched = NO_SECTOR;
  std::uint64_t previous = NO_SECTOR;
  std::uint64_t* bits = nullptr;
  for (const std::uint64_t sector : sectors) {
    if (sector == previous || sector == NO_SECTOR) continue;
    if (bits == nullptr || sector / 64 != previous / 64) bits = &loaded[sector / 64];
    const std::uint64_t bit = std::uint64_t{1} << sector % 64;
    if ((*bits & bit) == 0) {
      ++tally.fetched;
      if (std::exchange(line_fetched, sector / SECTORS_IN_A_LINE) != sector / SECTORS_IN_A_LINE)
        ++tally.fetches;
    }
    *bits |= bit;
    previous = sector;
  }
}

// A global load is known by what follows it. A store to shared memory: the warp stalls until the
// tile is there. Loads of shared memory and only then that store, or a barrier: it was fetched
// ahead. Anything else: it feeds the sums directly.
Waits BlockCounter::waits_of(const std::vector<Request>& requests, bool has_spare_buffers) const {
  Waits waits;
  int on_their_way = 0;
  bool multiplied_since = false;
  bool filling = false;
  bool one_by_one = false;
  bool waits_alone = false;
  int stored = -1;  // the global array that was written since the last global load
  const auto settle = [&](double& kind) {
    kind += on_their_way;
    on_their_way = 0;
    multiplied_since = false;
  };
  for (const Request& request : requests) {
    const AccessSite& site = tracer_.sites()[request.site];
    if (!site.is_shared) {
      const int before = std::exchange(stored, site.is_store ? site.array : -1);
      if (site.is_store) continue;
      if (before >= 0 && compiler_.may_overlap(before, site.array)) ++waits.behind_stores;
      if (multiplied_since) settle(waits.direct_loads);
      one_by_one = !site.is_async && compiler_.facts(request.site).trips_are_unknown;
      waits_alone = !site.is_async && compiler_.facts(request.site).is_behind_branch;
      ++on_their_way;
    } else if (!site.is_store) {
      multiplied_since = on_their_way > 0;
      filling = false;
    } else if (on_their_way > 0) {
      // An asynchronous copy into one of several buffers is waited for a step later.
      const bool is_ahead = multiplied_since || (site.is_async && has_spare_buffers);
      if (!is_ahead && (one_by_one || !filling)) ++waits.for_tiles;
      if (one_by_one) waits.one_by_one += on_their_way;
      filling = !waits_alone;
      settle(waits.staged);
    }
  }
  settle(multiplied_since ? waits.staged : waits.direct_loads);
  return waits;
}

double BlockCounter::count_predicated_off(const Phase& phase) const {
  std::map<int, std::vector<int>> visits;  // by site and warp
  for (std::size_t warp = 0; warp < phase.warps.size(); ++warp) {
    for (const Request& request : phase.warps[warp]) {
      if (tracer_.sites()[request.site].is_shared && compiler_.facts(request.site).is_predicated)
        ++visits.try_emplace(request.site, phase.warps.size()).first->second[warp];
    }
  }
  double idle = 0;
  for (const auto& [site, of_warp] : visits) {
    const int most = *std::max_element(of_warp.begin(), of_warp.end());
    for (const int count : of_warp) idle += most - count;
  }
  return idle;
}

// Whether shared memory has room for twice what the phase copies into it.
bool BlockCounter::has_spare_buffers(const Phase& phase) const {
  const std::vector<AccessSite>& sites = tracer_.sites();
  if (std::none_of(sites.begin(), sites.end(), [](const auto& site) { return site.is_async; }))
    return false;
  std::int64_t bytes = 0;
  for (const std::vector<Request>& requests : phase.warps) {
    for (const Request& request : requests) {
      if (!sites[request.site].is_async || !sites[request.site].is_store) continue;
      const auto idle = std::count(request.offsets.begin(), request.offsets.end(), IDLE);
      bytes += (WARP_SIZE - idle) * request.width;
    }
  }
  return tracer_.shared_bytes() >= 2 * bytes;
}

bool SharedPhaseMemo::add(Phase& phase, BlockCounter& counter) {
  if (!last_ || !(last_->source == phase)) {
    bool has_any = false;
    for (const std::vector<Request>& requests : phase.warps) {
      for (const Request& request : requests) {
        if (!tracer_.sites()[request.site].is_shared) return false;
        has_any = true;
      }
    }
    if (!has_any) return false;
    last_.emplace(Counted{phase, {tracer_, compiler_}}).counter.add(phase);
  }
  counter.add(last_->counter);
  return true;
}

}  // namespace profile
