// Traces a short shape, and multiplies each kind of block and step by how often the real one has
// it.
#include "src/explain/traffic.h"

#include <algorithm>
#include <bitset>
#include <numeric>
#include <vector>

#include "src/explain/geometry.h"
#include "src/explain/short_shape.h"

using cpu::Memory;

namespace {

constexpr int LONGEST_DEPTH_PERIOD = 1024;

// A tile of the small product, and how many of the real one's it stands for.
struct Stand {
  int tile;
  int count;
};

// The last tile stands for itself, since it may be ragged. The others repeat with the period.
std::vector<Stand> stand_ins(int tiles, int small_tiles, int period) {
  std::vector<Stand> stands;
  for (int tile = 0; tile < std::min(period, tiles - 1); ++tile) {
    stands.push_back({tile, divide_up(tiles - 1 - tile, period)});
  }
  stands.push_back({small_tiles - 1, 1});
  return stands;
}

// Loads are issued in bursts, so a sector that one asks for is still on its way for the next few.
class RecentLoads {
 public:
  // Whether some lane reads a sector that is new to it, or was so within the burst.
  bool must_wait(const cpu::Request& load) {
    cpu::Request& earlier = loads_[count_ % loads_.size()];
    bool waits = count_++ < loads_.size() || load.warp != earlier.warp;
    for (int lane = 0; lane < cpu::WARP_SIZE && !waits; ++lane) {
      waits = load.offsets[lane] / SECTOR_BYTES != earlier.offsets[lane] / SECTOR_BYTES;
    }
    earlier = load;
    return waits;
  }

 private:
  std::array<cpu::Request, 3> loads_{};  // the length of burst that suits an H100's times
  std::size_t count_ = 0;
};

}  // namespace

void Tally::add(const Tally& other, double times) {
  requests += times * other.requests;
  sectors += times * other.sectors;
  lines += times * other.lines;
  passes += times * other.passes;
  waiting += times * other.waiting;
}

void Traffic::add(const Traffic& other, double times) {
  for (int memory = 0; memory < cpu::MEMORY_COUNT; ++memory) {
    loads[memory].add(other.loads[memory], times);
    stores[memory].add(other.stores[memory], times);
  }
  writing_threads += times * other.writing_threads;
}

Tally Traffic::global_loads() const {
  Tally sum;
  for (const Memory memory : {Memory::a, Memory::b, Memory::c}) sum.add(loads_from(memory));
  return sum;
}

Tally Traffic::shared_accesses() const {
  Tally sum = loads_from(Memory::shared);
  sum.add(stores_to(Memory::shared));
  return sum;
}

void trace_tile(const KernelCode& traced, Type type, const Shape& small, int tile_row, int tile_col,
                const std::function<void(const cpu::Request&)>& report) {
  const unsigned down = divide_up(small.m, traced.tiling.rows);
  const unsigned across = divide_up(small.n, traced.tiling.cols);
  const bool turned = traced.tiling.x_along_rows;
  cpu::trace_block(traced, type, small, {turned ? down : across, turned ? across : down},
                   turned ? tile_row : tile_col, turned ? tile_col : tile_row, report);
}

TrafficCounter::TrafficCounter(const KernelCode& traced, Type type)
    : code_(traced),
      type_(type),
      depth_period_(find_depth_period()),
      least_depth_(find_least_depth()) {}

Traffic TrafficCounter::count(const Shape& shape) {
  if (shape.k < least_depth_ + 2 * depth_period_) return count_at_depth(shape, shape.k);
  const int shallow = least_depth_ + (shape.k - least_depth_) % depth_period_;
  Traffic traffic = count_at_depth(shape, shallow);

  // Every further period of k adds the same again.
  Traffic one_period = count_at_depth(shape, shallow + depth_period());
  one_period.add(traffic, -1);
  const int periods = (shape.k - shallow) / depth_period();
  traffic.add(one_period, periods);
  return traffic;
}

