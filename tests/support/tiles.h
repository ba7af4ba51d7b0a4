// Runs one of the fast kernels' tiles with one schedule, whatever the cost rule would choose.
#pragma once

#include "kernels/tuned/tuned.h"
#include "src/common/format.h"
#include "tests/support/products.h"

// Each schedule that the rule weighs, on a product with ragged edges all round.
static void expect_every_schedule_right(checking::Device& device, const tuned::Option& option,
                                        Type type, int tiles_down, int steps, int multiprocessors,
                                        int pad = 3, int cols_beyond = 1) {
  static tuned::Choice forced;
  KernelCode code;
  code.multiply = [](const Operands& operands) { forced.queue(operands); };
  code.scratch_bytes = [](Type, const Shape&) { return forced.scratch_bytes(); };

  const tuned::TileFacts& tile = option.tile;
  const std::string size = format("%dx%dx%d", (tiles_down - 1) * tile.rows + (tile.rows + 1) / 2,
                                  tile.cols + cols_beyond, (steps - 1) * tile.depth + 3);
  const Shape shape = shape_of(size, pad);
  for (const tuned::Schedule& schedule : schedules_for(tile, shape, multiprocessors)) {
    SCOPED_TRACE(format("%s in tiles of %d x %d, %d blocks sharing", size.c_str(), tile.rows,
                        tile.cols, schedule.sharing_blocks));
    forced = {&option, schedule};
    expect_right(device, {code}, {shape, type, checking::Fill::random, /*margins=*/false});
  }
}
