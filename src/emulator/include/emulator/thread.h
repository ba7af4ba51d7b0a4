// What a running kernel thread can ask of the emulator. CUDA's headers give these their CUDA names.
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
extern __thread ThreadPlace place asm("cpu_nvcc_place");
extern __thread bool in_kernel;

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

void wait_for_block(SourceLine barrier);
// Waits too, and gives the number of threads that came with a true `vote`.
int count_in_block(SourceLine barrier, bool vote);
void wait_for_warp(unsigned lanes, SourceLine barrier);

// Each of `lanes` offers a value and gets the one that lane `source` offered.
std::uint64_t exchange_in_warp(unsigned lanes, std::uint64_t value, std::size_t bytes, int source,
                               SourceLine where);

// Those of `lanes` that offer `wanted`.
unsigned lanes_offering(unsigned lanes, std::uint64_t value, std::uint64_t wanted,
                        SourceLine where);

// The lanes that reach this line together.
unsigned converged_lanes(SourceLine where);

// --- Memory. `traced` says whether the caller's other accesses are seen too.

// Reads the old value of an atomic update, and writes the new one.
void begin_atomic(bool traced, const volatile void* address, void* old, std::size_t bytes,
                  bool may_be_waiting);
// False if a block on another core has changed the word meanwhile.
bool end_atomic(const volatile void* address, void* old, const void* value, std::size_t bytes);

void fence(bool whole_device);

// The copy arrives only when the thread waits for it. The last `zeros` bytes are set to zero.
void start_async_copy(bool traced, void* target, const void* source, std::size_t bytes,
                      std::size_t alignment, std::size_t zeros = 0);
// The hardware copies 4, 8 or 16 bytes, from global to shared memory.
void check_async_primitive(bool traced, const void* target, const void* source, std::size_t bytes,
                           std::size_t zeros);
void commit_async_copies();
// Completes the committed batches but for the newest `batches_left`.
void wait_for_async_copies(std::size_t batches_left);

// Stand in for memcpy and memset in traced code.
void* traced_memcpy(void* target, const void* source, std::size_t bytes);
void* traced_memset(void* target, int value, std::size_t bytes);

// --- What ends a launch

// lacks.cpp says what each is.
enum class Lack {
  tensor_cores,
  ptx,
  libraries,
  driver,
  textures,
  graphs,
  launch_calls,
  device_launches,
  device_heap,
  grid_barriers,
  wide_tiles,
  split_barriers,
  cpp_library,
  intrinsic,
  other,
};
[[noreturn]] void lacks(Lack lack, SourceLine where = caller());

void check_launch_bounds(SourceLine where, int most_threads, int blocks = 0, int clusters = 0);
[[noreturn]] void trap(SourceLine where);
// In host code it ends the program, as the C library's does.
[[noreturn]] void fail_assertion(const char* claim, const char* function, SourceLine where);
[[noreturn]] void deadlock(const char* what_thread_does, SourceLine where);

// A count of cycles that only goes up. It has nothing to do with time.
long long device_clock();

}  // namespace emulator
