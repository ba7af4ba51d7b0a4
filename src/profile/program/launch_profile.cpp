#include "src/profile/program/launch_profile.h"

#include <algorithm>

#include "src/common/files.h"
#include "src/common/text.h"
#include "src/profile/program/block_choice.h"
#include "src/profile/program/block_survey.h"
#include "src/profile/program/rehearsal.h"

namespace profile {
namespace {

using emulator::runtime::ReadyLaunch;

// In requests, of which about a million are traced in a second. Each class of blocks is traced
// while the second allows it, and further blocks while the first does.
constexpr double REQUESTS_WANTED = 100e3;
constexpr double MOST_REQUESTS = 400e3;
constexpr double REQUESTS_TO_START_A_WARP = 8;

// A long loop with barriers is traced only for a start and two windows, and the last is multiplied
// up. In phases: a window holds whole trips of 1, 2, 3, 4 or 6.
constexpr int WINDOW = 12, PHASES_TRACED = 4 + 2 * WINDOW, LONG_LOOP = 128;

// Of its first array.
Type element_type_of(const std::string& declaration) {
  const std::string before_star = declaration.substr(0, declaration.find('*'));
  const std::string type = before_star.substr(before_star.find_last_of("(,") + 1);
  if (contains(type, "double")) return Type::float64;
  return contains(type, "int") ? Type::int32 : Type::float32;
}

std::string text_of_file(const std::string& path) {
  return path_exists(path) ? read_file(path) : "";
}

struct FirstBlock {
  TraceSample sample;
  BlockSurvey survey;
  double requests_traced = 0;
  double windows_left = 0;  // 0 if it was traced to its end
};

FirstBlock study_first_block(Rehearsal& rehearsal, bool may_stop_early) {
  FirstBlock first{{}, BlockSurvey(rehearsal.tracer())};
  BlockTotals& totals = first.survey.totals;
  std::vector<BlockTotals> after_phase;
  const auto requests_before = [&](int windows) {
    return after_phase[PHASES_TRACED - 1 - windows * WINDOW].requests;
  };
  const bool is_whole = rehearsal.trace({0, 0, 0}, [&](Phase& phase) {
    first.sample.add(phase);
    first.survey.add(phase);
    if (!may_stop_early || phase.goes_on || after_phase.size() == PHASES_TRACED) return true;
    after_phase.push_back(totals);
    return after_phase.size() < PHASES_TRACED ||
           requests_before(0) - requests_before(1) != requests_before(1) - requests_before(2);
  });
  rehearsal.undo();
  first.requests_traced = totals.requests;
  if (is_whole) return first;

  const std::optional<Rehearsal::Outline> outline = rehearsal.outline();
  if (!outline || outline->phases < LONG_LOOP ||
      totals.requests / PHASES_TRACED * outline->phases < REQUESTS_WANTED)
    return study_first_block(rehearsal, /*may_stop_early=*/false);
  first.windows_left =
      1.0 * (outline->phases - 1 - PHASES_TRACED) / WINDOW;  // the last phase is after the loop
  BlockTotals window = totals;
  window.add(after_phase[PHASES_TRACED - 1 - WINDOW], -1);
  totals.add(window, first.windows_left);
  totals.distinct_stored = outline->bytes_stored;
  return first;
}

Traffic count_block(Rehearsal& rehearsal, emulator::Index block, double windows_left,
                    CompilerRules& compiler, SharedPhaseMemo& memo) {
  BlockCounter counter(rehearsal.tracer(), compiler);
  Traffic before_window;
  int phases = 0;
  const bool is_whole = rehearsal.trace(block, [&](Phase& phase) {
    compiler.learn_new_sites();
    const bool ends_phase = !phase.goes_on;
    if (!memo.add(phase, counter)) counter.add(phase);
    if (ends_phase && ++phases == PHASES_TRACED - WINDOW) before_window = counter.traffic();
    return windows_left == 0 || phases < PHASES_TRACED;
  });
  Traffic traffic = counter.traffic();
  if (is_whole) return traffic;
  Traffic window = traffic;
  window.add(before_window, -1);
  traffic.add(window, windows_left);
  return traffic;
}

// As much of a block as the first one's sample holds; nothing if it has a fault.
std::vector<Phase> start_of(Rehearsal& rehearsal, emulator::Index block, std::size_t phases) {
  TraceSample sample;
  try {
    rehearsal.trace(block, [&](Phase& phase) {
      sample.add(phase);
      return phase.goes_on || sample.phases.size() < phases;
    });
  } catch (const KernelFault&) {
    sample.phases.clear();
  }
  rehearsal.undo();
  return sample.phases;
}

// The last block's start, if some of its threads have less to do than the first block's.
std::vector<Phase> edge_of(Rehearsal& rehearsal, emulator::Extent grid,
                           const std::vector<Phase>& whole) {
  const std::vector<Phase> last =
      start_of(rehearsal, {grid.x - 1, grid.y - 1, grid.z - 1}, whole.size());
  const auto lanes_in = [&](const std::vector<Phase>& phases) {
    std::size_t lanes = 0;
    for (std::size_t i = 0; i < std::min(whole.size(), last.size()); ++i) {
      for (const std::vector<Request>& requests : phases[i].warps) {
        for (const Request& request : requests)
          lanes += WARP_SIZE - std::count(request.offsets.begin(), request.offsets.end(), IDLE);
      }
    }
    return lanes;
  };
  return lanes_in(last) < lanes_in(whole) ? last : std::vector<Phase>{};
}

Residency residency_on(const Target& target, const ReadyLaunch& launch, int threads) {
  if (!target.capability || !target.capacity) return {};
  const Footprint footprint{
      static_cast<int>(launch.kernel.registers),
      static_cast<int>(launch.kernel.shared_bytes + launch.plan.shared_bytes)};
  Residency residency =
      residency_of(*target.capability, *target.capacity, threads, {footprint, {}, {}, {}});
  if (footprint.registers_per_thread == 0) residency.footprint.reset();
  return residency;
}

}  // namespace

LaunchProfile profile_of(const ReadyLaunch& launch, const Target& target) {
  const emulator::Extent grid = launch.plan.grid;
  const emulator::Extent block = launch.plan.block;
  LaunchProfile profile{};
  Work& work = profile.work;
  work.threads_x = static_cast<int>(block.x);
  work.threads_y = static_cast<int>(block.y * block.z);
  work.blocks = static_cast<long long>(emulator::block_count(grid));
  work.type = element_type_of(launch.kernel.declaration);
  profile.target = target;
  profile.residency = residency_on(target, launch, work.threads());

  Rehearsal rehearsal(launch);
  const Tracer& tracer = rehearsal.tracer();
  const FirstBlock first = study_first_block(rehearsal, /*may_stop_early=*/true);
  const TraceSample& sample = first.sample;
  const auto element_bytes = static_cast<int>(size_of(work.type));
  work.product = first.survey.as_product(work.threads(), work.blocks, element_bytes);

  const std::vector<Phase> edge = edge_of(rehearsal, grid, sample.phases);
  const auto whole = [&] { return sample.phases; };
  const auto off_diagonal = [&] {
    return grid.x > 2 && grid.y > 1 ? start_of(rehearsal, {1, 0, 0}, sample.phases.size())
                                    : std::vector<Phase>{};
  };
  const auto at_edge = [&] { return std::vector<Phase>(edge); };
  const auto& [narrow, pairs, quads] = launch.kernel.shared_loads;
  const LoadWidths machine_code{static_cast<int>(narrow), static_cast<int>(pairs),
                                static_cast<int>(quads)};
  CompilerRules compiler(tracer,
                         {whole, off_diagonal, whole, at_edge, [] { return std::vector<Phase>{}; },
                          text_of_file, [&](int) { return work.product ? work.product->depth : 1; },
                          static_cast<int>(work.outputs()), element_bytes,
                          narrow + pairs + quads > 0 ? std::optional(machine_code) : std::nullopt});

  const double cost =
      first.requests_traced + REQUESTS_TO_START_A_WARP * divide_up(work.threads(), WARP_SIZE);
  const std::vector<ChosenBlock> chosen =
      choose_blocks(grid, static_cast<std::uint64_t>(REQUESTS_WANTED / cost),
                    static_cast<std::uint64_t>(MOST_REQUESTS / cost));
  SharedPhaseMemo memo(tracer, compiler);
  std::optional<Traffic> first_block;
  for (const auto& [index, weight] : chosen) {
    const Traffic of_block = count_block(rehearsal, index, first.windows_left, compiler, memo);
    if (!first_block) first_block = of_block;
    profile.traffic.add(of_block, weight);
  }
  profile.blocks_traced = chosen.size();
  profile.has_whole_blocks = first.windows_left == 0;

  for (const TracedArray& array : tracer.arrays())
    work.global_bytes += array.space == Space::global ? static_cast<double>(array.bytes) : 0;
  const auto anywhere = [](int /*array*/, std::minstd_rand& random) {
    return static_cast<long long>(random() % (1 << 20)) * BANKS;
  };
  profile.complete({tracer, compiler, sample.phases, anywhere}, first_block.value_or(Traffic{}),
                   Detail::advice);
  return profile;
}

}  // namespace profile
