#include "src/checking/obstacles.h"

#include "src/checking/product_arrays.h"
#include "src/common/format.h"
#include "src/emulator/launch_limits.h"
#include "src/product/compiled_kernels.h"
#include "src/product/kernel_table.h"

namespace checking {
namespace {

// Known only in a build with nvcc.
std::string too_many_registers(const std::string& name, const KernelCode& code, int block,
                               Type type) {
  const int threads = code.tiling.threads_x * code.tiling.threads_y;
  for (const CompiledKernel& built : compiled_kernels()) {
    if (built.name != name || built.type != type || (!code.own_tiles && built.block != block)) {
      continue;
    }
    const int registers = built.footprint.registers_per_thread;
    if (threads <= emulator::most_threads_with(registers)) continue;
    return format("on capability %d.%d, ", built.capability / 10, built.capability % 10) +
           emulator::beyond_registers(threads, registers);
  }
  return "";
}

// Runs one tile for a moment. Any other fault is left for the check to find and report.
template <typename T>
std::string obstacle_in_trial(const KernelCode& traced, Type type) {
  const Tiling& tiling = traced.tiling;
  const int k = 2 * tiling.depth;
  const Shape shape{tiling.rows, tiling.cols, k, k, tiling.cols, tiling.cols};
  const auto a = emulator::allocate_guarded(sizeof(T) * shape.m * shape.lda);
  const auto b = emulator::allocate_guarded(sizeof(T) * shape.k * shape.ldb);
  const auto c = emulator::allocate_guarded(sizeof(T) * shape.m * shape.ldc);
  const Operands operands{type, a.get(), b.get(), c.get(), shape};
  const ProductArrays arrays(operands);
  const Product<T> product = operands.as<T>();
  emulator::LaunchPlan plan = plan_for(tiling, shape);
  plan.bounds_only = true;
  plan.time_limit = 0.05;
  try {
    emulator::emulate(plan, [&] {
      traced.function<T>()(product.a, product.b, product.c, shape.m, shape.n, k, k, shape.n,
                           shape.n);
    });
  } catch (const emulator::NotEmulated& lack) {
    return lack.what();
  } catch (const emulator::LaunchRefused& refusal) {
    // Tiles that fit as float may not as double, which is no fault in the kernel.
    if (type == Type::float64) return refusal.what();
  } catch (const KernelFault&) {
    return "";
  }
  return "";
}

}  // namespace

std::string obstacle_on_emulator(const std::string& name, const KernelCode& code, int block,
                                 Type type) {
  std::string obstacle = code.obstacle_for(type);
  // Where nvcc is, it has the last word on what compiles.
  if (const Kernel* const kernel = find_kernel(name);
      kernel != nullptr && kernel->gpu != nullptr && code.is_plain()) {
    if (const KernelCode on_gpu = kernel->gpu(block); !on_gpu.compiles)
      return on_gpu.obstacle(type);
  }
  if (!obstacle.empty() || code.traced == nullptr) return obstacle;
  obstacle = code.traced().obstacle(type);
  if (obstacle.empty()) obstacle = too_many_registers(name, code, block, type);
  if (!obstacle.empty() || code.is_tested) return obstacle;
  return with_type(
      type, [&](auto zero) { return obstacle_in_trial<decltype(zero)>(code.traced(), type); });
}

}  // namespace checking
