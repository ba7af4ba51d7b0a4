// What the compiler's rules need to know of a kernel, found from its text and a few small traces.
#include <algorithm>
#include <functional>
#include <numeric>

#include "src/common/errors.h"
#include "src/common/text.h"
#include "src/emulator/source_lines.h"
#include "src/explain/compiler_rules.h"
#include "src/explain/request_cost.h"

namespace explain {

namespace {

// Unasked, nvcc unrolls the loop along k only if a step has at most so many multiply-adds.
constexpr int LARGEST_STEP_UNROLLED = 40;

// Nor does it unroll one whose trips it cannot count if a step has more than this.
constexpr int LARGEST_STEP_WITH_ODD_TRIPS = 4;

// For a kernel that takes only square matrices.
constexpr int LARGEST_SQUARE = 256;

// Nobody asked for the shapes that are studied. A kernel that is wrong for one has no test for it.
bool runs(const std::function<void()>& study) {
  try {
    study();
    return true;
  } catch (const KernelFault&) {
    return false;
  }
}

}  // namespace

CompilerRules::CompilerRules(Tracer& tracer, const std::optional<LoadWidths>& compiled)
    : tracer_(tracer), source_(tracer.code().source) {
  const Tiling& tiling = tracer.code().tiling;
  const int k = std::lcm(BANKS, tiling.depth);
  const auto dense = [](int m, int n, int depth) { return Shape{m, n, depth, depth, n, n}; };
  Shape whole = dense(tiling.rows, tiling.cols, k);
  const bool is_general = runs([&] { study_whole_tile(whole); });
  const int side = std::lcm(k, std::lcm(tiling.rows, tiling.cols));
  if (!is_general) whole = dense(side, side, side);
  const bool is_studied =
      is_general || (side <= LARGEST_SQUARE && runs([&] { study_whole_tile(whole); }));

  const Shape ragged = dense(std::max(1, whole.m - 1), std::max(1, whole.n - 1), whole.k);
  if (is_general) {
    runs([&] { study_ragged_tile(ragged); });
    runs([&] { find_odd_trips(dense(whole.m, whole.n, k + 1)); });
  }
  if (is_studied) runs([&] { find_tested_loads(whole, dense(ragged.m, ragged.n, whole.k - 1)); });
  learn_new_sites();
  if (is_studied && compiled && tracer.shared_bytes() > 0) follow_machine_code(whole, *compiled);
}

void CompilerRules::study_whole_tile(const Shape& shape) {
  std::vector<int> repeats;  // by array
  int phases_that_multiply = 0;
  steps_in_phase_ = tracer_.code().tiling.depth;
  tracer_.trace(shape, 0, 0, Tracer::Run::trial, [&](Phase& phase) {
    repeats.resize(tracer_.arrays().size());
    bool multiplies = false;
    for (std::vector<Request>& requests : phase.warps) {
      drop_repeats(requests);
      for (const Request& request : requests) {
        const AccessSite& site = tracer_.sites()[request.site];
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

CompilerRules::Visits CompilerRules::visits_in(const Shape& shape) {
  Visits visits;
  tracer_.trace(shape, 0, 0, Tracer::Run::trial, [&](Phase& phase) {
    visits.resize(tracer_.sites().size());
    for (std::size_t warp = 0; warp < phase.warps.size(); ++warp) {
      for (const Request& request : phase.warps[warp]) {
        int* const of_lane = &visits[request.site][warp * emulator::WARP_SIZE];
        for (int lane = 0; lane < emulator::WARP_SIZE; ++lane) {
          if (request.offsets[lane] != IDLE) ++of_lane[lane];
        }
      }
    }
  });
  return visits;
}

void CompilerRules::study_ragged_tile(const Shape& shape) {
  const Visits visits = visits_in(shape);
  facts_.resize(visits.size());
  for (std::size_t site = 0; site < visits.size(); ++site) {
    const int most = *std::max_element(visits[site].begin(), visits[site].end());
    for (const int count : visits[site]) {
      facts_[site].guard = mixed(facts_[site].guard, count > 0 ? 1 : 2);
      if (count > 0 && count < most) facts_[site].is_guarded_each_time = true;
    }
  }
}

void CompilerRules::find_tested_loads(const Shape& whole, const Shape& ragged) {
  if (tracer_.shared_bytes() == 0) return;  // they matter only to stores of shared memory
  const Visits at_edges = visits_in(ragged);
  const Visits inside = visits_in(whole);
  const std::vector<AccessSite>& sites = tracer_.sites();
  const auto sum_of = [](const Visits& visits, std::size_t site) {
    return site < visits.size() ? std::accumulate(visits[site].begin(), visits[site].end(), 0LL)
                                : 0;
  };
  const auto shared_stores = [&](const Visits& visits) {
    long long stores = 0;
    for (std::size_t site = 0; site < sites.size(); ++site) {
      if (sites[site].memory == Memory::shared && sites[site].is_store)
        stores += sum_of(visits, site);
    }
    return stores;
  };
  // A loop that is only shorter loses as great a share of its stores as of its loads.
  facts_.resize(sites.size());
  for (std::size_t site = 0; site < sites.size(); ++site) {
    facts_[site].is_tested_load = sites[site].memory != Memory::shared && !sites[site].is_store &&
                                  sum_of(at_edges, site) * shared_stores(inside) <
                                      sum_of(inside, site) * shared_stores(at_edges);
  }
}

void CompilerRules::find_odd_trips(const Shape& one_step_more) {
  learn_new_sites();
  const auto is_unrolled = [](const SiteFacts& facts) { return facts.is_unrolled_by_four; };
  if (std::none_of(facts_.begin(), facts_.end(), is_unrolled)) return;
  const Visits visits = visits_in(one_step_more);
  learn_new_sites();
  const Tiling& tiling = tracer_.code().tiling;
  const int lanes = std::min(emulator::WARP_SIZE, tiling.threads_x * tiling.threads_y);
  for (std::size_t site = 0; site < visits.size(); ++site) {
    const auto& of_lane = visits[site];
    facts_[site].has_odd_trips =
        is_unrolled(facts_[site]) && tracer_.sites()[site].memory != Memory::shared &&
        std::count(of_lane.begin(), of_lane.begin() + lanes, of_lane[0]) < lanes;
  }
}

// A load for an edge, or after the last step, weighs more in the machine code than in a run.
bool CompilerRules::all_shared_loads_repeat(const Shape& whole) {
  const Shape doubled{2 * whole.m,   2 * whole.n,   2 * whole.k,
                      2 * whole.lda, 2 * whole.ldb, 2 * whole.ldc};
  const Visits once = visits_in(whole);
  Visits twice;
  if (!runs([&] { twice = visits_in(doubled); })) return false;
  for (std::size_t site = 0; site < twice.size(); ++site) {
    const AccessSite& access = tracer_.sites()[site];
    if (access.memory != Memory::shared || access.is_store) continue;
    if (site >= once.size() || once[site] == twice[site]) return false;
  }
  return true;
}

void CompilerRules::follow_machine_code(const Shape& whole, const LoadWidths& compiled) {
  std::vector<Phase> phases;
  tracer_.trace(whole, 0, 0, Tracer::Run::trial, [&](Phase& phase) { phases.push_back(phase); });
  const auto widths_with = [&](const Joining& joining) {
    joining_ = joining;
    LoadWidths widths{};
    for (Phase phase : phases) {
      compile(phase);
      for (const Request& request : phase.warps.front()) {
        const AccessSite& site = tracer_.sites()[request.site];
        if (site.memory != Memory::shared || site.is_store) continue;
        ++widths[std::min(request.width, WIDEST_ACCESS) / 8];
      }
    }
    return widths;
  };
  joining_ = joining_that_gives(compiled, static_cast<int>(tracer_.arrays().size()), widths_with);
  if (joining_.departs() && !all_shared_loads_repeat(whole)) joining_ = {};
}

int CompilerRules::steps_unrolled(int site) const {
  const SiteFacts& known = facts(site);
  return known.loop_line == 0 ? known.steps_unrolled
                              : joining_.steps_unrolled.value_or(known.steps_unrolled);
}

int CompilerRules::widest_load(int array) const {
  const bool is_limited =
      array < static_cast<int>(joining_.widest.size()) && joining_.widest[array] > 0;
  return is_limited ? joining_.widest[array] : WIDEST_ACCESS;
}

bool CompilerRules::is_held_back(int site) const {
  const SiteFacts& known = facts(site);
  if (known.loop_line == 0 || (known.has_pragma && known.steps_unrolled == Loop::WHOLLY))
    return false;
  return steps_unrolled(site) != Loop::WHOLLY ||
         widest_load(tracer_.sites()[site].array) < WIDEST_ACCESS;
}

bool CompilerRules::has_odd_trips() const {
  return std::any_of(facts_.begin(), facts_.end(),
                     [](const SiteFacts& facts) { return facts.has_odd_trips; });
}

bool CompilerRules::learn_new_sites() {
  const std::vector<AccessSite>& sites = tracer_.sites();
  if (sites_looked_up_ == sites.size()) return false;
  std::vector<const void*> codes;
  for (std::size_t i = sites_looked_up_; i < sites.size(); ++i) codes.push_back(sites[i].code);

  const Tiling& tiling = tracer_.code().tiling;
  const int outputs = tiling.rows * tiling.cols / (tiling.threads_x * tiling.threads_y);
  const int unasked = outputs > LARGEST_STEP_UNROLLED ? 1 : Loop::WHOLLY;
  facts_.resize(sites.size());
  for (const emulator::CodeLine& place : emulator::lines_of_codes(codes)) {
    SiteFacts& facts = facts_[sites_looked_up_++];
    facts.file = place.file;
    facts.line = place.line;
    if (!ends_with(place.file, ".cu")) continue;  // a header, whose text is not built in
    facts.text = source_.line(place.line);
    if (const Loop* loop = source_.loop_between_barriers(place.line)) {
      facts.loop_line = loop->first_line;
      facts.steps_unrolled = loop->unroll.value_or(unasked);
      facts.trips_are_unknown = !loop->starts_at_a_number;
      facts.has_pragma = loop->unroll.has_value();
      facts.is_unrolled_by_four = facts.trips_are_unknown && !facts.has_pragma &&
                                  !loop->is_nested && outputs <= LARGEST_STEP_WITH_ODD_TRIPS;
    }
  }
  return true;
}

const SiteFacts& CompilerRules::facts(int site) const {
  static const SiteFacts nothing_known;
  return site < static_cast<int>(facts_.size()) ? facts_[site] : nothing_known;
}

}  // namespace explain
