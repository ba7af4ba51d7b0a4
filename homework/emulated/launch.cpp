// kernel<<<...>>>(...), on the emulator.

#include <ctime>
#include <memory>

#include "homework/emulated/runtime.h"
#include "src/common/format.h"
#include "src/emulator/launch_limits.h"

namespace cuda_emulation {
namespace {

double block_patience = 2;
double total_patience = 4;
std::size_t allowed_shared_bytes = cudaDeviceProp().sharedMemPerBlock;
std::string last_launch = "No kernel has run.";

std::string shape_text(dim3 shape) {
  return format("%u x %u", shape.x, shape.y) + (shape.z != 1 ? format(" x %u", shape.z) : "");
}

std::string geometry(const Configuration& launch) {
  return shape_text(launch.grid) + " blocks of " + shape_text(launch.block) + " threads";
}

void refuse_if_past_limits(const Configuration& launch) {
  try {
    emulator::check_limits({launch.grid, launch.block});
  } catch (const emulator::LaunchRefused& refused) {
    throw Refusal{cudaErrorInvalidConfiguration,
                  "a card refuses " + geometry(launch) + ": " + refused.what() + "."};
  }
  if (launch.shared_bytes <= allowed_shared_bytes) return;
  throw Refusal{
      cudaErrorInvalidValue,
      format("a card refuses a launch with %zu bytes of dynamic shared memory; the limit is %zu.",
             launch.shared_bytes, allowed_shared_bytes)};
}

void run(const Configuration& launch, const Closure& closure) {
  emulator::LaunchPlan plan{launch.grid, launch.block, launch.shared_bytes};
  plan.patience_seconds = block_patience;
  plan.arguments = {closure.start, closure.bytes};
  plan.shared_limit = allowed_shared_bytes;
  if (launch.shared_bytes > cudaDeviceProp().sharedMemPerBlockOptin) {
    throw emulator::NotEmulated(place(launch.at) + ": only some cards have so much shared memory.");
  }
  emulator::emulate(plan, [&] {
    if (emulator::place.rank == 0 && std::clock() > total_patience * CLOCKS_PER_SEC) {
      throw emulator::NotEmulated(place(launch.at) + ": " + geometry(launch) +
                                  " are too much work for the emulator.");
    }
    closure.call(closure.start);
  });
  last_launch = "The launch at " + place(launch.at) + " has " + geometry(launch) + ".";
}

}  // namespace

void launch(const Configuration& configuration, const Closure& closure) {
  const std::shared_ptr<const void> owner(closure.start, closure.destroy);
  // An empty launch for a remainder is refused, but is no loss.
  const bool has_blocks = configuration.grid.x != 0 && configuration.grid.y != 0 &&
                          configuration.block.x != 0 && configuration.block.y != 0;
  answer(
      configuration.at,
      [&] {
        refuse_if_past_limits(configuration);
        if (limits_only) return;
        enqueue(
            configuration.stream, configuration.at,
            [configuration, closure, owner] { run(configuration, closure); }, /*is_kernel=*/true);
      },
      /*vital=*/has_blocks);
}

void allow_shared_bytes(int bytes) {
  allowed_shared_bytes = std::max<std::size_t>(allowed_shared_bytes, bytes);
}

std::string describe_last_launch() { return last_launch; }

void set_patience(double block_seconds, double total_seconds) {
  block_patience = block_seconds;
  total_patience = total_seconds;
}

}  // namespace cuda_emulation
