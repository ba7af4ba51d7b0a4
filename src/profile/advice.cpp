#include "src/profile/advice.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "src/common/format.h"
#include "src/common/sorting.h"
#include "src/profile/rescaling.h"
#include "src/profile/rewrites.h"

namespace profile {

namespace {

// A smaller saving could be the model's own error.
constexpr double LEAST_SAVING = 0.08;

// Of the study's kernels that were given more outputs than this, half grew slower.
constexpr int MOST_OUTPUTS = 36;
constexpr int MOST_SHARED_BYTES = 48 << 10;
constexpr int USUAL_THREADS = 256;
constexpr long long BLOCKS_THAT_FILL_A_CARD = 30000;

using Rewrite = std::function<void(Phase&)>;
using Loops = CompilerRules::Loops;

// By as much as a rewrite changed the sample.
void scale_like(Tally& tally, const Tally& before, const Tally& after) {
  for (const auto count :
       {&Tally::requests, &Tally::sectors, &Tally::lines, &Tally::passes, &Tally::part_written}) {
    if (before.*count > 0) tally.*count *= after.*count / before.*count;
  }
}

Target filled_in(Target target) {
  const int capability = target.capability.value_or(USUAL_CAPABILITY);
  const Speeds speeds = target.speeds.value_or(speeds_like(capability));
  target.capability = capability;
  target.speeds = speeds;
  if (!target.capacity) target.capacity = capacity_of(nearest_generation(capability).capability);
  if (!target.multiprocessors) target.multiprocessors = static_cast<int>(speeds.multiprocessors);
  return target;
}

class Adviser {
 public:
  Adviser(const Work& work, const SampledBlock& sample, const std::vector<LineCost>& lines,
          const Target& target)
      : work_(work),
        sample_(sample),
        tracer_(sample.tracer),
        lines_(lines),
        knows_size_of_card_(target.multiprocessors.has_value()),
        target_(filled_in(target)),
        seconds_now_(seconds_of(work)) {
    std::vector<Phase> phases = sample.phases;
    as_written_ = count(phases, Loops::as_written);
  }

  std::vector<Advice> advice_on_accesses(long long blocks_launched) {
    for (std::size_t array = 0; array < tracer_.arrays().size(); ++array) {
      if (tracer_.arrays()[array].space == Space::shared) try_padding(static_cast<int>(array));
    }
    try_swapping();
    try_unrolling();
    if (blocks_launched * work_.threads() >= USUAL_THREADS) try_a_larger_block();
    if (work_.product) try_a_local_sum(*work_.product);
    if (work_.product) try_shared_memory(*work_.product);
    return advice_;
  }

  std::vector<Advice> all_advice() {
    advice_on_accesses(work_.blocks);
    if (work_.product) try_more_outputs(*work_.product);
    if (work_.product && knows_size_of_card_) try_smaller_tiles(*work_.product);
    return advice_;
  }

 private:
  Traffic count(std::vector<Phase>& phases, Loops loops) const {
    BlockCounter counter(tracer_, sample_.compiler);
    for (Phase& phase : phases) counter.add(phase, loops);
    return counter.traffic();
  }

  Work rewritten(const Rewrite& rewrite, Loops loops = Loops::as_written) const {
    std::vector<Phase> phases = sample_.phases;
    for (Phase& phase : phases) rewrite(phase);
    const Traffic after = count(phases, loops);
    Work work = work_;
    for (const auto kind : {&Traffic::global_loads, &Traffic::global_stores, &Traffic::shared_loads,
                            &Traffic::shared_stores}) {
      scale_like(work.block.*kind, as_written_.*kind, after.*kind);
    }
    work.passes_for_a_load =
        overall(PlacedLoads(tracer_, phases).tag_averages(sample_.placing), after)
            .passes_on(target_.capability.value_or(0));
    work.lines_in_flight = lines_in_flight(tracer_, phases, work.block.waits);
    return work;
  }

  double seconds_of(const Work& work) const {
    if (work.shared_bytes > std::max(MOST_SHARED_BYTES, work_.shared_bytes)) return INFINITY;
    const auto prediction = predict_time(work, target_);
    return prediction ? prediction->seconds : INFINITY;
  }

  double saving_of(const Work& work) const {
    return std::isinf(seconds_now_) ? 0 : 1 - seconds_of(work) / seconds_now_;
  }

  // A flat array has no rows, so take the longest side of a tile that its conflicts are made of.
  int row_bytes_of(const TracedArray& array, const LineCost& conflict) const {
    long long stride = 0;
    for (const auto& offset : conflict.sample.offsets) {
      for (const auto& other : conflict.sample.offsets) {
        if (!offset || !other || (*offset - *other) % LINE_BYTES != 0) continue;
        stride = std::gcd(stride, *offset - *other);
      }
    }
    int row_bytes = 0;
    const TiledProduct tiles =
        work_.product.value_or(TiledProduct{0, 0, 0, work_.threads_y, work_.threads_x, 0});
    for (const int side : {tiles.rows, tiles.cols, sample_.compiler.steps_in_phase()}) {
      const int bytes = side * array.element_bytes;
      if (stride % bytes == 0) row_bytes = std::max(row_bytes, bytes);
    }
    return row_bytes > 0 && work_.product ? row_bytes : LINE_BYTES;
  }