Traffic TrafficCounter::count_at_depth(const Shape& shape, int k) {
  const Tiling& tiling = code_.tiling;
  const Shape small = short_shape(tiling, shape, k);
  const auto rows = stand_ins(divide_up(shape.m, tiling.rows), divide_up(small.m, tiling.rows),
                              tiles_in_period(tiling.rows));
  const auto cols = stand_ins(divide_up(shape.n, tiling.cols), divide_up(small.n, tiling.cols),
                              tiles_in_period(tiling.cols));
  Traffic traffic;
  for (const Stand& row : rows) {
    for (const Stand& col : cols) {
      traffic.add(count_tile(small, row.tile, col.tile), 1.0 * row.count * col.count);
    }
  }
  return traffic;
}

const Traffic& TrafficCounter::count_tile(const Shape& small, int tile_row, int tile_col) {
  const std::array key{small.m,   small.n,   small.k,  small.lda,
                       small.ldb, small.ldc, tile_row, tile_col};
  if (const auto known = tiles_.find(key); known != tiles_.end()) return known->second;

  Traffic traffic;
  std::bitset<MAX_BLOCK_THREADS> writers;
  std::array<RecentLoads, cpu::MEMORY_COUNT> recent;
  const auto tally = [&](const cpu::Request& request) {
    const int memory = static_cast<int>(request.memory);
    const RequestCost cost = cost_of(request);
    (request.is_store ? traffic.stores : traffic.loads)[memory].add(
        {1, 1.0 * cost.sectors, 1.0 * cost.lines, 1.0 * cost.passes});
    if (!request.is_store && request.memory != Memory::shared &&
        recent[memory].must_wait(request)) {
      ++traffic.loads[memory].waiting;
    }
    if (request.memory != Memory::c || !request.is_store) return;
    for (int lane = 0; lane < cpu::WARP_SIZE; ++lane) {
      if (request.offsets[lane] == cpu::Request::IDLE) continue;
      writers.set(request.warp * cpu::WARP_SIZE + lane);
    }
  };
  trace_tile(code_, type_, small, tile_row, tile_col, tally);
  traffic.writing_threads = static_cast<double>(writers.count());
  return tiles_[key] = traffic;
}

// A student's kernel may step deeper than its tiling says, so the period is tried before use.
int TrafficCounter::find_depth_period() {
  const auto work_at = [&](int k) {
    const int cols = code_.tiling.cols;
    const Traffic& traffic = count_tile({code_.tiling.rows, cols, k, k, cols, cols}, 0, 0);
    return std::array{traffic.global_loads().requests, traffic.shared_accesses().requests};
  };
  const auto grows_evenly = [&](int period) {
    const auto one = work_at(period);
    const auto two = work_at(2 * period);
    const auto three = work_at(3 * period);
    for (std::size_t i = 0; i < one.size(); ++i) {
      if (three[i] - two[i] != two[i] - one[i] || (one[i] > 0 && two[i] == one[i])) return false;
    }
    return true;
  };
  const int shortest = std::lcm(PERIOD, code_.tiling.depth);
  for (int period = shortest; period <= LONGEST_DEPTH_PERIOD; period *= 2) {
    if (grows_evenly(period)) return period;
  }
  return shortest;
}

// Most kernels repeat from their first few steps on, which halves the tracing. One that has a
// special start, or takes k for A's stride, must be traced a period deeper.
int TrafficCounter::find_least_depth() {
  constexpr int FEW = 4;
  const int cols = code_.tiling.cols;
  const int k = FEW + 3 * depth_period_;
  const Shape shape{code_.tiling.rows, cols, k, k, cols, cols};
  Traffic bend = count_at_depth(shape, FEW);
  bend.add(count_at_depth(shape, FEW + depth_period_), -2);
  bend.add(count_at_depth(shape, FEW + 2 * depth_period_), 1);
  const auto is_zero = [](const Tally& t) {
    return t.requests == 0 && t.sectors == 0 && t.lines == 0 && t.passes == 0 && t.waiting == 0;
  };
  return is_zero(bend.global_loads()) && is_zero(bend.shared_accesses()) ? FEW
                                                                         : FEW + depth_period_;
}
