#include "src/explain/traffic.h"

#include <algorithm>

namespace explain {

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

}  // namespace

void Tally::add(const Tally& other, double times) {
  requests += times * other.requests;
  sectors += times * other.sectors;
  lines += times * other.lines;
  passes += times * other.passes;
  waiting += times * other.waiting;
  fetched += times * other.fetched;
  part_written += times * other.part_written;
  in_source += times * other.in_source;
}

void Waits::add(const Waits& other, double times) {
  staged += times * other.staged;
  one_by_one += times * other.one_by_one;
  for_tiles += times * other.for_tiles;
  direct_loads += times * other.direct_loads;
}

void Traffic::add(const Traffic& other, double times) {
  for (int memory = 0; memory < MEMORY_COUNT; ++memory) {
    loads[memory].add(other.loads[memory], times);
    stores[memory].add(other.stores[memory], times);
  }
  sites.resize(std::max(sites.size(), other.sites.size()));
  for (std::size_t i = 0; i < other.sites.size(); ++i) sites[i].add(other.sites[i], times);
  shared_passes_in_source += times * other.shared_passes_in_source;
  waits.add(other.waits, times);
  shuffles += times * other.shuffles;
  phases += times * other.phases;
  loading_warps += times * other.loading_warps;
  writing_threads += times * other.writing_threads;
}

Tally Traffic::global_loads() const {
  Tally sum;
  for (const Memory memory : {Memory::a, Memory::b, Memory::c}) sum.add(loads_from(memory));
  return sum;
}

Tally Traffic::shared_accesses() const {
  Tally sum = loads_from(Memory::shared);
  sum.add(stores_to(Memory::shared));
  return sum;
}

double Traffic::shared_passes() const {
  const double passes = shared_accesses().passes + shuffles;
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
      if (tracer_.sites()[request.site].memory == Memory::shared) {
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
      if (sites[request.site].memory != Memory::shared) continue;
      traffic_.shared_passes_in_source +=
          costs_in_source_[request.site].of(request, sites[request.site]).pooled_passes;
    }
  }

  compiler_.compile(phase, loops);
  Waits of_block;
  for (const std::vector<Request>& requests : phase.warps) {
    const Waits waits = waits_of(requests);
    of_block.staged += waits.staged;
    of_block.one_by_one += waits.one_by_one;
    of_block.for_tiles = std::max(of_block.for_tiles, waits.for_tiles);
    of_block.direct_loads = std::max(of_block.direct_loads, waits.direct_loads);
  }
  traffic_.waits.add(of_block);
  traffic_.shuffles += phase.shuffles;
  ++traffic_.phases;
}

Traffic BlockCounter::traffic() const {
  Traffic traffic = traffic_;
  for (std::size_t i = 0; i < traffic.sites.size(); ++i) {
    const AccessSite& site = tracer_.sites()[i];
    auto& by_memory = site.is_store ? traffic.stores : traffic.loads;
    by_memory[static_cast<int>(site.memory)].add(traffic.sites[i]);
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
  }
  const RequestCost cost = costs_[request.site].of(request, site);
  Tally& tally = traffic_.sites[request.site];
  ++tally.requests;
  tally.sectors += cost.sectors;
  tally.lines += cost.lines;
  tally.passes += cost.passes;
  if (!site.is_store) loaders_.set(warp);
  if (site.memory == Memory::shared) return;

  const int memory = static_cast<int>(site.memory);
  if (!site.is_store) {
    const Sectors sectors = sectors_of(request);
    if (!recent_[memory].must_wait(sectors, warp)) return;  // and so has fetched them already
    ++tally.waiting;
    tally.fetched += fetch(sectors, memory);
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

int BlockCounter::fetch(const Sectors& sectors, int memory) {
  int fetched = 0;
  std::uint64_t previous = NO_SECTOR;
  std::uint64_t* bits = nullptr;
  for (const std::uint64_t sector : sectors) {
    if (sector == previous || sector == NO_SECTOR) continue;
    if (bits == nullptr || sector / 64 != previous / 64) bits = &fetched_[memory][sector / 64];
    const std::uint64_t bit = std::uint64_t{1} << sector % 64;
    if ((*bits & bit) == 0) ++fetched;
    *bits |= bit;
    previous = sector;
  }
  return fetched;
}

// A global load is known by what follows it. A store to shared memory: the warp stands until the
// tile is there. Loads of shared memory and only then that store, or a barrier: it was fetched
// ahead. Anything else: it feeds the sums directly.
Waits BlockCounter::waits_of(const std::vector<Request>& requests) const {
  Waits waits;
  int on_their_way = 0;
  bool multiplied_since = false;
  bool filling = false;
  bool one_by_one = false;
  const auto settle = [&](double& kind) {
    kind += on_their_way;
    on_their_way = 0;
    multiplied_since = false;
  };
  for (const Request& request : requests) {
    const AccessSite& site = tracer_.sites()[request.site];
    if (site.memory != Memory::shared) {
      if (site.is_store) continue;
      if (multiplied_since) settle(waits.direct_loads);
      one_by_one = !site.is_async && compiler_.facts(request.site).trips_are_unknown;
      ++on_their_way;
    } else if (!site.is_store) {
      multiplied_since = on_their_way > 0;
      filling = false;
    } else if (on_their_way > 0) {
      // An asynchronous copy into one of several buffers is waited for a step later.
      const bool is_ahead = multiplied_since || (site.is_async && has_spare_buffers());
      if (!is_ahead && (one_by_one || !filling)) ++waits.for_tiles;
      if (one_by_one) waits.one_by_one += on_their_way;
      filling = true;
      settle(waits.staged);
    }
  }
  settle(multiplied_since ? waits.staged : waits.direct_loads);
  return waits;
}

bool BlockCounter::has_spare_buffers() const {
  const Tiling& tiling = tracer_.code().tiling;
  const auto step_bytes = static_cast<int>(size_of(tracer_.type())) * (tiling.rows + tiling.cols) *
                          compiler_.steps_in_phase();
  return tracer_.shared_bytes() >= 2 * step_bytes;
}

}  // namespace explain
