#include "src/harness/lab.h"

#include <cerrno>
#include <cstdio>

#include "src/checking/shape_survey.h"
#include "src/common/errors.h"
#include "src/common/notice.h"
#include "src/harness/explaining.h"
#include "src/harness/gpu.h"
#include "src/harness/printing.h"
#include "src/product/fingerprint.h"
#include "src/profile/generations.h"

// Given by the Makefile as it links.
extern const char* const SOURCE_REVISION;

namespace harness {
namespace {

void list_kernels() {
  for (const Kernel& kernel : kernel_table()) {
    std::printf("%-12s %s%s\n", kernel.name, kernel.summary,
                kernel.emulated == nullptr ? " (needs a GPU)" : "");
  }
}

// For scripts: what a run with these options would use.
void describe(const Plan& plan) {
  std::printf("device: %s\n", plan.device_name().c_str());
  if (plan.card) {
    const Card& card = *plan.card;
    std::printf("gpu: %s\nemulated: no\nmultiprocessors: %d\ncapability: %d.%d\n",
                card.name.c_str(), card.multiprocessors, card.capability / 10,
                card.capability % 10);
    std::printf("peak_gflops: %.0f\ndriver: %s\n", profile::peak_gflops(card), card.driver.c_str());
    std::printf("clock_mhz: %d\nmemory_gb_per_second: %.0f\n", card.clock_khz / 1000,
                card.memory_bytes_per_second / 1e9);
    if (plan.options.slice) std::printf("slice: %d\n", *plan.options.slice);
  } else {
    std::puts("gpu: CPU emulator\nemulated: yes\nmultiprocessors: none\ncapability: none");
    std::puts("peak_gflops: none\ndriver: none");
  }
  std::printf("toolkit: %s\nrevision: %s\nkernels:", gpu::toolkit_version().c_str(),
              SOURCE_REVISION);
  for (std::size_t i = 0; i < plan.names.size(); ++i) {
    std::printf(" %s:%s", plan.names[i].c_str(), plan.kernels[i].own_tiles ? "auto" : "block");
  }
  std::printf("\nfingerprints:");
  for (const std::string& name : plan.names) {
    const std::string fingerprint = fingerprint_of(*find_kernel(name));
    if (!fingerprint.empty()) std::printf(" %s:%s", name.c_str(), fingerprint.c_str());
  }
  std::puts("");
}

int measure(const Plan& plan) {
  const std::unique_ptr<checking::Device> device =
      plan.card ? gpu::open_device(*plan.card) : checking::open_emulator();
  if (plan.card && !plan.options.check_only) {
    for (const std::string& warning : gpu::disturbances()) notice("warning: " + warning);
  }
  return run_sweep(plan, *device, *printer_for(plan)) ? 0 : 1;
}

// A slice is explained as a card with its multiprocessors, which needs no GPU.
Options with_slice_as_card(Options options) {
  if (!options.slice) return options;
  const std::optional<Card> card =
      options.card.capability || !options.card.name.empty() ? std::nullopt : card_chosen(options);
  options.card.multiprocessors = card ? card->multiprocessors : *options.slice;
  return options;
}

int act(const Options& options) {
  switch (options.action) {
    case Action::measure:
      return measure(make_plan(options));
    case Action::check_kernel:
      return checking::check_kernels(options.kernels);
    case Action::explain:
      return run_explain(with_slice_as_card(options));
    case Action::describe:
      describe(make_plan(options));
      break;
    case Action::list:
      list_kernels();
      break;
    case Action::help:
      std::fputs(usage(program_invocation_short_name).c_str(), stdout);
      break;
  }
  return 0;
}

}  // namespace

}  // namespace harness

int run_lab(int argc, char** argv, int block) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // so that rows pass through a pipe as they come
  return exit_status_of([&] {
    return harness::act(harness::parse_options({argv + 1, argv + argc}, block));
  });
}
