#include "src/harness/plan.h"

#include <algorithm>

#include "src/checking/device.h"
#include "src/checking/emulation_cost.h"
#include "src/checking/obstacles.h"
#include "src/checking/reporting.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/harness/gpu.h"

namespace harness {
namespace {

constexpr int LARGEST_BY_HAND = 10;

std::string obstacle_to(const char* name, const KernelCode& code, const Plan& plan) {
  const Type type = plan.options.type;
  if (!plan.card) return checking::obstacle_on_emulator(name, code, plan.options.block, type);
  const std::string obstacle = code.obstacle_for(type);
  return obstacle.empty() && code.is_plain() ? gpu::obstacle_to(code, type) : obstacle;
}

}  // namespace

std::string Plan::device_name() const {
  if (!card) return "CPU";
  return file_name_of(card->name) + (options.slice ? format("-slice%d", *options.slice) : "");
}

bool Plan::by_hand() const {
  const Shape& shape = options.shapes.front();
  return in_sentences() && std::max({shape.m, shape.n, shape.k}) <= LARGEST_BY_HAND;
}

std::optional<Card> card_chosen(const Options& options) {
  if (options.device == EMULATOR) return std::nullopt;
  std::optional<Card> card = gpu::select_card(options.device);
  if (!card || !options.slice) return card;
  gpu::take_slice(*card, *options.slice);
  if (card->multiprocessors != *options.slice) {
    notice(format("the driver cannot give a slice of %d, and gave %d multiprocessors.",
                  *options.slice, card->multiprocessors));
  }
  return card;
}

Plan make_plan(const Options& options) {
  Plan plan{options, card_chosen(options), {}, {}};
  if (!plan.card && options.slice) {
    throw RunError(
        "--slice takes part of a real GPU, and this machine has none.\n"
        "data/reference has sweeps of slices, and --explain counts for one with no GPU.");
  }
  if (!plan.card && options.device != EMULATOR) {
    notice("no NVIDIA GPU here, so the kernels run on the CPU emulator.");
  }

  for (const Kernel* kernel : options.kernels) {
    const CopyFor copy = plan.card ? kernel->gpu : kernel->emulated;
    const std::string obstacle = copy != nullptr
                                     ? obstacle_to(kernel->name, copy(options.block), plan)
                                     : "it needs a real GPU.";
    if (obstacle.empty()) {
      plan.names.emplace_back(kernel->name);
      plan.kernels.push_back(copy(options.block));
      checking::print_fault(plan.kernels.back().caveat);
    } else {
      notice(format("%s is left out: %s", kernel->name, obstacle.c_str()));
    }
  }
  if (plan.kernels.empty()) throw RunError("no kernel is left to run. See --list.");
  if (plan.emulated()) checking::refuse_long_emulation(options.shapes, plan.kernels, options.type);
  return plan;
}

}  // namespace harness
