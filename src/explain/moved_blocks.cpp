#include "src/explain/moved_blocks.h"

#include <algorithm>
#include <numeric>

#include "src/common/errors.h"
#include "src/explain/geometry.h"

namespace explain {

namespace {

constexpr int LINE = LINE_BYTES / 4;  // elements; for double it is two lines

// Deeper traces are too large to keep, and longer rows too long to spread out.
constexpr int DEEPEST = 256;
constexpr int LONGEST_SIDE = 1 << 16;

// With room after each row, an access beyond its end is a fault and not a part of the next row.
// With strides that are powers of two, an offset's high bits are its row.
Shape spread_out(const Shape& shape) {
  int wide = LINE;
  while (wide < 2 * shape.n) wide *= 2;
  return {shape.m, shape.n, shape.k, 2 * DEEPEST, wide, wide};
}

int array_of(const Request& request, const Tracer& tracer) {
  return tracer.sites()[request.site].array;
}

// Takes requests from one tile of the spread-out product to another tile of the real one.
class Move {
 public:
  Move(const TileTracer& tracer, const Shape& shape, Tile from, Tile to) : tracer_(tracer) {
    const auto element = static_cast<std::int64_t>(size_of(tracer.type()));
    const auto set = [&](int matrix, int spread_stride, int stride, int rows, int cols) {
      matrices_[matrix] = {__builtin_ctzll(spread_stride * element),
                           (stride - spread_stride) * element,
                           (std::int64_t{rows} * stride + cols) * element};
    };
    const Shape spread = spread_out(shape);
    const int down = (to.row - from.row) * tracer.code().tiling.rows;
    const int across = (to.col - from.col) * tracer.code().tiling.cols;
    set(MATRIX_A, spread.lda, shape.lda, down, 0);
    set(MATRIX_B, spread.ldb, shape.ldb, 0, across);
    set(MATRIX_C, spread.ldc, shape.ldc, down, across);
  }

  Request applied_to(const Request& request) const {
    const auto [row_bits, for_each_row, for_all] = matrices_[array_of(request, tracer_)];
    Request moved{request.site, request.visit, request.width, {}};
    for (int lane = 0; lane < emulator::WARP_SIZE; ++lane) {
      const std::int64_t offset = request.offsets[lane];
      moved.offsets[lane] =
          offset == IDLE ? offset : offset + (offset >> row_bits) * for_each_row + for_all;
    }
    return moved;
  }

  // Equal for moves after which a matrix's requests lie alike in their cache lines.
  std::array<std::int64_t, 3> placing_of(int matrix) const {
    return {matrix, matrices_[matrix].for_each_row, matrices_[matrix].for_all & (LINE_BYTES - 1)};
  }

  std::vector<Phase> applied_to(std::vector<Phase> phases) const {
    for (Phase& phase : phases) {
      for (std::vector<Request>& requests : phase.warps) {
        for (Request& request : requests) {
          if (array_of(request, tracer_) < MATRIX_COUNT) request = applied_to(request);
        }
      }
    }
    return phases;
  }

 private:
  struct OfMatrix {
    int row_bits;
    std::int64_t for_each_row, for_all;  // bytes
  };

  const Tracer& tracer_;
  std::array<OfMatrix, MATRIX_COUNT> matrices_{};
};

}  // namespace

std::optional<Traffic> MovedBlocks::count(const Shape& shape, Tile tile) {
  try {
    if (!prepare_for(shape)) return std::nullopt;
    Traced& traced = traced_like(shape, tile);
    const Move move(tracer_, shape, traced.tile, tile);
    BlockCounter counter = traced.counter;
    for (int matrix = 0; matrix < MATRIX_COUNT; ++matrix) {
      const auto [placed, is_new] =
          traced.by_placing.try_emplace(move.placing_of(matrix), tracer_, compiler_);
      if (is_new) {
        for (const auto& [warp, request] : traced.global_requests) {
          if (array_of(request, tracer_) != matrix) continue;
          placed->second.add_request(move.applied_to(request), warp);
        }
      }
      counter.add(placed->second);
    }
    return counter.traffic();
  } catch (const KernelFault&) {
    is_movable_ = false;
    return std::nullopt;
  }
}

std::optional<std::vector<Phase>> MovedBlocks::first_block(const Shape& shape) {
  try {
    if (!prepare_for(shape)) return std::nullopt;
    const Tiling& tiling = tracer_.code().tiling;
    const Shape spread = spread_out(shape);
    const std::array kind{std::min(shape.m, tiling.rows + 1), std::min(shape.n, tiling.cols + 1),
                          shape.k, spread.ldb};
    if (kind != kind_of_first_) first_block_ = tracer_.phases_of(spread, {0, 0});
    kind_of_first_ = kind;
    return Move(tracer_, shape, {0, 0}, {0, 0}).applied_to(first_block_);
  } catch (const KernelFault&) {
    is_movable_ = false;
    return std::nullopt;
  }
}

bool MovedBlocks::prepare_for(const Shape& shape) {
  if (shape.k > DEEPEST || std::max(shape.m, shape.n) > LONGEST_SIDE) return false;
  if (size_ != std::array{shape.m, shape.n}) {
    size_ = {shape.m, shape.n};
    for (auto& [key, traced] : traced_) spare_lists_.push_back(std::move(traced.global_requests));
    traced_.clear();
  }
  if (!is_movable_) is_movable_ = passes_trial(shape);
  return *is_movable_;
}

// Whole tiles and aligned rows invite any quick path that the kernel has. It must take the same
// path in another tile when rows are packed, and when they start anywhere and the edges are ragged.
bool MovedBlocks::passes_trial(const Shape& shape) {
  const Tiling& tiling = tracer_.code().tiling;
  const auto whole = [](int length, int tile) {
    const int unit = std::lcm(LINE, tile);
    return std::max(3, divide_up(length, unit)) * unit;
  };
  const int m = whole(shape.m, tiling.rows);
  const int n = whole(shape.n, tiling.cols);
  const int k = whole(1, tiling.depth);
  const Shape packed{m, n, k, k, n, n};
  const Shape unaligned{m - 1, n - 1, k, k + 1, n + 3, n + 5};
  const std::vector<Phase> first = tracer_.phases_of(spread_out(packed), {0, 0});
  const auto moves_to = [&](const Shape& other, Tile tile) {
    return Move(tracer_, other, {0, 0}, tile).applied_to(first) == tracer_.phases_of(other, tile);
  };
  return moves_to(packed, {0, 1}) && moves_to(unaligned, {1, 1});
}

MovedBlocks::Traced& MovedBlocks::traced_like(const Shape& shape, Tile tile) {
  const Tiling& tiling = tracer_.code().tiling;
  const std::array key{shape.k, (tile.row + 1) * tiling.rows >= shape.m ? 1 : 0,
                       (tile.col + 1) * tiling.cols >= shape.n ? 1 : 0};
  if (traced_.count(key) == 0) {
    Traced traced{tile, {tracer_, compiler_}, {}, {}};
    if (!spare_lists_.empty()) {
      traced.global_requests = std::move(spare_lists_.back());
      traced.global_requests.clear();
      spare_lists_.pop_back();
    }
    tracer_.trace_tile(spread_out(shape), tile, TileTracer::Run::trial, [&](Phase& phase) {
      compiler_.learn_new_sites();
      if (!shared_phases_.add(phase, traced.counter))
        traced.counter.add_but_for_global(phase, traced.global_requests);
    });
    traced_.emplace(key, std::move(traced));
  }
  return traced_.at(key);
}

}  // namespace explain
