#include "src/explain/explainer.h"

#include <algorithm>

#include "src/checking/layout.h"
#include "src/common/errors.h"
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

Residency residency_on(const Kernel& kernel, int block, Type type, const Target& target,
                       Residency residency) {
  if (!target.capability || !target.capacity) return {};
  const KernelCode traced = kernel.traced(block);
  if (const auto compiled = compiled_for(kernel, block, type, target);
      compiled && !residency.footprint) {
    residency.footprint = compiled->footprint;
    residency.footprint->shared_bytes_per_block += traced.tiling.shared_bytes;
  }
  const int threads = traced.tiling.threads_x * traced.tiling.threads_y;
  return residency_of(*target.capability, *target.capacity, threads, residency);
}

Explanation outline_of(const Kernel& kernel, int block, Type type, const Target& target,
                       const Residency& known) {
  const KernelCode traced = kernel.traced(block);
  const std::string obstacle = traced.obstacle_for(type);
  if (!obstacle.empty()) throw KernelFault(obstacle);
  Explanation e{};
  e.kernel = kernel.name;
  e.block = traced.own_tiles ? "auto" : std::to_string(block);
  e.type = type;
  e.tiling = traced.tiling;
  e.target = target;
  e.work.threads_x = e.tiling.threads_x;
  e.work.threads_y = e.tiling.threads_y;
  e.work.type = type;
  e.residency = residency_on(kernel, block, type, target, known);
  return e;
}

// To any tile of C and any period of k.
Placing placing_in(const Shape& shape, const Tiling& tiling, Type type, int depth_period) {
  return [=](int matrix, std::minstd_rand& random) {
    const auto start_of_a_part = [&](int length, int part) {
      return static_cast<long long>(random() % std::max(1, length / part)) * part;
    };
    const long long row = matrix == MATRIX_B ? start_of_a_part(shape.k, depth_period)
                                             : start_of_a_part(shape.m, tiling.rows);
    const long long col = matrix == MATRIX_A ? start_of_a_part(shape.k, depth_period)
                                             : start_of_a_part(shape.n, tiling.cols);
    const int stride = matrix == MATRIX_A ? shape.lda : matrix == MATRIX_B ? shape.ldb : shape.ldc;
    return (checking::MARGIN + row * stride + col) * static_cast<int>(size_of(type)) / BANK_BYTES;
  };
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
  const Shape& done = e.geometry.computed;
  e.traffic = counter_.count(done);
  e.work.blocks = e.geometry.blocks;
  e.work.product = {done.m, done.n, done.k, e.tiling.rows, e.tiling.cols, e.tiling.depth};
  e.work.global_bytes = static_cast<double>(size_of(e.type)) *
                        (1.0 * done.m * (1.0 * done.k + done.n) + 1.0 * done.k * done.n);

  const std::vector<Phase> sample = counter_.sample(done);
  e.complete({counter_.tracer(), counter_.compiler(), sample,
              placing_in(done, e.tiling, e.type, counter_.depth_period(done))},
             detail == Detail::counts ? Traffic{} : counter_.count_first_block(done), detail);
  return e;
}

}  // namespace explain
