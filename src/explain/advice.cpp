#include "src/explain/advice.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "src/common/format.h"
#include "src/explain/geometry.h"
#include "src/explain/rewrites.h"

namespace explain {

namespace {

// A smaller saving could be the model's own error.
constexpr double LEAST_SAVING = 0.08;

constexpr int MOST_OUTPUTS = 64;  // with more, a thread's sums no longer fit its registers
constexpr int MOST_SHARED_BYTES = 48 << 10;

using Rewrite = std::function<void(Phase&)>;

void scale(Tally& tally, double factor) { tally.add(Tally(tally), factor - 1); }

// By as much as a rewrite changed the sample.
void scale_like(Tally& tally, const Tally& before, const Tally& after) {
  for (const auto count :
       {&Tally::requests, &Tally::sectors, &Tally::lines, &Tally::passes, &Tally::part_written}) {
    if (before.*count > 0) tally.*count *= after.*count / before.*count;
  }
}

class Adviser {
 public:
  explicit Adviser(const Profile& profile)
      : profile_(profile), work_(profile.work), tracer_(profile.counter.tracer()) {
    std::vector<Phase> phases = profile.sample;
    as_written_ = count(phases, CompilerRules::Loops::as_written);
  }

  std::vector<Advice> all_advice() {
    for (std::size_t array = 0; array < tracer_.arrays().size(); ++array) {
      try_padding(static_cast<int>(array));
    }
    try_swapping();
    try_unrolling();
    try_a_local_sum();
    try_shared_memory();
    try_more_outputs();
    try_smaller_tiles();
    return advice_;
  }

 private:
  Traffic count(std::vector<Phase>& phases, CompilerRules::Loops loops) const {
    BlockCounter counter(tracer_, profile_.counter.compiler());
    for (Phase& phase : phases) counter.add(phase, loops);
    return counter.traffic();
  }

  Work rewritten(const Rewrite& rewrite,
                 CompilerRules::Loops loops = CompilerRules::Loops::as_written) const {
    std::vector<Phase> phases = profile_.sample;
    for (Phase& phase : phases) rewrite(phase);
    const Traffic after = count(phases, loops);
    Work work = work_;
    for (int memory = 0; memory < MEMORY_COUNT; ++memory) {
      scale_like(work.block.loads[memory], as_written_.loads[memory], after.loads[memory]);
      scale_like(work.block.stores[memory], as_written_.stores[memory], after.stores[memory]);
    }
    work.tags = PlacedLoads(tracer_, phases).tag_averages(work.shape, profile_.depth_period);
    return work;
  }

  // A thread gets `side` times as many rows of C, and as many times the columns.
  Work with_outputs_scaled(double side) const {
    Work work = work_;
    work.tiling.rows = static_cast<int>(side * work.tiling.rows);
    work.tiling.cols = static_cast<int>(side * work.tiling.cols);
    work.shared_bytes = static_cast<int>(side * work.shared_bytes);
    work.registers = usual_registers(work);
    Traffic& block = work.block;
    for (Tally& loads : block.loads) scale(loads, side);
    scale(block.stores[static_cast<int>(Memory::shared)], side);
    scale(block.stores[static_cast<int>(Memory::c)], side * side);
    block.shuffles *= side * side;
    block.waits.staged *= side;
    block.waits.direct_loads *= side;
    if (block.waits.one_by_one > 0) block.waits.for_tiles *= side;
    block.waits.one_by_one *= side;
    return work;
  }

  double seconds_of(const Work& work) const {
    if (work.shared_bytes > std::max(MOST_SHARED_BYTES, work_.shared_bytes)) return INFINITY;
    const auto prediction = predict_time(work, profile_.capability, profile_.multiprocessors);
    return prediction ? prediction->seconds : INFINITY;
  }

  // A flat array has no rows, so take the longest side of a tile that its conflicts are made of.
  int row_bytes_of(const TracedArray& array, const LineCost& conflict) const {
    if (array.row_bytes > 0) return array.row_bytes;
    long long stride = 0;
    for (const auto& offset : conflict.sample.offsets) {
      for (const auto& other : conflict.sample.offsets) {
        if (!offset || !other || (*offset - *other) % LINE_BYTES != 0) continue;
        stride = std::gcd(stride, *offset - *other);
      }
    }
    int row_bytes = 0;
    for (const int side :
         {work_.tiling.rows, work_.tiling.cols, profile_.counter.compiler().steps_in_phase()}) {
      const int bytes = side * array.element_bytes;
      if (stride % bytes == 0) row_bytes = std::max(row_bytes, bytes);
    }
    return row_bytes > 0 ? row_bytes : LINE_BYTES;
  }

