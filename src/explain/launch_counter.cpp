#include "src/explain/launch_counter.h"

#include <algorithm>
#include <numeric>

#include "src/common/errors.h"
#include "src/explain/geometry.h"
#include "src/profile/request_cost.h"

namespace explain {

namespace {

constexpr int PERIOD = LINE_BYTES / 4;  // elements; for double it is two periods
constexpr int LONGEST_DEPTH_PERIOD = 1024;
constexpr int FEW_STEPS = 4;

// A short cut is also held against a block of the full depth, if that has no more multiply-adds.
constexpr double LARGEST_BLOCK_COMPARED = 2e6;

// A row or column of tiles, and how many it stands for.
struct Stand {
  int tile;
  int count;
};

// The last tile stands for itself, since it may be ragged. The others repeat with the period.
std::vector<Stand> stand_ins(int length, int tile_length) {
  const int tiles = divide_up(length, tile_length);
  const int period = PERIOD / std::gcd(PERIOD, tile_length);
  std::vector<Stand> stands;
  for (int tile = 0; tile < std::min(period, tiles - 1); ++tile) {
    stands.push_back({tile, divide_up(tiles - 1 - tile, period)});
  }
  stands.push_back({tiles - 1, 1});
  return stands;
}

// Equal for strides that align rows alike. Short rows may also share cache lines.
int kind_of_stride(int stride, int width) {
  const int apart = (divide_up(width, PERIOD) + 1) * PERIOD;
  return stride < apart ? stride : apart + stride % PERIOD;
}

Shape at_depth(Shape shape, int k) {
  shape.k = k;
  return shape;
}

std::array<double, 8> main_counts(const Traffic& traffic) {
  const Tally loads = traffic.global_loads;
  const Tally shared = traffic.shared_accesses();
  return {loads.requests, loads.sectors,   loads.lines,   loads.passes,
          loads.waiting,  shared.requests, shared.passes, traffic.global_stores.sectors};
}

}  // namespace

Traffic LaunchCounter::count(const Shape& shape) {
  const Tiling& tiling = tracer_.code().tiling;
  Traffic traffic;
  for (const Stand& row : stand_ins(shape.m, tiling.rows)) {
    for (const Stand& col : stand_ins(shape.n, tiling.cols)) {
      traffic.add(count_block(shape, {row.tile, col.tile}), 1.0 * row.count * col.count);
    }
  }
  return traffic;
}

Traffic LaunchCounter::count_first_block(const Shape& shape) { return count_block(shape, {0, 0}); }

Traffic LaunchCounter::count_block(const Shape& shape, Tile tile) {
  if (const Depth cut = short_cut_for(shape)) {
    try {
      return extrapolate(shape, tile, *cut);
    } catch (const KernelFault&) {  // NOLINT(bugprone-empty-catch)
      // Only the real depth can tell whether the kernel or the short cut is to blame.
    }
  }
  return count_at_depth(shape, tile, shape.k, std::nullopt);
}

Traffic LaunchCounter::extrapolate(const Shape& shape, Tile tile, const ShortCut& cut) {
  const int shallow = cut.shallow_for(shape.k);
  const int periods = (shape.k - shallow) / cut.period;
  Traffic traffic = count_at_depth(shape, tile, shallow, cut);
  Traffic one_period = count_at_depth(shape, tile, shallow + cut.period, cut);
  one_period.add(traffic, -1);
  traffic.add(one_period, periods);
  return traffic;
}

const Traffic& LaunchCounter::count_at_depth(const Shape& shape, Tile tile, int k,
                                             const Depth& cut) {
  // The last block is always traced, since only it can run off the end of every matrix.
  const Tiling& tiling = tracer_.code().tiling;
  const int rows_left = shape.m - tile.row * tiling.rows;
  const int cols_left = shape.n - tile.col * tiling.cols;
  const std::array key{std::min(rows_left, tiling.rows),
                       std::min(cols_left, tiling.cols),
                       tile.row * tiling.rows % PERIOD,
                       tile.col * tiling.cols % PERIOD,
                       rows_left <= tiling.rows && cols_left <= tiling.cols ? 1 : 0,
                       k,
                       kind_of_stride(shape.lda, k),
                       kind_of_stride(shape.ldb, tiling.cols),
                       kind_of_stride(shape.ldc, tiling.cols),
                       shape.lda == shape.k ? 1 : 0,
                       cut && cut->stays_square ? 1 : 0};
  if (const auto known = blocks_.find(key); known != blocks_.end()) return known->second;
  if (cut && !cut->stays_square) {
    if (const auto moved = moved_.count(at_depth(shape, k), tile)) return blocks_[key] = *moved;
  }

  BlockCounter counter(tracer_, compiler_);
  trace(shape, tile, k, cut, [&](Phase& phase) { counter.add(phase); });
  return blocks_[key] = counter.traffic();
}

// Packed rows stay packed at any depth, since a kernel may take k for A's stride. The requests are
// then given the offsets of the real matrix.
void LaunchCounter::trace(const Shape& shape, Tile tile, int k, const Depth& cut,
                          const PhaseReport& report) {
  Shape shallow = at_depth(shape, k);
  if (shape.lda == shape.k) shallow.lda = k;
  if (cut && cut->stays_square) {
    const Tiling& tiling = tracer_.code().tiling;
    shallow = {k, k, k, k, k, k};
    tile = {std::min(tile.row, (k - 1) / tiling.rows), std::min(tile.col, (k - 1) / tiling.cols)};
  }
  const auto element = static_cast<std::int64_t>(size_of(tracer_.type()));
  const std::array<std::int64_t, MATRIX_COUNT> added_to_a_row{(shape.lda - shallow.lda) * element,
                                                              (shape.ldb - shallow.ldb) * element,
                                                              (shape.ldc - shallow.ldc) * element};
  const std::int64_t row_bytes = k * element;
  const auto unpack = [&](Request& request) {
    const int array = tracer_.sites()[request.site].array;
    const std::int64_t added = array < MATRIX_COUNT ? added_to_a_row[array] : 0;
    if (added == 0) return;
    std::int64_t row = 0;
    for (std::int64_t& offset : request.offsets) {
      if (offset == IDLE) continue;
      if (offset < row * row_bytes || offset >= (row + 1) * row_bytes) row = offset / row_bytes;
      offset += row * added;
    }
  };
  const auto run = cut ? TileTracer::Run::trial : TileTracer::Run::asked;
  tracer_.trace_tile(shallow, tile, run, [&](Phase& phase) {
    compiler_.learn_new_sites();
    for (auto& requests : phase.warps) std::for_each(requests.begin(), requests.end(), unpack);
    report(phase);
  });
}

std::vector<Phase> LaunchCounter::sample(const Shape& shape) {
  TraceSample sample;
  const auto keep = [&](Phase& phase) { sample.add(phase); };
  if (const Depth cut = short_cut_for(shape)) {
    const int depth = cut->stays_square ? cut->shallow_for(shape.k) : cut->period;
    if (!cut->stays_square) {
      if (auto moved = moved_.first_block(at_depth(shape, depth))) return std::move(*moved);
    }
    try {
      trace(shape, {0, 0}, depth, cut, keep);
      return sample.phases;
    } catch (const KernelFault&) {
      sample = {};
    }
  }
  trace(shape, {0, 0}, shape.k, std::nullopt, keep);
  return sample.phases;
}

int LaunchCounter::shortest_period() const {
  const int period = std::lcm(PERIOD, tracer_.code().tiling.depth);
  return compiler_.unrolls_by_four() ? TRIPS_UNROLLED * period : period;
}

int LaunchCounter::depth_period(const Shape& shape) {
  const Depth cut = short_cut_for(shape);
  return cut ? cut->period : shortest_period();
}

// The first shape that is deep enough to need a short cut decides which.
LaunchCounter::Depth LaunchCounter::short_cut_for(const Shape& shape) {
  if (shape.k < FEW_STEPS + 3 * shortest_period()) return std::nullopt;
  const auto [m, n, k, lda, ldb, ldc] = shape;
  const bool is_square = m == k && n == k && lda == k && ldb == k && ldc == k;
  const auto [known, is_new] = short_cuts_.try_emplace({shape.lda == shape.k, is_square});
  Depth& cut = known->second;
  if (is_new) cut = find_short_cut(shape, false);
  if (is_new && !cut && is_square) cut = find_short_cut(shape, true);
  return cut && shape.k >= cut->least_depth + 2 * cut->period ? cut : std::nullopt;
}

// A kernel may step deeper than its tiling says, or have a special start. A small square must end
// in the same edge tiles as the real one, and hold every kind of whole tile before them.
LaunchCounter::Depth LaunchCounter::find_short_cut(const Shape& shape, bool stays_square) {
  const Tiling& tiling = tracer_.code().tiling;
  const int shortest =
      std::lcm(shortest_period(), stays_square ? std::lcm(tiling.rows, tiling.cols) : 1);
  try {
    for (int period = shortest; period <= std::max(shortest, LONGEST_DEPTH_PERIOD); period *= 2) {
      for (const int periods : {0, 1}) {
        const ShortCut cut{(stays_square ? period + 1 : FEW_STEPS) + periods * period, period,
                           stays_square};
        if (shape.k >= cut.least_depth + 3 * period && is_sound(shape, cut)) return cut;
      }
    }
  } catch (const KernelFault&) {  // NOLINT(bugprone-empty-catch)
    // The kernel is wrong for a smaller product of this kind.
  }
  return std::nullopt;
}

bool LaunchCounter::is_sound(const Shape& shape, const ShortCut& cut) {
  const Tiling& tiling = tracer_.code().tiling;
  const int shallow = cut.shallow_for(shape.k);
  const Tile last{divide_up(shape.m, tiling.rows) - 1, divide_up(shape.n, tiling.cols) - 1};
  if (count_at_depth(shape, last, shallow, cut).writing_threads == 0) {
    throw KernelFault("it takes k for m or n");
  }

  const auto at = [&](int periods) {
    return main_counts(count_at_depth(shape, {0, 0}, shallow + periods * cut.period, cut));
  };
  const auto first = at(0);
  const auto second = at(1);
  const auto third = at(2);
  if (first == second) return false;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (third[i] - second[i] != second[i] - first[i]) return false;
  }
  return tracer_.code().is_tested ||
         1.0 * tiling.rows * tiling.cols * shape.k > LARGEST_BLOCK_COMPARED ||
         main_counts(extrapolate(shape, {0, 0}, cut)) ==
             main_counts(count_at_depth(shape, {0, 0}, shape.k, std::nullopt));
}

}  // namespace explain
