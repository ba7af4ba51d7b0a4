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

// As new memory is: zeros on a card, and rubbish on the emulator.
bool is_blank(unsigned value);

// A sentence, or nothing.
std::string explain_copies(const CopiedArrays& arrays);

}  // namespace checking
