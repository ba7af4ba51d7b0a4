#include "src/explain/explain.h"

#include <cstdio>
#include <string>
#include <vector>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/explain/compiled_kernels.h"
#include "src/explain/explanation.h"
#include "src/harness/card.h"

namespace {

// The machine's own GPU supplies what the options do not say.
std::optional<Card> card_for(const Options& options) {
  if (options.device == EMULATOR) return std::nullopt;
  if (options.device) return gpu::select_card(options.device);
  if (options.multiprocessors && options.capability) return std::nullopt;
  try {
    return gpu::select_card(std::nullopt);
  } catch (const RunError& error) {
    notice(format("counting without this machine's GPU: %s", error.what()));
    return std::nullopt;
  }
}

Target target_for(const Options& options, const std::optional<Card>& card) {
  Target target{"", options.multiprocessors, options.capability, std::nullopt};
  if (card && !options.multiprocessors && !options.capability) target.name = card->name;
  if (card && !options.multiprocessors) target.multiprocessors = card->multiprocessors;
  if (card && !options.capability) {
    target.capability = card->capability;
    target.capacity = {card->threads_per_multiprocessor, card->blocks_per_multiprocessor,
                       card->registers_per_multiprocessor, card->shared_bytes_per_multiprocessor};
  }
  if (options.capability) target.capacity = capacity_of(*options.capability);
  return target;
}

Residency residency_of(const Kernel& kernel, const Options& options, const Target& target,
                       bool ask_runtime) {
  Residency residency;
  if (!target.capability || !target.capacity) return residency;

  const KernelCode traced = kernel.traced(options.block);
  if (ask_runtime && kernel.gpu != nullptr) {
    const KernelResources used = gpu::resources_of(kernel.gpu(options.block), options.type);
    residency.footprint = {used.registers_per_thread, used.shared_bytes_per_block};
    residency.blocks = used.resident_blocks;
  } else {
    const auto block = traced.own_tiles ? std::nullopt : std::optional(options.block);
    residency.footprint =
        footprint_among(compiled_kernels(), kernel.name, options.type, block, *target.capability);
  }
  const int threads = traced.tiling.threads_x * traced.tiling.threads_y;
  residency.limits =
      limits_on_blocks(*target.capability, *target.capacity, threads, residency.footprint);
  if (residency.footprint && !residency.blocks) residency.blocks = tightest(residency.limits);
  if (residency.blocks) {
    residency.occupancy = occupancy_of(*residency.blocks, threads, *target.capacity);
  }
  return residency;
}

std::vector<const Kernel*> traceable_kernels(const Options& options) {
  std::vector<const Kernel*> kernels;
  std::string others;
  for (const Kernel* kernel : options.kernels) {
    if (kernel->traced != nullptr) {
      kernels.push_back(kernel);
    } else {
      others += (others.empty() ? "" : ", ") + std::string(kernel->name);
    }
  }
  const std::string reason =
      "--explain traces kernels that are one launch over a fixed grid of tiles, so not " + others;
  if (kernels.empty()) throw UsageError(reason + ". Try --kernels registers.");
  if (!others.empty()) notice(reason + ".");
  return kernels;
}

// `e` comes with all that is the same for every shape.
void print_shapes(Explanation e, const KernelCode& traced, const Options& options) {
  const bool as_table = !options.csv && options.shapes.size() > 1;
  if (as_table) std::fputs(table_heading(e).c_str(), stdout);

  TrafficCounter counter(traced, options.type);
  PlacedLoads placed(traced, options.type, counter.depth_period());
  for (const Shape& shape : options.shapes) {
    e.shape = shape;
    e.geometry = geometry_of(e.tiling, shape);
    if (e.geometry.blocks == 0) throw KernelFault("grid_for in matmul.cu gives it no blocks");
    if (e.target.multiprocessors)
      e.rounds = rounds_of(e.geometry.blocks, *e.target.multiprocessors);
    e.traffic = counter.count(e.geometry.computed);
    e.tags = placed.tag_averages(e.geometry.computed, e.traffic);
    e.sample_a = placed.sample(shape, cpu::Memory::a);
    e.sample_b = placed.sample(shape, cpu::Memory::b);
    std::fputs((options.csv ? csv_row(e)
                : as_table  ? table_row(e)
                            : in_sentences(e))
                   .c_str(),
               stdout);
  }
}

}  // namespace

int explain(const Options& options) {
  const std::vector<const Kernel*> kernels = traceable_kernels(options);
  const std::optional<Card> card = card_for(options);
  if (options.csv) std::fputs(csv_header().c_str(), stdout);

  int status = 0;
  for (const Kernel* kernel : kernels) {
    const KernelCode traced = kernel->traced(options.block);
    if (const std::string why = traced.obstacle(options.type); !why.empty()) throw RunError(why);
    Explanation e{};
    e.kernel = kernel->name;
    e.block = traced.own_tiles ? "auto" : std::to_string(options.block);
    e.type = options.type;
    e.tiling = traced.tiling;
    e.target = target_for(options, card);
    e.residency = residency_of(*kernel, options, e.target, card && !options.capability);
    if (!options.csv && kernel != kernels.front()) std::putchar('\n');
    try {
      print_shapes(e, traced, options);
    } catch (const KernelFault& fault) {
      std::fflush(stdout);
      notice(format("%s cannot be traced: %s.", kernel->name, fault.what()));
      status = 1;
    }
  }
  return status;
}
