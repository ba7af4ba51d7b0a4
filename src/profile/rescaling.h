// The counts that a launch would have with other blocks or tiles, worked out from those that it
// has.
#pragma once

#include "src/profile/time_model.h"

namespace profile {

void scale(Tally& tally, double factor);

// A block has `across` and `down` times as many threads, and each does what it did.
Work with_block_scaled(Work work, double across, double down);

// A thread gets `side` times as many rows of C, and as many times the columns.
Work with_outputs_scaled(Work work, TiledProduct product, double side);

// As the lab's shared kernel would be, with the same square block and the same outputs.
Work through_shared_memory(Work work, TiledProduct product);

}  // namespace profile
