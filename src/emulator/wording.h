// The checker's messages. Each begins as a compiler's does, and names the thread and the element.
#pragma once

#include <cstddef>
#include <string>

#include "src/emulator/access.h"
#include "src/emulator/verdict.h"

namespace emulator {

// One thread, at one place in the code.
struct Actor {
  const void* code;
  int rank;
  Index block;
  bool is_store = false;
  AccessKind kind = AccessKind::plain;
};

Actor running_thread(const void* code, bool is_store = false, AccessKind kind = AccessKind::plain);

// "thread (3, 1)", and "block (0, 2)".
std::string thread_name(int rank);
std::string block_name(Index block);

// As in source_lines.h, for a line that the compiler has given.
std::string place_of(SourceLine where);

// "kernels/yours.cu:14: thread (3, 1) of block (0, 2)"
std::string opening(const Actor& actor);

// A fault whose message is that opening, and then the deed. The second is by the running thread.
Finding finding_of(const Actor& actor, const std::string& deed, const void* address = nullptr);
Finding finding_of(SourceLine where, const std::string& deed);

struct Race {
  Actor later, earlier;
  const Array* array;
  std::size_t offset;
  bool earlier_is_unfinished;  // an asynchronous copy
  bool earlier_read_it_too;    // as in +=
};

bool is_within_warp(const Race& race);

Finding raced(const Race& race);
Finding outside(const Actor& actor, const Array& array, std::ptrdiff_t offset, std::size_t width);
// `what_it_is` may be empty.
Finding wild(const Actor& actor, const void* address, const std::string& what_it_is);
Finding misaligned(const Actor& actor, const Array* array, const char* address,
                   std::size_t alignment);
Finding overdue(const Actor& actor, double seconds);
// "reads left[0][8]"
std::string deed_of(const Actor& actor, const Array& array, std::ptrdiff_t offset);

}  // namespace emulator
