// What cpu-nvcc --profile links into a program. It profiles each kernel's largest launch, and
// prints the profiles when the program ends.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/emulator/runtime/calls.h"
#include "src/profile/paragraphs.h"
#include "src/profile/program/launch_profile.h"
#include "src/profile/verdict.h"

namespace profile {
namespace {

constexpr const char* USUAL_CARD = "H100";

// A launch is profiled in place of an earlier one if it has so many times the threads.
constexpr double MUCH_LARGER = 1.5;

struct KernelProfile {
  const emulator::KernelRecord* kernel;
  long long launches = 0;
  double threads_in_all = 0, threads = 0;  // of all its launches, and of the one profiled
  std::string geometry{};
  std::optional<LaunchProfile> profile{};
  std::string obstacle{};
};

struct Profiler {
  Target target;
  std::vector<KernelProfile> kernels;
};

Profiler& profiler() { return emulator::runtime::lasting<Profiler>(); }

std::string extent_text(emulator::Extent extent) {
  return format("%u x %u", extent.x, extent.y) + (extent.z != 1 ? format(" x %u", extent.z) : "");
}

void take_launch(const emulator::runtime::ReadyLaunch& launch) {
  std::vector<KernelProfile>& kernels = profiler().kernels;
  auto known = std::find_if(kernels.begin(), kernels.end(), [&](const KernelProfile& each) {
    return each.kernel == &launch.kernel;
  });
  if (known == kernels.end()) known = kernels.insert(known, {&launch.kernel});
  const double threads = static_cast<double>(emulator::block_count(launch.plan.grid)) *
                         static_cast<double>(emulator::block_count(launch.plan.block));
  ++known->launches;
  known->threads_in_all += threads;
  if (threads < MUCH_LARGER * known->threads) return;
  known->threads = threads;
  known->geometry =
      extent_text(launch.plan.grid) + " blocks of " + extent_text(launch.plan.block) + " threads";
  try {
    known->profile = profile_of(launch, profiler().target);
  } catch (const RunError& error) {
    known->profile.reset();
    known->obstacle = trimmed(lines_of(error.what()).front(), ". ");
  }
}

// As if each launch took as long for each thread as the one that was profiled.
double seconds_in_all(const KernelProfile& kernel) {
  if (!kernel.profile || !kernel.profile->prediction) return 0;
  return kernel.profile->prediction->seconds * kernel.threads_in_all / kernel.threads;
}

std::string about_counts(const LaunchProfile& profile) {
  const Work& work = profile.work;
  std::string text =
      format("%.0f sectors loaded from global memory and %.0f passes over shared memory, ",
             profile.traffic.global_loads.sectors, profile.traffic.shared_passes());
  text += static_cast<long long>(profile.blocks_traced) == work.blocks
              ? "in a trace of every block."
              : format("by a trace of %zu of the %lld blocks.", profile.blocks_traced, work.blocks);
  if (!profile.has_whole_blocks)
    text += " The start of their loop stands for all of it, and what follows it is left out.";
  if (work.product) {
    text += format(
        " A block loads and stores what a product's tile of %d~x~%d does, with k~=~%d, so it is "
        "taken to do that product's arithmetic, in %s.",
        work.product->rows, work.product->cols, work.product->k, name_of(work.type));
  }
  return paragraph("Counts", text);
}

std::string in_words(const KernelProfile& kernel) {
  std::string text =
      format("\nKernel %s, %s%s\n", kernel.kernel->name, kernel.geometry.c_str(),
             kernel.launches > 1 ? format(", one of %lld launches", kernel.launches).c_str() : "");
  if (!kernel.profile) return text + paragraph("No profile", kernel.obstacle + ".");
  const LaunchProfile& profile = *kernel.profile;
  if (!profile.lines.empty()) text += all_lines(profile) + '\n';
  text += about_counts(profile) + about_occupancy(profile) + verdict(profile);
  if (kernel.launches == 1 || !profile.prediction) return text;
  return text +
         paragraph("In all", format("Its %lld launches are predicted to take %s.", kernel.launches,
                                    duration_text(seconds_in_all(kernel)).c_str()));
}

std::string as_csv(const std::vector<KernelProfile>& kernels) {
  std::string csv = "kernel,blocks,shared_passes,sectors,predicted_seconds\n";
  for (const KernelProfile& kernel : kernels) {
    if (!kernel.profile) continue;
    const LaunchProfile& profile = *kernel.profile;
    csv += format(
        "%s,%lld,%.0f,%.0f,%s\n", split(kernel.kernel->name, '<').front().c_str(),
        profile.work.blocks, profile.traffic.shared_passes(), profile.traffic.global_loads.sectors,
        profile.prediction ? format("%.6g", profile.prediction->seconds).c_str() : "unknown");
  }
  return csv;
}

[[gnu::constructor(102)]] void start() {
  const char* const card = std::getenv("CPU_NVCC_CARD");
  try {
    profiler().target = target_for({card != nullptr && *card != '\0' ? card : USUAL_CARD});
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "cpu-nvcc: %s\n", error.what());
    std::_Exit(2);
  }
  emulator::runtime::before_launch = take_launch;
}

// This runs after the launches that the program left waiting, and not at all after a fault.
[[gnu::destructor]] void finish() {
  const std::vector<KernelProfile>& kernels = profiler().kernels;
  std::fflush(stdout);
  if (kernels.empty()) std::fputs("cpu-nvcc: no kernel ran, so there is no profile.\n", stderr);
  for (const KernelProfile& kernel : kernels) std::fputs(in_words(kernel).c_str(), stderr);
  try {
    if (const char* const path = std::getenv("CPU_NVCC_COUNTS")) write_file(path, as_csv(kernels));
  } catch (const RunError& error) {
    std::fprintf(stderr, "cpu-nvcc: %s\n", error.what());
  }
}

}  // namespace
}  // namespace profile
