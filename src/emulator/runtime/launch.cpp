// kernel<<<...>>>(...): what a card refuses, and how much of each launch is checked.

#include "src/emulator/include/emulator/launch.h"

#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <unordered_map>

#include "src/common/format.h"
#include "src/common/statistics.h"
#include "src/emulator/include/cpu_nvcc.h"
#include "src/emulator/lacks.h"
#include "src/emulator/launch_limits.h"
#include "src/emulator/runtime/allocations.h"
#include "src/emulator/runtime/calls.h"
#include "src/emulator/runtime/card.h"
#include "src/emulator/runtime/copies.h"
#include "src/emulator/runtime/device_library.h"
#include "src/emulator/runtime/grid.h"
#include "src/emulator/runtime/launch_listener.h"
#include "src/emulator/runtime/streams.h"
#include "src/emulator/wording.h"

namespace emulator::runtime {
namespace {

// In accesses, of which the checker takes some 100 million a second. The first is for all the
// launches of one kernel, and a tiled product of 320 fits in it.
constexpr double CHECKED_WHOLE = 100e6;
constexpr double CHECKED_IN_REPEATS = 10e6;
constexpr double CHECKED_IN_A_SAMPLE = 20e6;

constexpr double SECONDS_BETWEEN_PROGRESS = 5;
constexpr double SECONDS_TO_HASH_A_BYTE = 0.5e-9;
constexpr std::size_t MOST_LAUNCHES_REMEMBERED = 4096;

struct KernelLaunch {
  const KernelRecord& kernel;
  const void* code;
  Extent grid, block;
  std::size_t shared_bytes;
  KernelCall call;
  std::string arguments;

  // Whatever else they are, any 8 bytes of the arguments may be a pointer.
  std::vector<const char*> pointers() const {
    std::vector<const char*> words(arguments.size() / sizeof(char*));
    if (!words.empty()) std::memcpy(words.data(), arguments.data(), words.size() * sizeof(char*));
    return words;
  }

  std::string geometry() const {
    const auto text = [](Extent shape) {
      return format("%u x %u", shape.x, shape.y) + (shape.z != 1 ? format(" x %u", shape.z) : "");
    };
    return text(grid) + " blocks of " + text(block) + " threads";
  }

  std::string description() const {
    return format("%s: %s is launched here, with %s.", place_of(code).c_str(), kernel.name,
                  geometry().c_str());
  }

  // The same for a launch that does the same to the same memory.
  std::string identity() const {
    return format("%p %u %u %u %u %u %u %zu ", kernel.on_host, grid.x, grid.y, grid.z, block.x,
                  block.y, block.z, shared_bytes) +
           arguments;
  }
};

// Of one identity.
struct Repeats {
  int runs = 0;
  double accesses = 0;  // of all its blocks, when they were last checked
  double seconds = 0;
  bool prints = false;
  std::optional<std::size_t> fixed_point;  // the hash of a memory that it has left as it was
};

struct Launches {
  std::unordered_map<std::string, Repeats> by_identity;
  std::map<const KernelRecord*, double> accesses_checked;
  std::uint64_t queued = 0, ran = 0;
  double time_limit = 10;
  std::optional<Instant> last_progress;
};

Launches& launches() { return lasting<Launches>(); }

thread_local Configuration* innermost_configuration = nullptr;

class ProgramMemory : public OtherMemory {
 public:
  explicit ProgramMemory(const KernelLaunch& launch) : pointers_(launch.pointers()) {}

  // A constant that the host has pointed the kernel to is the host's.
  bool is_constant(const void* address) const override {
    constexpr std::size_t NEAR = 16;
    const auto is_pointed_to = [&](const char* pointer) {
      return static_cast<std::size_t>(static_cast<const char*>(address) - pointer) < NEAR;
    };
    return is_read_only(address) && std::none_of(pointers_.begin(), pointers_.end(), is_pointed_to);
  }

