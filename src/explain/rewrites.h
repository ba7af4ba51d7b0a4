// What a block's requests would be if its kernel were changed.
#pragma once

#include <vector>

#include "src/emulator/tracer.h"

// A shared array gets `spare_bytes` more after every `row_bytes`.
void pad_rows(cpu::Phase& phase, const std::vector<cpu::AccessSite>& sites, int array,
              int row_bytes, int spare_bytes);

// The threads of a block `across` wide and `down` tall come to be numbered down its columns.
void swap_axes(cpu::Phase& phase, int across, int down);