  void try_padding(int index) {
    const TracedArray& array = tracer_.arrays()[index];
    const auto conflict = std::find_if(
        profile_.lines.begin(), profile_.lines.end(),
        [&](const LineCost& line) { return line.array == array.name && line.conflict_ways > 1; });
    if (array.memory != Memory::shared || conflict == profile_.lines.end()) return;

    // Vectors in the source must stay aligned.
    int least_spare = array.element_bytes;
    for (const AccessSite& site : tracer_.sites()) {
      if (site.array == index) least_spare = std::max(least_spare, site.width);
    }
    const int row_bytes = row_bytes_of(array, *conflict);
    Advice best{"", "", INFINITY};
    for (int spare = least_spare; spare <= WIDEST_ACCESS; spare *= 2) {
      Work work = rewritten(
          [&](Phase& phase) { pad_rows(phase, tracer_.sites(), index, row_bytes, spare); });
      work.shared_bytes += array.bytes / row_bytes * spare;
      const double seconds = seconds_of(work);
      if (seconds > (1 - LEAST_SAVING / 2) * best.seconds) continue;
      const int by = spare / array.element_bytes;
      const int row = row_bytes / array.element_bytes;
      best = {format("pad %s by %d", array.name.c_str(), by),
              format("Pad %s by %d: make its rows %d elements long, not %d, so that the lanes of "
                     "line %d fall in different banks.",
                     array.name.c_str(), by, row + by, row, conflict->line),
              seconds};
    }
    advice_.push_back(best);
  }

  void try_swapping() {
    int across = work_.tiling.threads_x;
    int down = work_.tiling.threads_y;
    std::string how = "Swap the jobs of threadIdx.x and threadIdx.y";
    if (across != down) how += format(", in a block of %d x %d threads", down, across);
    if (down == 1) {
      across = down = static_cast<int>(std::lround(std::sqrt(across)));
      how = format("Swap the jobs of threadIdx.x~/~%d and threadIdx.x~%%~%d", across, across);
    }
    if (across * down != work_.threads() || work_.block.shuffles > 0) return;
    const Work work = rewritten([&](Phase& phase) { swap_axes(phase, across, down); });
    advice_.push_back({"swap x and y",
                       how + ", so that the lanes of a warp run along a row, and read neighbours.",
                       seconds_of(work)});
  }

  void try_unrolling() {
    for (std::size_t site = 0; site < work_.block.sites.size(); ++site) {
      const SiteFacts& facts = profile_.counter.compiler().facts(static_cast<int>(site));
      const AccessSite& access = tracer_.sites()[site];
      if (access.memory != Memory::shared || access.is_store) continue;
      if (!profile_.counter.compiler().is_held_back(static_cast<int>(site))) continue;
      advice_.push_back(
          {"unroll",
           format("Put a plain #pragma~unroll above the loop at line %d. Then nvcc can read four "
                  "steps' words of shared memory with one load.",
                  facts.loop_line),
           seconds_of(rewritten([](Phase&) {}, CompilerRules::Loops::unrolled))});
      return;
    }
  }

  void try_a_local_sum() {
    Work work = work_;
    Tally& stores = work.block.stores[static_cast<int>(Memory::c)];
    const double needed = work.outputs() * work.block.loading_warps;
    if (stores.requests < work.shape.k / 64.0 * needed || stores.requests < 4 * needed) return;
    scale(stores, needed / stores.requests);
    work.block.loads[static_cast<int>(Memory::c)] = {};
    advice_.push_back({"sum in a variable",
                       "Keep the sum in a local variable, and store it to C once, at the end.",
                       seconds_of(work)});
  }

