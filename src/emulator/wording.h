// The checker's messages. Each begins as a compiler's does, and names the thread and the element.
#pragma once

#include <cstddef>
#include <string>

#include "src/emulator/access.h"
#include "src/emulator/thread.h"

namespace emulator {

// One thread, at one place in the code.
struct Actor {
  const void* code;
  int rank;
  Index block;
  bool is_store = false;
  Manner manner = Manner::plain;
};

Actor running_thread(const void* code, bool is_store = false, Manner manner = Manner::plain);

// "thread (3, 1)", and "block (0, 2)".
std::string thread_name(int rank);
std::string block_name(Index block);

// As in source_lines.h, for a line that the compiler has given.
std::string place_of(SourceLine where);
std::string prefix_for(SourceLine where);

// "kernels/yours.cu:14: thread (3, 1) of block (0, 2)"
std::string opening(const Actor& actor);
std::string opening(SourceLine where);

struct Race {
  Actor later, earlier;
  const Array* array;
  std::size_t offset;
  bool earlier_is_unfinished;  // an asynchronous copy
  bool earlier_read_it_too;    // as in +=
};

bool is_within_warp(const Race& race);

std::string race_text(const Race& race);
std::string outside_text(const Actor& actor, const Array& array, std::ptrdiff_t offset,
                         std::size_t width);
std::string wild_text(const Actor& actor, const void* address);
std::string unwritten_text(const Actor& actor, const Array& array, std::size_t offset);
std::string misaligned_text(const Actor& actor, const Array* array, const char* address,
                            std::size_t alignment);

}  // namespace emulator
