// Why an element was read before anything had written it.
#pragma once

#include "src/emulator/wording.h"

namespace emulator {

// `filling` is the code of a store to that array, or null. The block began at `block_start`.
Finding read_too_early(const Actor& actor, Array& array, std::size_t offset, const void* filling,
                       Time block_start);

}  // namespace emulator
