#include "src/explain/tile_tracer.h"

#include <algorithm>
#include <numeric>

#include "src/checking/product_arrays.h"
#include "src/common/text.h"
#include "src/profile/request_cost.h"

namespace explain {
namespace {

constexpr std::size_t SPARE_ROWS = 64;
constexpr double TRIAL_SHARE_OF_TIME_LIMIT = 0.25;

// For a kernel that takes only square matrices.
constexpr int LARGEST_SQUARE = 256;

Shape dense(int m, int n, int k) { return {m, n, k, k, n, n}; }

}  // namespace

void* TileTracer::room_in(Matrix& matrix, int rows, int stride) const {
  if (matrix.stride != stride || matrix.rows < static_cast<std::size_t>(rows)) {
    const std::size_t room = rows + (matrix.stride == stride ? SPARE_ROWS : 0);
    matrix = {};
    matrix = {emulator::allocate_guarded(size_of(type_) * room * stride), room, stride};
  }
  return matrix.memory.get();
}

void TileTracer::trace_tile(const Shape& shape, Tile tile, Run run, const PhaseReport& report) {
  const Operands operands{type_, room_in(a_, shape.m, shape.lda), room_in(b_, shape.k, shape.ldb),
                          room_in(c_, shape.m, shape.ldc), shape};
  const checking::ProductArrays matrices(operands);
  emulator::LaunchPlan plan = checking::plan_for(code_.tiling, shape);
  if (run == Run::trial) plan.time_limit *= TRIAL_SHARE_OF_TIME_LIMIT;
  const auto row = static_cast<unsigned>(tile.row);
  const auto col = static_cast<unsigned>(tile.col);
  const auto block =
      code_.tiling.x_along_rows ? emulator::Index{row, col, 0} : emulator::Index{col, row, 0};
  with_type(type_, [&](auto zero) {
    using T = decltype(zero);
    const Product<T> product = operands.as<T>();
    const auto body = [&] {
      code_.function<T>()(product.a, product.b, product.c, shape.m, shape.n, shape.k, shape.lda,
                          shape.ldb, shape.ldc);
    };
    trace(plan, block, body, report);
  });
}

std::vector<Phase> TileTracer::phases_of(const Shape& shape, Tile tile) {
  std::vector<Phase> phases;
  trace_tile(shape, tile, Run::trial, [&](Phase& phase) { phases.push_back(phase); });
  return phases;
}

// Nobody asked for the shapes that are tried. A kernel that is wrong for one has no test for it.
std::vector<Phase> TileTracer::phases_unless_wrong(const Shape& shape) {
  try {
    return phases_of(shape, {0, 0});
  } catch (const KernelFault&) {
    return {};
  }
}

KernelTrials TileTracer::trials(const std::optional<LoadWidths>& machine_code) {
  const Tiling& tiling = code_.tiling;
  const int k = std::lcm(BANKS, tiling.depth);
  const int side = std::lcm(k, std::lcm(tiling.rows, tiling.cols));
  Shape whole = dense(tiling.rows, tiling.cols, k);
  std::vector<Phase> phases = phases_unless_wrong(whole);
  const bool takes_any_shape = !phases.empty();
  if (!takes_any_shape && side <= LARGEST_SQUARE)
    phases = phases_unless_wrong(whole = dense(side, side, side));

  const auto trial = [this](const Shape& shape, bool is_possible) {
    return [this, shape, is_possible] {
      return is_possible ? phases_unless_wrong(shape) : std::vector<Phase>{};
    };
  };
  const int m = std::max(1, whole.m - 1);
  const int n = std::max(1, whole.n - 1);
  return {[phases] { return std::vector<Phase>(phases); }, trial(whole, false),
          trial(dense(2 * whole.m, 2 * whole.n, 2 * whole.k), !phases.empty()),
          trial(dense(m, n, whole.k), takes_any_shape),
          trial(dense(m, n, whole.k - 1), !phases.empty()),
          // A header's text is not built in.
          [this](const std::string& file) {
            return std::string(ends_with(file, ".cu") ? code_.source : "");
          },
          // The tiling's depth is the student's word, and may have been left at 1.
          [depth = tiling.depth, k = phases.empty() ? 0 : whole.k](int phases_that_multiply) {
            return std::max(depth, k / std::max(1, phases_that_multiply));
          },
          tiling.rows * tiling.cols / (tiling.threads_x * tiling.threads_y),
          static_cast<int>(size_of(type_)), machine_code};
}

}  // namespace explain
