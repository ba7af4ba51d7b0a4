// What a thread reports of itself, through the calls that the rewriter and CUDA's headers plant.

#include <algorithm>
#include <cassert>
#include <cstring>

#include "src/common/format.h"
#include "src/emulator/checker.h"
#include "src/emulator/include/emulator/locals.h"
#include "src/emulator/scheduler.h"

namespace emulator {
namespace {

// As g++'s own -ftrivial-auto-var-init: as a float, -1.7e38.
constexpr unsigned char UNCLEARED_BYTE = 0xfe;

// About what a small function's frame takes on a card.
constexpr std::size_t FRAME_BYTES = 32;

}  // namespace

void deadlock(const char* what_thread_does, SourceLine where) {
  throw NeverFinishes(finding_of(where, format("does not finish: it %s.", what_thread_does)));
}

void trap(SourceLine where) { throw Fault(finding_of(where, "calls __trap().")); }

void fail_assertion(const char* claim, const char* function, SourceLine where) {
  if (in_kernel) throw Fault(finding_of(where, format("fails the assertion %s.", claim)));
  __assert_fail(claim, where.file, where.line, function);
}

void mark_uncleared(void* variable, std::size_t bytes) {
  std::memset(variable, UNCLEARED_BYTE, bytes);
}

void check_cleared(const void* value, std::size_t bytes, const char* name, SourceLine declared,
                   int line_of_use) {
  const auto* const first = static_cast<const unsigned char*>(value);
  if (std::count(first, first + bytes, UNCLEARED_BYTE) != static_cast<long>(bytes)) return;
  if (scheduler->plan().bounds_only) return;
  throw Fault(finding_of(declared, format("never clears %s, but adds to it at line %d.\nA local "
                                          "variable starts as rubbish: set it to 0 here.",
                                          name, line_of_use)));
}

void note_local_array(std::size_t bytes, SourceLine where) {
  if (running_checker != nullptr) running_checker->note_local_array(bytes, where);
}

Recursion::Recursion(SourceLine where) {
  if (running_checker == nullptr) return;
  const std::size_t depth = ++scheduler->thread().recursion_depth;
  const std::size_t stack = scheduler->plan().stack_bytes;
  if (depth != stack / FRAME_BYTES + 1 || running_checker->has_doubt()) return;
  running_checker->doubt(finding_of(
      where,
      format("is %zu calls deep, and a card gives a thread %zu bytes of stack. Only a GPU can "
             "tell whether that is enough.\ncudaDeviceSetLimit(cudaLimitStackSize, BYTES) "
             "asks for more.",
             depth, stack)));
}

Recursion::~Recursion() {
  if (running_checker != nullptr) --scheduler->thread().recursion_depth;
}

}  // namespace emulator
