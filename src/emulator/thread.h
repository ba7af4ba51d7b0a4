// What a running kernel thread can ask of the emulator. The shim gives these their CUDA names.
#pragma once

#include <cstddef>
#include <cstdint>

namespace emulator {

constexpr int WARP_SIZE = 32;

struct Extent {
  unsigned x = 1, y = 1, z = 1;
};

struct Index {
  unsigned x, y, z;
};

struct ThreadPlace {
  Index thread, block;
  Extent block_extent, grid_extent;
  int rank;             // in the block, x counting fastest; 32 in a row make a warp
  int barriers_passed;  // by the block
};

// Of the thread that is running.
extern ThreadPlace place;

struct SourceLine {
  const char* file;
  int line;
};

// Used as a default argument, it gives the kernel's line.
[[gnu::always_inline]] inline SourceLine caller(const char* file = __builtin_FILE(),
                                                int line = __builtin_LINE()) {
  return {file, line};
}

// --- Barriers and exchanges

// Gives the number of threads that came with a true `vote`.
int wait_for_block(SourceLine barrier, bool vote = false);
void wait_for_warp(unsigned lanes, SourceLine barrier);

// Each of `lanes` offers a value and gets the one that lane `source` offered.
std::uint64_t exchange_in_warp(unsigned lanes, std::uint64_t value, int source, SourceLine where);

// Those of `lanes` that offer `wanted`.
unsigned lanes_offering(unsigned lanes, std::uint64_t value, std::uint64_t wanted,
                        SourceLine where);

// The lanes that reach this line together.
unsigned converged_lanes(SourceLine where);

// --- Memory. `traced` says whether the caller's other accesses are seen too.

// Reads the old value of an atomic update, and writes the new one.
void begin_atomic(bool traced, const volatile void* address, void* old, std::size_t bytes,
                  bool may_be_waiting);
void end_atomic(const volatile void* address, const void* value, std::size_t bytes);

void fence(bool whole_device);

// The copy arrives only when the thread waits for it. The last `zeros` bytes are set to zero.
void start_async_copy(bool traced, void* target, const void* source, std::size_t bytes,
                      std::size_t alignment, std::size_t zeros = 0);
void commit_async_copies();
// Completes the committed batches but for the newest `batches_left`.
void wait_for_async_copies(std::size_t batches_left);

// Stand in for memcpy and memset in traced code.
void* traced_memcpy(void* target, const void* source, std::size_t bytes);
void* traced_memset(void* target, int value, std::size_t bytes);

// --- What ends a launch

void check_launch_bounds(SourceLine where, int most_threads, int blocks = 0, int clusters = 0);
[[noreturn]] void lacks(const char* what, SourceLine where = caller());
[[noreturn]] void trap(SourceLine where);
// In host code it ends the program, as the C library's does.
[[noreturn]] void fail_assertion(const char* claim, SourceLine where);
[[noreturn]] void deadlock(const char* what_thread_does, SourceLine where);

}  // namespace emulator
