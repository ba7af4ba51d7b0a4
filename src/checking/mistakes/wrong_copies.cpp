#include "src/checking/mistakes/wrong_copies.h"

#include <algorithm>

#include "src/common/format.h"
#include "src/emulator/array.h"

namespace checking {
namespace {

// How many elements of `copy` are the original's, if it is blank from there on; otherwise -1.
long copied_elements(const int* copy, const int* original, long size) {
  if (copy == nullptr) return -1;
  const long count = std::mismatch(original, original + size, copy).first - original;
  const long first_blank = count == 0 ? 0 : std::min(count + 1, size);  // a copy may end inside one
  return count < size && std::all_of(copy + first_blank, copy + size, is_blank) ? count : -1;
}

std::string short_copy(const char* from, const char* to, long count, long size) {
  if (count == 0) {
    return format("Nothing of %s has reached %s: that copy is missing, or has failed.", from, to);
  }
  const bool quarter = count == size / static_cast<long>(sizeof(int));
  return format("Only the first %ld of the %ld elements of %s have reached %s.%s", count, size,
                from, to, quarter ? " A copy's size is in bytes: multiply by sizeof(int)." : "");
}

}  // namespace

bool is_blank(unsigned value) { return value == 0 || value == emulator::RUBBISH; }

std::string explain_copies(const CopiedArrays& arrays) {
  const long size = static_cast<long>(arrays.elements);
  if (arrays.d_c != nullptr && std::equal(arrays.d_c, arrays.d_c + size, arrays.expected)) {
    const long count = copied_elements(arrays.c, arrays.expected, size);
    return "The product in d_C is right. " +
           (count >= 0 ? short_copy("d_C", "C", count, size)
                       : "Check the copy back: its place, its size, and what it waits for.");
  }
  const long of_a = copied_elements(arrays.d_a, arrays.a, size);
  const long of_b = copied_elements(arrays.d_b, arrays.b, size);
  if (of_a == 0 && of_b == 0) return "";  // the solution may have arrays of its own
  if (of_a >= 0) return short_copy("A", "d_A", of_a, size);
  return of_b >= 0 ? short_copy("B", "d_B", of_b, size) : "";
}

}  // namespace checking
