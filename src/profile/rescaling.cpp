#include "src/profile/rescaling.h"

#include <algorithm>
#include <cmath>

namespace profile {
namespace {

void set_tiles(Work& work, TiledProduct product, double across, double down) {
  product.rows = static_cast<int>(down * product.rows);
  product.cols = static_cast<int>(across * product.cols);
  work.blocks = 1LL * divide_up(product.m, product.rows) * divide_up(product.n, product.cols);
  work.product = product;
}

void set_fetched(Tally& loads, const Tally& before, double times) {
  loads.fetched = times * before.fetched;
  loads.fetches = times * before.fetches;
}

double rows_in_a_warp(const Work& work) {
  return std::clamp(WARP_SIZE / work.threads_x, 1, work.threads_y);
}

}  // namespace

void scale(Tally& tally, double factor) { tally.add(Tally(tally), factor - 1); }

Work with_block_scaled(Work work, double across, double down) {
  const Work before = work;
  work.threads_x = static_cast<int>(std::lround(across * work.threads_x));
  work.threads_y = static_cast<int>(down * work.threads_y);
  const double warps =
      1.0 * divide_up(work.threads(), WARP_SIZE) / divide_up(before.threads(), WARP_SIZE);
  const double threads = across * down;
  Traffic& block = work.block;
  block = {};
  block.add(before.block, warps);
  block.phases = before.block.phases;
  block.waits.for_tiles = before.block.waits.for_tiles;
  block.waits.direct_loads = before.block.waits.direct_loads;
  block.waits.behind_stores = before.block.waits.behind_stores;
  set_fetched(block.global_loads, before.block.global_loads, threads);
  work.blocks = static_cast<long long>(std::ceil(static_cast<double>(work.blocks) / threads));
  work.shared_bytes = static_cast<int>(threads * work.shared_bytes);
  work.lines_in_flight *= threads;
  if (!before.product) return work;

  // A product's threads share what they load: a block needs only its tile's rows and columns.
  set_tiles(work, *before.product, across, down);
  const double side = (across + down) / 2;
  set_fetched(block.global_loads, before.block.global_loads, side);
  work.lines_in_flight = side * before.lines_in_flight;
  if (rows_in_a_warp(before) > 1) {
    work.passes_for_a_load = 1 + (before.passes_for_a_load - 1) * (rows_in_a_warp(work) - 1) /
                                     (rows_in_a_warp(before) - 1);
  }
  if (work.shared_bytes == 0) return work;

  // Its square tiles of shared memory grow deeper too, so there are fewer steps.
  block.global_loads.requests /= side;
  scale(block.shared_stores, 1 / side);
  block.waits.staged /= side;
  block.waits.for_tiles /= side;
  block.phases /= side;
  block.global_loads.fetches /= side;
  return work;
}

Work with_outputs_scaled(Work work, TiledProduct product, double side) {
  set_tiles(work, product, side, side);
  work.shared_bytes = static_cast<int>(side * work.shared_bytes);
  work.registers = usual_registers(work);
  Traffic& block = work.block;
  for (Tally* tally : {&block.global_loads, &block.shared_loads, &block.shared_stores})
    scale(*tally, side);
  scale(block.global_stores, side * side);
  block.shuffles *= side * side;
  block.waits.staged *= side;
  block.waits.direct_loads *= side;
  block.waits.behind_stores *= side * side;
  if (block.waits.one_by_one > 0) block.waits.for_tiles *= side;
  block.waits.one_by_one *= side;
  return work;
}

Work through_shared_memory(Work work, TiledProduct product) {
  const int side = product.depth = work.threads_x;
  work.product = product;
  const auto words = static_cast<double>(size_of(work.type)) / BANK_BYTES;
  work.shared_bytes = static_cast<int>(size_of(work.type)) * (product.rows + product.cols) * side;

  const double steps = divide_up(product.k, side);
  const double fills = steps * (product.rows + product.cols) * side / WARP_SIZE;
  const double of_a = steps * product.rows * side * side / WARP_SIZE;  // joined in fours
  const double of_b = steps * product.cols * side * side / WARP_SIZE;
  Traffic& block = work.block;
  Tally from_global{fills, 0, 0, fills * words};
  from_global.fetched = block.global_loads.fetched;
  from_global.fetches = fills * rows_in_a_warp(work);
  block.global_loads = from_global;
  block.shared_loads = {of_a * words / 4 + of_b, 0, 0, (of_a / 2 + of_b) * words};
  block.shared_stores = {fills, 0, 0, fills * words};
  work.passes_for_a_load = std::max(rows_in_a_warp(work), words);
  block.waits = {fills, 0, steps};
  block.phases = 2 * steps;
  return work;
}

}  // namespace profile
