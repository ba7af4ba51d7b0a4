// Recognises a copy that is missing or short, in a program that makes its own copies.
#pragma once

#include <cstddef>
#include <string>

namespace checking {

// Arrays of the same length, in host memory. Those from the device are null where not known.
struct CopiedArrays {
  std::size_t elements;
  const int *a, *b, *c, *expected;
  const int *d_a, *d_b, *d_c;
};

// New memory holds zeros on a card, and has every bit set on the emulator.
inline bool is_blank(unsigned value) { return value == 0 || value == ~0U; }

// A sentence, or nothing.
std::string explain_copies(const CopiedArrays& arrays);

}  // namespace checking
