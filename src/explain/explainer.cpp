#include "src/explain/explainer.h"

#include <algorithm>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/product/compiled_kernels.h"

namespace explain {
namespace {

std::optional<CompiledKernel> compiled_for(const Kernel& kernel, int block, Type type,
                                           const Target& target) {
  if (!target.capability) return std::nullopt;
  const bool own_tiles = kernel.traced(block).own_tiles;
  return compiled_among(compiled_kernels(), kernel.name, type,
                        own_tiles ? std::nullopt : std::optional(block), *target.capability);
}

std::optional<LoadWidths> shared_loads_for(const Kernel& kernel, int block, Type type,
                                           const Target& target) {
  const auto compiled = compiled_for(kernel, block, type, target);
  return compiled ? compiled->shared_loads : std::nullopt;
}

Residency residency_of(const Kernel& kernel, int block, Type type, const Target& target,
                       Residency residency) {
  if (!target.capability || !target.capacity) return {};
  const KernelCode traced = kernel.traced(block);
  if (const auto compiled = compiled_for(kernel, block, type, target);
      compiled && !residency.footprint) {
    residency.footprint = compiled->footprint;
    residency.footprint->shared_bytes_per_block += traced.tiling.shared_bytes;
  }
  const int threads = traced.tiling.threads_x * traced.tiling.threads_y;
  residency.limits =
      limits_on_blocks(*target.capability, *target.capacity, threads, residency.footprint);
  if (!residency.footprint) return residency;

  if (!residency.blocks) residency.blocks = tightest(residency.limits);
  if (*residency.blocks == 0) {
    throw KernelFault(format(
        "%d registers x %d threads cannot launch with %d bytes of shared memory: a multiprocessor "
        "has %d registers and %d bytes. Use fewer threads, or give each less to keep",
        residency.footprint->registers_per_thread, threads,
        residency.footprint->shared_bytes_per_block, target.capacity->registers,
        target.capacity->shared_bytes));
  }
  residency.occupancy = occupancy_of(*residency.blocks, threads, *target.capacity);
  return residency;
}

Explanation outline_of(const Kernel& kernel, int block, Type type, const Target& target,
                       const Residency& known) {
  const KernelCode traced = kernel.traced(block);
  const std::string obstacle = traced.obstacle != nullptr ? traced.obstacle(type) : "";
  if (!obstacle.empty()) throw KernelFault(obstacle);
  Explanation e{};
  e.kernel = kernel.name;
  e.block = traced.own_tiles ? "auto" : std::to_string(block);
  e.type = type;
  e.tiling = traced.tiling;
  e.target = target;
  e.residency = residency_of(kernel, block, type, target, known);
  return e;
}

double requests_in(const Traffic& traffic) {
  return traffic.global_loads().requests + traffic.shared_accesses().requests;
}

}  // namespace

Explainer::Explainer(const Kernel& kernel, int block, Type type, const Target& target,
                     const Residency& known, const std::optional<LoadWidths>& shared_loads)
    : outline_(outline_of(kernel, block, type, target, known)),
      counter_(kernel.traced(block), type,
               shared_loads ? shared_loads : shared_loads_for(kernel, block, type, target)) {}

Explanation Explainer::explain(const Shape& shape, Detail detail) {
  Explanation e = outline_;
  const Target& target = e.target;
  e.shape = shape;
  e.geometry = geometry_of(e.tiling, shape);
  if (e.geometry.blocks == 0) throw KernelFault("grid_for in matmul.cu gives it no blocks");
  if (target.multiprocessors) e.rounds = rounds_of(e.geometry.blocks, *target.multiprocessors);
  e.traffic = counter_.count(e.geometry.computed);

  std::vector<Phase> compiled = counter_.sample(e.geometry.computed);
  std::vector<Phase> sample;  // as the source has it
  if (detail == Detail::advice) sample = compiled;
  for (Phase& phase : compiled) counter_.compiler().compile(phase);
  const PlacedLoads placed(counter_.tracer(), compiled);
  e.sample_a = placed.sample(Memory::a);
  e.sample_b = placed.sample(Memory::b);
  const int depth_period = counter_.depth_period(e.geometry.computed);
  TagsByMemory tags{};
  if (detail != Detail::counts) tags = placed.tag_averages(e.geometry.computed, depth_period);
  e.tags = overall(tags, e.traffic);
  e.lines = lines_of_launch(counter_, e.traffic, compiled);
  weigh_lines(e.lines, e.traffic, tags, target.capability);
  if (detail == Detail::counts || !target.capability || !target.multiprocessors) return e;

  const Work& work = e.work.emplace(work_of(e, tags));
  e.prediction = predict_time(work, *target.capability, *target.multiprocessors);
  if (detail == Detail::advice && e.prediction) {
    e.advice = advice_for({counter_, sample, depth_period, e.lines, work, *target.capability,
                           *target.multiprocessors},
                          e.prediction->seconds);
  }
  return e;
}

Work Explainer::work_of(const Explanation& e, const TagsByMemory& tags) {
  Work work{e.tiling, e.geometry.computed, e.type, 0, counter_.tracer().shared_bytes(), {}, 1,
            tags};
  work.registers =
      e.residency.footprint ? e.residency.footprint->registers_per_thread : usual_registers(work);
  work.block.add(e.traffic, 1 / static_cast<double>(e.geometry.blocks));
  work.fullest = std::max(1.0, requests_in(counter_.count_first_block(work.shape)) /
                                   std::max(1.0, requests_in(work.block)));
  return work;
}

}  // namespace explain