  // Padding mends a conflict, but it can also keep nvcc from joining loads. So try more, and less.
  void try_padding(int index) {
    const TracedArray& array = tracer_.arrays()[index];
    const auto conflict = std::find_if(lines_.begin(), lines_.end(), [&](const LineCost& line) {
      return line.array_index == index && line.conflict_ways > 1;
    });
    SharedRows rows = rows_of(sample_.phases, tracer_, index);
    if (conflict == lines_.end() && rows.used_bytes == rows.bytes) return;
    if (rows.bytes == 0) rows.used_bytes = rows.bytes = row_bytes_of(array, *conflict);

    // Vectors in the source must stay aligned.
    int least_spare = array.element_bytes;
    for (const AccessSite& site : tracer_.sites()) {
      if (site.array == index) least_spare = std::max(least_spare, site.width);
    }
    int best_spare = 0;
    double best_saving = 0;
    for (int spare = 0; spare <= WIDEST_ACCESS; spare = std::max(least_spare, 2 * spare)) {
      const int more = rows.used_bytes + spare - rows.bytes;
      if (more == 0) continue;
      Work work = rewritten(
          [&](Phase& phase) { pad_rows(phase, tracer_.sites(), index, rows.bytes, more); });
      work.shared_bytes += static_cast<int>(array.bytes / rows.bytes * more);
      if (1 - saving_of(work) > (1 - LEAST_SAVING / 2) * (1 - best_saving)) continue;
      best_saving = saving_of(work);
      best_spare = spare;
    }
    const char* const name = array.name.c_str();
    const int by = best_spare / array.element_bytes;
    const std::string lengths =
        format("make its rows %d elements long, not %d", rows.used_bytes / array.element_bytes + by,
               rows.bytes / array.element_bytes);
    const std::string why =
        conflict != lines_.end()
            ? format("the lanes of line %d fall in different banks", conflict->line)
            : "they stay aligned and nvcc can read several words with one load";
    advice_.push_back(
        {by == 0 ? format("unpad %s", name) : format("pad %s by %d", name, by),
         (by == 0 ? format("Take the padding out of %s", name) : format("Pad %s by %d", name, by)) +
             ": " + lengths + ", so that " + why + ".",
         best_saving});
  }

  void try_swapping() {
    int across = work_.threads_x;
    int down = work_.threads_y;
    std::string how = "Swap the jobs of threadIdx.x and threadIdx.y";
    if (across != down) how += format(", in a block of %d x %d threads", down, across);
    if (down == 1) {
      across = down = static_cast<int>(std::lround(std::sqrt(across)));
      how = format("Swap the jobs of threadIdx.x~/~%d and threadIdx.x~%%~%d", across, across);
      if (!work_.product) return;
    }
    if (across * down != work_.threads() || work_.block.shuffles > 0) return;
    advice_.push_back(
        {"swap x and y",
         how + ", so that the lanes of a warp run along a row, and read neighbours.",
         saving_of(rewritten([&](Phase& phase) { swap_axes(phase, across, down); }))});
  }

  void try_unrolling() {
    for (int site = 0; site < static_cast<int>(work_.block.sites.size()); ++site) {
      const SiteFacts& facts = sample_.compiler.facts(site);
      const AccessSite& access = tracer_.sites()[site];
      if (!access.is_shared || access.is_store || !sample_.compiler.is_held_back(site)) continue;
      const std::string how =
          facts.ends_at_run_time
              ? format(
                    "Make the tile's width a constant: the loop at line %d learns it only at run "
                    "time.",
                    facts.loop_line)
              : format("Put a plain #pragma~unroll above the loop at line %d.", facts.loop_line);
      advice_.push_back(
          {facts.ends_at_run_time ? "constant width" : "unroll",
           how + " Then nvcc can read four steps' words of shared memory with one load.",
           saving_of(rewritten([](Phase&) {}, Loops::unrolled))});
      return;
    }
  }

  // A block of less than two warps leaves lanes idle, or room on its multiprocessor.
  void try_a_larger_block() {
    if (work_.threads() >= 2 * WARP_SIZE) return;
    const bool is_flat = work_.threads_y == 1;
    const double times = 1.0 * USUAL_THREADS / work_.threads();
    const int down = is_flat ? 1 : static_cast<int>(std::sqrt(times));
    const Work work = with_block_scaled(work_, is_flat ? times : down, down);
    advice_.push_back(
        {"larger block",
         format("Use a larger block, such as %d~x~%d threads. One of %d %s.", work.threads_x,
                work.threads_y, work_.threads(),
                work_.threads() % WARP_SIZE != 0
                    ? "leaves lanes of its warp idle"
                    : "leaves room on a multiprocessor, which holds only so many blocks"),
         saving_of(work)});
  }

