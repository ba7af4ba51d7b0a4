#include "src/emulator/runtime/host_heap.h"

#include <malloc.h>

#include <atomic>
#include <cstdint>

// glibc's own, which a program's definitions may build on.
extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t count, std::size_t bytes);
void* __libc_realloc(void* block, std::size_t bytes);
void __libc_free(void* block);
}

namespace emulator::runtime {
namespace {

// A block takes the place of any other in its slot, so this needs no lock and no heap.
struct Slot {
  std::atomic<const void*> start;
  std::atomic<std::size_t> bytes;
};

constexpr std::size_t SLOTS = 65521;
Slot slots[SLOTS];

Slot& slot_of(const void* start) {
  return slots[reinterpret_cast<std::uintptr_t>(start) / 16 % SLOTS];
}

void* remembered(void* start, std::size_t bytes) {
  slot_of(start).bytes.store(bytes, std::memory_order_relaxed);
  slot_of(start).start.store(start, std::memory_order_relaxed);
  return start;
}

void forget(const void* start) {
  if (heap_block_at(start) != 0) slot_of(start).start.store(nullptr, std::memory_order_relaxed);
}

// Bytes of 0x7b, which as a float are 1e36.
[[gnu::constructor(101)]] void fill_with_rubbish() { mallopt(M_PERTURB, 0x7b ^ 0xff); }

}  // namespace

std::size_t heap_block_at(const void* start) {
  const Slot& slot = slot_of(start);
  return slot.start.load(std::memory_order_relaxed) == start
             ? slot.bytes.load(std::memory_order_relaxed)
             : 0;
}

}  // namespace emulator::runtime

using namespace emulator::runtime;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" {

void* malloc(std::size_t bytes) noexcept { return remembered(__libc_malloc(bytes), bytes); }
void* calloc(std::size_t count, std::size_t bytes) noexcept {
  return remembered(__libc_calloc(count, bytes), count * bytes);
}

void* realloc(void* block, std::size_t bytes) noexcept {
  forget(block);
  return remembered(__libc_realloc(block, bytes), bytes);
}

void free(void* block) noexcept {
  forget(block);
  __libc_free(block);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
