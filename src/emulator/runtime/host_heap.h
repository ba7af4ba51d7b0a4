// The program's own malloc and new. They give rubbish, never zeros by luck, and remember sizes.
#pragma once

#include <cstddef>

namespace emulator::runtime {

// The bytes that were asked for, if a block starts here and is still remembered; or 0.
std::size_t heap_block_at(const void* start);

}  // namespace emulator::runtime