  std::string describe(const void* address) const override {
    std::string what = describe_forbidden(address);
    if (!what.empty() || !is_in_segment(address, PT_LOAD, 0)) return what;
    return "a variable of the host's.\nA kernel needs an array from cudaMalloc, or a __device__ or "
           "__constant__ variable.";
  }

 private:
  static bool is_read_only(const void* address) {
    return is_in_segment(address, PT_LOAD, PF_W) || is_in_segment(address, PT_GNU_RELRO, 0);
  }

  // Of the program itself, with none of those flags.
  static bool is_in_segment(const void* address, unsigned type, unsigned without) {
    static const dl_phdr_info program = [] {
      dl_phdr_info first{};
      dl_iterate_phdr([](dl_phdr_info* info, std::size_t /*size*/,
                         void* result) { return *static_cast<dl_phdr_info*>(result) = *info, 1; },
                      &first);
      return first;
    }();
    return std::any_of(
        program.dlpi_phdr, program.dlpi_phdr + program.dlpi_phnum, [&](const auto& segment) {
          return segment.p_type == type && (segment.p_flags & without) == 0 &&
                 reinterpret_cast<std::uintptr_t>(address) - program.dlpi_addr - segment.p_vaddr <
                     segment.p_memsz;
        });
  }

  std::vector<const char*> pointers_;
};

void refuse_if_past_limits(const KernelLaunch& launch) {
  const KernelRecord& kernel = launch.kernel;
  try {
    check_limits({launch.grid, launch.block});
  } catch (const LaunchRefused& refused) {
    // An empty launch, as for a remainder, is refused but is no loss.
    const bool is_empty = block_count(launch.grid) == 0 || block_count(launch.block) == 0;
    throw Refusal{cudaErrorInvalidValue,
                  "a card refuses " + launch.geometry() + ": " + refused.what() + ".",
                  is_empty ? Kind::refused_call : Kind::refused_launch};
  }
  const int threads = static_cast<int>(block_count(launch.block));
  if (kernel.traced == nullptr || kernel.quick == nullptr) {
    throw Refusal{cudaErrorInvalidDeviceFunction,
                  "this kernel exists only where __CUDA_ARCH__ is not defined.",
                  Kind::refused_launch};
  }
  if (kernel.most_threads != 0 && threads > kernel.most_threads) {
    throw Refusal{cudaErrorInvalidValue,
                  beyond_launch_bounds(threads, static_cast<int>(kernel.most_threads)),
                  Kind::refused_launch};
  }
  if (kernel.registers != 0 && threads > most_threads_with(static_cast<int>(kernel.registers))) {
    throw Refusal{cudaErrorLaunchOutOfResources,
                  beyond_registers(threads, static_cast<int>(kernel.registers)),
                  Kind::refused_launch};
  }
  if (launch.shared_bytes <= dynamic_shared_allowed(kernel)) return;
  throw Refusal{cudaErrorInvalidValue,
                format("a card refuses this launch: it has %zu bytes of dynamic shared memory, and "
                       "beside its %zu static bytes %s may have %zu.\n"
                       "Beyond 48 KB in all, each kernel must ask, with cudaFuncSetAttribute and "
                       "cudaFuncAttributeMaxDynamicSharedMemorySize.",
                       launch.shared_bytes, static_cast<std::size_t>(kernel.shared_bytes),
                       kernel.name, dynamic_shared_allowed(kernel)),
                Kind::refused_launch};
}

void tell_progress(const KernelLaunch& launch, double share_done) {
  Launches& all = launches();
  if (!all.last_progress) all.last_progress = std::chrono::steady_clock::now();
  if (seconds_since(*all.last_progress) < SECONDS_BETWEEN_PROGRESS || !reports_to_a_person())
    return;
  all.last_progress.reset();
  std::fprintf(stderr, "cpu-nvcc: launch %llu of %llu so far, %s, is %.0f%% done.\n",
               all.ran + 1ULL, all.queued + 0ULL, launch.kernel.name, 100 * share_done);
}

LaunchPlan plan_for(const KernelLaunch& launch, const ProgramMemory& memory) {
  LaunchPlan plan{launch.grid, launch.block, launch.shared_bytes};
  plan.time_limit = launches().time_limit;
  plan.knows_registers = launch.kernel.registers != 0 || launch.kernel.most_threads != 0;
  plan.stack_bytes = thread_stack_bytes();
  plan.other_memory = &memory;
  return plan;
}

void tell_listener(const KernelLaunch& launch) {
  if (before_launch == nullptr) return;
  for (Allocation* each : reachable_allocations()) open_device_memory(*each);
  const ProgramMemory memory(launch);
  kernel_is_muted = true;
  before_launch({launch.kernel, plan_for(launch, memory),
                 [&] { launch.call(launch.kernel.traced, launch.arguments.data()); },
                 [&] { launch.call(launch.kernel.quick, launch.arguments.data()); }});
  kernel_is_muted = false;
}

void run_blocks(const KernelLaunch& launch, Repeats& repeats, Footprint* footprint) {
  const KernelRecord& kernel = launch.kernel;
  const ProgramMemory memory(launch);
  const LaunchPlan plan = plan_for(launch, memory);

  // A timing loop must not multiply the checking.
  double& spent = launches().accesses_checked[&kernel];
  double allowance = CHECKED_WHOLE - spent;
  double sample = spent < 2 * CHECKED_WHOLE ? CHECKED_IN_A_SAMPLE : 1;
  if (repeats.runs > 0 && spent + repeats.accesses > CHECKED_IN_REPEATS) sample = 0;
  if (checking() == Checking::all) allowance = sample = HUGE_VAL;

  const char* const arguments = launch.arguments.data();
  const GridOutcome outcome =
      run_grid({plan, [&] { launch.call(kernel.traced, arguments); },
                [&] { launch.call(kernel.quick, arguments); }, allowance, sample, footprint,
                [&](double share) { tell_progress(launch, share); }});
  spent += outcome.accesses;
  const std::uint64_t blocks = block_count(launch.grid);
  if (outcome.blocks_checked > 0)
    repeats.accesses = outcome.accesses * static_cast<double>(blocks) /
                       static_cast<double>(outcome.blocks_checked);
  if (outcome.blocks_checked == blocks) return;
  report_once(
      Kind::sampled, launch.code,
      (sample == 0
           ? format("%s repeats an earlier launch, so only its stores are checked.", kernel.name)
           : format(
                 "%s is checked in %llu of its %llu blocks, and in the rest only its stores are.",
                 kernel.name, outcome.blocks_checked + 0ULL, blocks + 0ULL)) +
          " CPU_NVCC_CHECK=all checks everything.");
}

std::size_t hash_of(const std::vector<Allocation*>& memory) {
  std::size_t hash = 0;
  for (const Allocation* each : memory) {
    hash = (hash + reinterpret_cast<std::size_t>(each->start)) * 1000003 ^
           std::hash<std::string_view>()({each->start, each->bytes});
  }
  return hash;
}

// A launch that has once left all memory as it found it would do so again, so most of a timing
// loop need not run.
void run_unless_idle(const KernelLaunch& launch, Footprint* footprint) {
  const std::vector<Allocation*> memory = reachable_allocations();
  double bytes = 0;
  for (Allocation* each : memory) {
    open_device_memory(*each);
    bytes += static_cast<double>(each->bytes);
  }
  if (launches().by_identity.size() > MOST_LAUNCHES_REMEMBERED) launches().by_identity.clear();
  Repeats& repeats = launches().by_identity[launch.identity()];
  const bool is_worth_hashing = footprint == nullptr && !repeats.prints &&
                                repeats.seconds > 8 * SECONDS_TO_HASH_A_BYTE * bytes;
  const std::optional<std::size_t> before =
      is_worth_hashing ? std::optional(hash_of(memory)) : std::nullopt;
  if (before && before == repeats.fixed_point) return;

  const Instant start = std::chrono::steady_clock::now();
  kernel_has_printed = false;
  run_blocks(launch, repeats, footprint);
  ++repeats.runs;
  repeats.seconds = seconds_since(start);
  repeats.prints = kernel_has_printed;
  if (before && before == hash_of(memory)) repeats.fixed_point = before;
  if (repeats.prints && is_abandoning_work()) {
    report_once(Kind::suspicion, launch.code,
                "the program ends without waiting for this kernel, so a card never shows what it "
                "prints.\nCall cudaDeviceSynchronize() after it.");
  }
}

void run(const KernelLaunch& launch, Footprint* footprint) {
  tell_listener(launch);
  try {
    run_unless_idle(launch, footprint);
  } catch (Fault& fault) {
    fault.finding.text += "\n" + launch.description();
    if (fault.finding.kind == Kind::refused_launch) fault.finding.kind = Kind::fault;
    throw;
  }
  ++launches().ran;
  note_kernel_ran([launch] { return launch.description(); });
}

void queue(const KernelLaunch& launch, cudaStream_t stream) {
  refuse_if_past_limits(launch);
  const bool is_silent = checking() == Checking::limits && reports_to_a_person();
  if (launches().queued++ == 0 && !is_silent) {
    report({Kind::launched,
            "the kernels run on the CPU, so no time that this program prints is a GPU's."});
  }
  if (checking() == Checking::limits) return tell_listener(launch);
  Work work{launch.code, "launch", [launch](Footprint* footprint) { run(launch, footprint); }};
  work.is_kernel = true;
  std::vector<Allocation*> given = managed_variables();
  for (const char* pointer : launch.pointers()) given.push_back(allocation_at(pointer));
  for (Allocation* each : given) {
    if (each == nullptr || (each->memory != Memory::pinned && each->memory != Memory::managed))
      continue;
    work.watches.push_back(watch_over(*each, each->start, each->bytes, Use::write));
  }
  enqueue(stream, work);
  note_kernel_queued();
}

}  // namespace
}  // namespace emulator::runtime

