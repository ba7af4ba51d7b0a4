// Arithmetic that C++ leaves undefined, and in which a card and a CPU differ. A program's traced
// copy is compiled with the sanitizer's calls for it.

#include "src/emulator/checker.h"
#include "src/emulator/runtime/calls.h"
#include "src/emulator/scheduler.h"

namespace {

using namespace emulator;

void doubt(const void* code, const char* deed) {
  if (running_checker == nullptr || running_checker->has_doubt()) return;
  without_unwinding([&] {
    running_checker->doubt(finding_of(
        running_thread(code),
        deed + std::string(
                   " A CPU gives another result, so only a GPU can tell whether this is right.")));
  });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are g++'s.
extern "C" {

void __ubsan_handle_float_cast_overflow(void* /*data*/, void* /*value*/) {
  doubt(CALLER, "converts a number to an integer type that cannot hold it.");
}

void __ubsan_handle_shift_out_of_bounds(void* /*data*/, void* /*left*/, void* /*right*/) {
  doubt(CALLER, "shifts by a negative number, or by the whole width of the type or more.");
}
}
// NOLINTEND(readability-identifier-naming)
