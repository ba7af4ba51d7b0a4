// What one warp-wide access costs, from its 32 addresses alone.
#pragma once

#include "src/emulator/tracer.h"

constexpr int SECTOR_BYTES = 32;
constexpr int LINE_BYTES = 128;
constexpr int BANKS = 32;
constexpr int BANK_BYTES = 4;

struct RequestCost {
  int sectors;
  int lines;
  int passes;  // a bank gives one word in a pass, to all the lanes that want that word
};

RequestCost cost_of(const cpu::Request& request);