namespace emulator {

using namespace runtime;

Configuration::Configuration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream)
    : grid(grid),
      block(block),
      shared_bytes(shared_bytes),
      stream(stream),
      code(CALLER),
      outer(innermost_configuration) {
  if (in_kernel) answer(code, [] {});  // which says that this is not emulated
  innermost_configuration = this;
}

Configuration::~Configuration() {
  innermost_configuration = outer;
  if (!is_used && std::uncaught_exceptions() == 0)
    conclude(runtime::finding_at(Kind::fault, code, "what is launched here needs __global__."));
}

void queue_launch(KernelCall call, const char* arguments, std::size_t bytes) {
  const void* const inside_kernel = CALLER;
  Configuration* const given = innermost_configuration;
  if (given == nullptr || std::exchange(given->is_used, true)) {
    conclude(runtime::finding_at(Kind::fault, inside_kernel,
                                 "this kernel is called with no <<<grid, block>>>."));
  }
  answer(given->code, [&] {
    queue({kernel_around(inside_kernel),
           given->code,
           given->grid,
           given->block,
           given->shared_bytes,
           call,
           {arguments, bytes}},
          given->stream);
  });
}

void called_on_wrong_side(const char* function) {
  constexpr int ITS_CALLER = 2;  // after this function and the one that is called
  std::array<void*, 8> frames{};
  backtrace(frames.data(), frames.size());
  const void* const code =
      in_kernel
          ? innermost_in_source(std::vector<const void*>(frames.begin() + ITS_CALLER, frames.end()))
          : CALLER;
  if (!in_kernel)
    conclude(runtime::finding_at(
        Kind::fault, code,
        format("host code calls %s, which is a __device__ function.", function)));
  throw Fault(finding_of(
      running_thread(code),
      format("calls the host's %s.\nA kernel can call only __device__ functions, and "
             "the address that host code takes of one, or of a virtual function, is the host's.",
             function)));
}

void set_time_limit(double seconds) { launches().time_limit = seconds; }

}  // namespace emulator
