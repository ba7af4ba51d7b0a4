// What the compiler's rules need to know of a kernel, found from its text and a few small traces.
#include <algorithm>
#include <numeric>
#include <set>

#include "src/emulator/source_lines.h"
#include "src/profile/compiler_rules.h"
#include "src/profile/request_cost.h"

namespace profile {

namespace {

// Unasked, nvcc unrolls the inner loop only if a step has at most so many multiply-adds.
constexpr int LARGEST_STEP_UNROLLED = 40;

// Nor does it unroll one whose trips it cannot count if a step has more than this.
constexpr int LARGEST_STEP_UNROLLED_BY_FOUR = 4;

bool loads_shared(const AccessSite& site) { return site.is_shared && !site.is_store; }

}  // namespace

CompilerRules::CompilerRules(const Tracer& tracer, const KernelTrials& trials)
    : tracer_(tracer),
      text_of_(trials.text_of),
      outputs_(trials.outputs),
      element_bytes_(trials.element_bytes) {
  const std::vector<Phase> whole = trials.whole();
  const std::vector<Phase> another = trials.another();
  const std::vector<Phase> at_edge = trials.at_edge();
  // Tests around loads matter only to the stores of shared memory.
  const std::vector<Phase> at_every_edge =
      tracer.shared_bytes() > 0 ? trials.at_every_edge() : std::vector<Phase>{};
  learn_new_sites();
  find_arrays_without_repeats(whole);
  find_arrays_without_repeats(another);
  const auto has_shared_load = [&](const Phase& phase) {
    return std::any_of(
        phase.warps.begin(), phase.warps.end(), [&](const std::vector<Request>& requests) {
          return std::any_of(requests.begin(), requests.end(), [&](const Request& request) {
            return loads_shared(tracer.sites()[request.site]);
          });
        });
  };
  steps_in_phase_ = trials.steps_in_phase(
      static_cast<int>(std::count_if(whole.begin(), whole.end(), has_shared_load)));
  if (!at_edge.empty()) study_edge(visits_in(at_edge));
  if (!at_every_edge.empty()) find_tested_loads(visits_in(whole), visits_in(at_every_edge));
  if (!whole.empty() && trials.machine_code && tracer.shared_bytes() > 0)
    follow_machine_code(whole, trials);
}

void CompilerRules::find_arrays_without_repeats(std::vector<Phase> phases) {
  std::map<int, bool> repeats;  // by each array that the block uses
  for (Phase& phase : phases) {
    for (std::vector<Request>& requests : phase.warps) {
      drop_repeats(requests);
      for (const Request& request : requests)
        repeats[tracer_.sites()[request.site].array] |= request.width == DROPPED;
    }
  }
  never_repeats_.resize(tracer_.arrays().size());
  for (const auto& [array, does] : repeats) never_repeats_[array] = never_repeats_[array] || !does;
}

CompilerRules::Visits CompilerRules::visits_in(const std::vector<Phase>& phases) const {
  Visits visits(facts_.size());
  for (const Phase& phase : phases) {
    for (std::size_t warp = 0; warp < phase.warps.size(); ++warp) {
      for (const Request& request : phase.warps[warp]) {
        int* const of_lane = &visits[request.site][warp * WARP_SIZE];
        for (int lane = 0; lane < WARP_SIZE; ++lane) of_lane[lane] += request.offsets[lane] != IDLE;
      }
    }
  }
  return visits;
}

void CompilerRules::study_edge(const Visits& visits) {
  for (std::size_t site = 0; site < visits.size(); ++site) {
    const int most = *std::max_element(visits[site].begin(), visits[site].end());
    for (const int count : visits[site]) {
      facts_[site].guard = mixed(facts_[site].guard, count > 0 ? 1 : 2);
      if (count > 0 && count < most) facts_[site].is_guarded_each_time = true;
    }
  }
}

// An edge tells better than the text does. A loop that is only shorter loses as great a share of
// its stores as of its loads.
void CompilerRules::find_tested_loads(const Visits& inside, const Visits& at_edges) {
  const std::vector<AccessSite>& sites = tracer_.sites();
  const auto sum_of = [](const Visits& visits, std::size_t site) {
    return std::accumulate(visits[site].begin(), visits[site].end(), 0LL);
  };
  const auto shared_stores = [&](const Visits& visits) {
    long long stores = 0;
    for (std::size_t site = 0; site < sites.size(); ++site) {
      if (sites[site].is_shared && sites[site].is_store) stores += sum_of(visits, site);
    }
    return stores;
  };
  for (std::size_t site = 0; site < sites.size(); ++site) {
    facts_[site].is_tested_load = !sites[site].is_shared && !sites[site].is_store &&
                                  sum_of(at_edges, site) * shared_stores(inside) <
                                      sum_of(inside, site) * shared_stores(at_edges);
  }
}

// A load before or after the kernel's loop weighs more in the machine code than in a run.
bool CompilerRules::shared_loads_weigh_alike(const std::vector<Phase>& longer) const {
  std::map<int, std::set<const Phase*>> phases_of_site;
  for (const Phase& phase : longer) {
    for (const std::vector<Request>& requests : phase.warps) {
      for (const Request& request : requests) {
        if (loads_shared(tracer_.sites()[request.site]))
          phases_of_site[request.site].insert(&phase);
      }
    }
  }
  std::set<bool> repeats;
  for (const auto& [site, phases] : phases_of_site) repeats.insert(phases.size() > 1);
  return repeats.size() == 1;
}

void CompilerRules::follow_machine_code(const std::vector<Phase>& whole,
                                        const KernelTrials& trials) {
  constexpr std::size_t MOST_PHASES = 8;
  const Joining by_rule = joining_;
  const auto widths_with = [&](const Joining& joining) {
    joining_ = joining;
    LoadWidths widths{};
    for (std::size_t i = 0; i < std::min(whole.size(), MOST_PHASES); ++i) {
      Phase phase = whole[i];
      compile(phase);
      for (const Request& request : phase.warps.front()) {
        if (loads_shared(tracer_.sites()[request.site]))
          ++widths[std::min(request.width, WIDEST_ACCESS) / 8];
      }
    }
    return widths;
  };
  const Joining found =
      joining_that_gives(trials.machine_code.value_or(LoadWidths{}), by_rule, widths_with)
          .value_or(by_rule);
  const bool departs = found.steps_unrolled || found.widest != by_rule.widest;
  joining_ = departs && shared_loads_weigh_alike(trials.longer()) ? found : by_rule;
}

int CompilerRules::steps_unrolled(int site) const {
  const SiteFacts& known = facts(site);
  return known.loop_line == 0 ? known.steps_unrolled
                              : joining_.steps_unrolled.value_or(known.steps_unrolled);
}

int CompilerRules::widest_load(int array) const {
  return array < static_cast<int>(joining_.widest.size()) ? joining_.widest[array] : WIDEST_ACCESS;
}

bool CompilerRules::is_held_back(int site) const {
  const SiteFacts& known = facts(site);
  const bool is_unrolled =
      known.has_pragma && known.steps_unrolled == Loop::WHOLLY && !known.ends_at_run_time;
  if (known.loop_line == 0 || is_unrolled) return false;
  return steps_unrolled(site) != Loop::WHOLLY ||
         widest_load(tracer_.sites()[site].array) < WIDEST_ACCESS;
}

bool CompilerRules::unrolls_by_four() const {
  return std::any_of(facts_.begin(), facts_.end(),
                     [](const SiteFacts& facts) { return facts.is_unrolled_by_four; });
}

const KernelSource& CompilerRules::source_of(const std::string& file) {
  auto known = sources_.find(file);
  if (known == sources_.end()) known = sources_.emplace(file, text_of_(file)).first;
  says_restrict_ |= known->second.says_restrict();
  return known->second;
}

void CompilerRules::learn_new_sites() {
  const std::vector<AccessSite>& sites = tracer_.sites();
  if (facts_.size() == sites.size()) return;
  std::vector<const void*> codes;
  for (std::size_t i = facts_.size(); i < sites.size(); ++i) codes.push_back(sites[i].code);

  joining_.widest.resize(tracer_.arrays().size(), WIDEST_ACCESS);
  for (const emulator::CodeLine& place : emulator::lines_of_codes(codes)) {
    const AccessSite& site = sites[facts_.size()];
    const KernelSource& source = source_of(place.file);
    SiteFacts& facts = facts_.emplace_back();
    facts.file = place.file;
    facts.line = place.line;
    facts.text = source.line(place.line);
    facts.is_tested_load = !site.is_shared && !site.is_store && source.tests_around(place.line) > 0;
    facts.is_predicated = source.is_predicated(place.line);
    facts.is_behind_branch = source.tests_around(place.line) > 1;
    const Loop* const loop = source.loop_between_barriers(place.line);
    if (loop == nullptr) continue;
    facts.loop_line = loop->first_line;
    facts.steps_unrolled =
        loop->unroll.value_or(outputs_ > LARGEST_STEP_UNROLLED ? 1 : Loop::WHOLLY);
    facts.trips_are_unknown = !loop->starts_at_a_number;
    facts.has_pragma = loop->unroll.has_value();
    facts.ends_at_run_time = loop->ends_at_run_time;
    facts.is_unrolled_by_four = !site.is_shared && facts.trips_are_unknown && !facts.has_pragma &&
                                !loop->is_nested && outputs_ <= LARGEST_STEP_UNROLLED_BY_FOUR;
    // Rows whose length is known only at run time may start anywhere, for all that nvcc knows.
    if (loads_shared(site) && tracer_.arrays()[site.array].is_dynamic && loop->ends_at_run_time)
      joining_.widest[site.array] = BANK_BYTES;
  }
}

const SiteFacts& CompilerRules::facts(int site) const {
  static const SiteFacts nothing_known;
  return site < static_cast<int>(facts_.size()) ? facts_[site] : nothing_known;
}

}  // namespace profile