  // The counts are those of the lab's shared kernel, for the same threads and outputs.
  void try_shared_memory() {
    const Tiling& tiling = work_.tiling;
    const int side = tiling.threads_x;
    if (work_.shared_bytes > 0 || tiling.threads_y != side || side < 8) return;
    if (std::any_of(profile_.lines.begin(), profile_.lines.end(), is_scattered)) return;
    Work work = work_;
    work.tiling.depth = side;
    const auto words = static_cast<double>(size_of(work.type)) / BANK_BYTES;
    work.shared_bytes = static_cast<int>(size_of(work.type)) * (tiling.rows + tiling.cols) * side;

    const double steps = divide_up(work.shape.k, side);
    const double fills = steps * (tiling.rows + tiling.cols) * side / emulator::WARP_SIZE;
    const double of_a = steps * tiling.rows * side * side / emulator::WARP_SIZE;  // joined in fours
    const double of_b = steps * tiling.cols * side * side / emulator::WARP_SIZE;
    const double rows_in_a_warp = std::max(1, emulator::WARP_SIZE / side);
    Traffic& block = work.block;
    Tally from_global{fills, 0, 0, fills * words};
    from_global.fetched = block.global_loads().fetched;
    block.loads = {from_global, {}, {}, {of_a * words / 4 + of_b, 0, 0, (of_a / 2 + of_b) * words}};
    block.stores[static_cast<int>(Memory::shared)] = {fills, 0, 0, fills * words};
    work.tags[static_cast<int>(Memory::a)].hit_passes = std::max(rows_in_a_warp, words);
    block.waits = {fills, 0, steps, 0};
    block.phases = 2 * steps;
    advice_.push_back({"use shared memory",
                       format("Bring A and B into shared memory, %d steps of k at a time, as "
                              "multiply_shared in matmul.cu does. The block then loads each "
                              "element once.",
                              side),
                       seconds_of(work)});
  }

  void try_more_outputs() {
    const Work work = with_outputs_scaled(2);
    if (work.outputs() > MOST_OUTPUTS) return;
    const int registers = REGISTERS_PER_MULTIPROCESSOR / work.threads();
    if (work.outputs() * static_cast<double>(size_of(work.type)) / 4 > registers / 2.0) return;
    advice_.push_back(
        {"more outputs",
         format("Give each thread more outputs: twice the rows and twice the columns, so that the "
                "same threads compute %d~x~%d of C. Load each element once for all the outputs "
                "that need it, and set the new ones a tile apart from the old, so that lanes still "
                "read neighbours.%s",
                work.tiling.rows, work.tiling.cols,
                work.outputs() > 40 ? " Put #pragma~unroll above the loop that multiplies." : ""),
         seconds_of(work)});
  }

  void try_smaller_tiles() {
    const Tiling& tiling = work_.tiling;
    if (tiling.rows % 2 != 0 || tiling.cols % 2 != 0) return;
    Work work = with_outputs_scaled(0.5);
    std::string how = "give each thread half the rows and half the columns";
    if (work_.outputs() < 4) {
      // With a quarter of the threads, each does what it did.
      if (tiling.threads_x < 16 || tiling.threads_y < 16) return;
      how = "halve the block each way";
      work.tiling.threads_x /= 2;
      work.tiling.threads_y /= 2;
      work.registers = work_.registers;
      work.block.loading_warps /= 4;
      work.block.waits.direct_loads *= 2;
      scale(work.block.loads[static_cast<int>(Memory::shared)], 0.5);
      if (work_.shared_bytes == 0) {
        for (Tally& loads : work.block.loads) scale(loads, 0.5);
      }
    }
    advice_.push_back({"smaller tiles",
                       format("Use smaller tiles for this size: %s. Tiles of %d~x~%d make %lld "
                              "blocks, which keep more multiprocessors busy.",
                              how.c_str(), work.tiling.rows, work.tiling.cols,
                              geometry_of(work.tiling, work.shape).blocks),
                       seconds_of(work)});
  }

  const Profile& profile_;
  const Work& work_;
  const Tracer& tracer_;
  Traffic as_written_;  // of the sample
  std::vector<Advice> advice_;
};

}  // namespace

std::vector<Advice> advice_for(const Profile& profile, double seconds_now) {
  std::vector<Advice> advice;
  for (const Advice& piece : Adviser(profile).all_advice()) {
    if (piece.seconds <= (1 - LEAST_SAVING) * seconds_now) advice.push_back(piece);
  }
  std::stable_sort(advice.begin(), advice.end(),
                   [](const Advice& a, const Advice& b) { return a.seconds < b.seconds; });
  return advice;
}

}  // namespace explain
