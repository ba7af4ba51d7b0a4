#include "src/profile/program/launch_profile.h"

#include <algorithm>

#include "src/common/files.h"
#include "src/common/text.h"
#include "src/profile/program/block_choice.h"
#include "src/profile/program/block_survey.h"

namespace profile {
namespace {

using emulator::runtime::ReadyLaunch;

// In requests, of which about a million are traced in a second. Each class of blocks is traced
// while the second allows it, and further blocks while the first does.
constexpr double REQUESTS_WANTED = 100e3;
constexpr double MOST_REQUESTS = 600e3;
constexpr double REQUESTS_TO_START_A_WARP = 8;

// A block that takes longer is waiting for one that is not traced.
constexpr double SECONDS_WITHOUT_PROGRESS = 2;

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

// Whatever happens in a trace, its stores are undone.
class Rehearsal {
 public:
  explicit Rehearsal(const ReadyLaunch& launch) : launch_(launch) { tracer.start_undo_log(); }
  ~Rehearsal() { tracer.undo_stores(); }
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;

  void trace(emulator::Index block, const PhaseReport& report) {
    emulator::LaunchPlan plan = launch_.plan;
    plan.shared_limit = plan.shared_bytes;  // the runtime has allowed it
    plan.time_limit = SECONDS_WITHOUT_PROGRESS;
    tracer.trace(plan, block, launch_.traced, report);
  }

  Tracer tracer;

 private:
  const ReadyLaunch& launch_;
};

// The last block's start, if some of its threads have less to do than the first block's.
std::vector<Phase> edge_of(Rehearsal& rehearsal, emulator::Extent grid,
                           const std::vector<Phase>& whole) {
  struct Enough : RunError {
    using RunError::RunError;
  };
  TraceSample last;
  try {
    rehearsal.trace({grid.x - 1, grid.y - 1, grid.z - 1}, [&](Phase& phase) {
      last.add(phase);
      if (last.is_full()) throw Enough("");
    });
  } catch (const Enough&) {  // NOLINT(bugprone-empty-catch)
  } catch (const KernelFault&) {
    last.phases.clear();
  }
  rehearsal.tracer.undo_stores();
  const auto lanes_in = [&](const std::vector<Phase>& phases) {
    std::size_t lanes = 0;
    for (std::size_t i = 0; i < std::min(whole.size(), last.phases.size()); ++i) {
      for (const std::vector<Request>& requests : phases[i].warps) {
        for (const Request& request : requests)
          lanes += WARP_SIZE - std::count(request.offsets.begin(), request.offsets.end(), IDLE);
      }
    }
    return lanes;
  };
  return lanes_in(last.phases) < lanes_in(whole) ? last.phases : std::vector<Phase>{};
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
  const Tracer& tracer = rehearsal.tracer;
  TraceSample sample;
  BlockSurvey survey(tracer);
  rehearsal.trace({0, 0, 0}, [&](Phase& phase) {
    sample.add(phase);
    survey.add(phase);
  });
  rehearsal.tracer.undo_stores();
  const auto element_bytes = static_cast<int>(size_of(work.type));
  work.product = survey.as_product(work.threads(), work.blocks, element_bytes);

  const std::vector<Phase> edge = edge_of(rehearsal, grid, sample.phases);
  const auto whole = [&] { return sample.phases; };
  const auto at_edge = [&] { return std::vector<Phase>(edge); };
  const auto& [narrow, pairs, quads] = launch.kernel.shared_loads;
  const LoadWidths machine_code{static_cast<int>(narrow), static_cast<int>(pairs),
                                static_cast<int>(quads)};
  CompilerRules compiler(tracer,
                         {whole, whole, at_edge, [] { return std::vector<Phase>{}; }, text_of_file,
                          [&](int) { return work.product ? work.product->depth : 1; },
                          static_cast<int>(work.outputs()), element_bytes,
                          narrow + pairs + quads > 0 ? std::optional(machine_code) : std::nullopt});

  const double cost =
      survey.requests() + REQUESTS_TO_START_A_WARP * divide_up(work.threads(), WARP_SIZE);
  const std::vector<ChosenBlock> chosen =
      choose_blocks(grid, static_cast<std::uint64_t>(REQUESTS_WANTED / cost),
                    static_cast<std::uint64_t>(MOST_REQUESTS / cost));
  SharedPhaseMemo memo(tracer, compiler);
  std::optional<Traffic> first_block;
  for (const auto& [index, weight] : chosen) {
    BlockCounter counter(tracer, compiler);
    rehearsal.trace(index, [&](Phase& phase) {
      compiler.learn_new_sites();
      if (!memo.add(phase, counter)) counter.add(phase);
    });
    if (!first_block) first_block = counter.traffic();
    profile.traffic.add(counter.traffic(), weight);
  }
  profile.blocks_traced = chosen.size();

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
