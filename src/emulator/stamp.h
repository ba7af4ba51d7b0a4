// Who touched a word of memory, where in the code, and when.
#pragma once

#include <cstdint>

namespace emulator {

enum class AccessKind;

// Advances whenever threads synchronise, and never goes back. See ordering.h.
using Time = std::uint32_t;
constexpr Time NEVER = 0;
constexpr Time IN_FLIGHT = ~Time{0};  // an asynchronous copy that has not been waited for

struct Stamp {
  Time time;
  std::uint32_t rank : 10;
  std::uint32_t site : 22;
};

// Two reads are enough: a write that follows both follows the rest, as warps run one by one.
struct LastAccesses {
  Stamp write, last_read, earlier_read;
};

// One load or store in a kernel's code.
struct Site {
  const void* code;
  AccessKind kind;
  bool is_store;
};

std::uint32_t number_of(const Site& site);
const Site& site_of(Stamp stamp);

}  // namespace emulator