  void try_a_local_sum(const TiledProduct& product) {
    Work work = work_;
    Tally& stores = work.block.global_stores;
    const double needed = work.outputs() * work.block.loading_warps;
    if (stores.requests < product.k / 64.0 * needed || stores.requests < 4 * needed) return;
    scale(stores, needed / stores.requests);
    work.block.waits.behind_stores = 0;
    std::vector<bool> is_stored(work.block.loads_by_array.size());
    for (const LineCost& line : lines_) {
      if (line.is_store && !line.is_shared && !is_stored[line.array_index]) {
        is_stored[line.array_index] = true;
        work.block.global_loads.add(work.block.loads_from(line.array_index), -1);
      }
    }
    advice_.push_back({"sum in a variable",
                       "Keep the sum in a local variable, and store it once, at the end.",
                       saving_of(work)});
  }

  void try_shared_memory(const TiledProduct& product) {
    const int side = work_.threads_x;
    if (work_.shared_bytes > 0 || work_.threads_y != side || side < 8) return;
    if (std::any_of(lines_.begin(), lines_.end(), is_scattered)) return;
    advice_.push_back({"use shared memory",
                       format("Bring A and B into shared memory, %d steps of k at a time, as "
                              "multiply_shared in matmul.cu does. The block then loads each "
                              "element once.",
                              side),
                       saving_of(through_shared_memory(work_, product))});
  }

  void try_more_outputs(const TiledProduct& product) {
    const Work work = with_outputs_scaled(work_, product, 2);
    if (work.outputs() > MOST_OUTPUTS) return;
    const int registers = REGISTERS_PER_MULTIPROCESSOR / work.threads();
    if (work.outputs() * static_cast<double>(size_of(work.type)) / 4 > registers / 2.0) return;
    advice_.push_back(
        {"more outputs",
         format("Give each thread more outputs: twice the rows and twice the columns, so that the "
                "same threads compute %d~x~%d of C. Load each element once for all the outputs "
                "that need it, and set the new ones a tile apart from the old, so that lanes still "
                "read neighbours.",
                2 * product.rows, 2 * product.cols),
         saving_of(work)});
  }

  void try_smaller_tiles(const TiledProduct& product) {
    const bool halves_block = work_.outputs() < 4;
    if (product.rows % 2 != 0 || product.cols % 2 != 0) return;
    if (halves_block && (work_.threads_x < 16 || work_.threads_y < 16)) return;
    const Work work = halves_block ? with_block_scaled(work_, 0.5, 0.5)
                                   : with_outputs_scaled(work_, product, 0.5);
    advice_.push_back(
        {"smaller tiles",
         format("Use smaller tiles: %s. Tiles of %d~x~%d make %lld blocks, which keep "
                "the multiprocessors busier.",
                halves_block ? "halve the block each way"
                             : "give each thread half the rows and half the columns",
                product.rows / 2, product.cols / 2, work.blocks),
         saving_of(work)});
  }

  const Work& work_;
  const SampledBlock& sample_;
  const Tracer& tracer_;
  const std::vector<LineCost>& lines_;
  bool knows_size_of_card_;
  Target target_;
  double seconds_now_;
  Traffic as_written_;  // of the sample
  std::vector<Advice> advice_;
};

bool is_too_short_to_tell(const Work& work, const Target& target) {
  constexpr double SHORT_SECONDS = 50e-6;
  const auto prediction = predict_time(work, filled_in(target));
  return prediction && prediction->seconds < SHORT_SECONDS && work.blocks < BLOCKS_THAT_FILL_A_CARD;
}

std::vector<Advice> best_of(const std::vector<Advice>& tried) {
  std::vector<Advice> advice;
  for (const Advice& piece : tried) {
    if (piece.saving >= LEAST_SAVING) advice.push_back(piece);
  }
  sort_stably(advice, [](const Advice& a, const Advice& b) { return a.saving > b.saving; });
  return advice;
}

}  // namespace

std::vector<Advice> advice_for(const Work& work, const SampledBlock& sample,
                               const std::vector<LineCost>& lines, const Target& target) {
  std::vector<Advice> advice = best_of(Adviser(work, sample, lines, target).all_advice());
  if (!advice.empty() || !is_too_short_to_tell(work, target)) return advice;

  // A program is often tried at a toy size, where the launch itself takes most of the time.
  Work larger = work;
  larger.blocks = BLOCKS_THAT_FILL_A_CARD;
  advice = best_of(Adviser(larger, sample, lines, target).advice_on_accesses(work.blocks));
  for (Advice& piece : advice) piece.needs_larger_launch = true;
  return advice;
}

}  // namespace profile
