// Notices a kernel that is timed by the host's clock with no wait. The linker sends the program's
// calls of each clock through here (compiler/linking.cpp).

#include <sys/time.h>

#include <chrono>
#include <ctime>
#include <optional>

#include "src/emulator/runtime/calls.h"
#include "src/emulator/runtime/streams.h"

namespace emulator::runtime {
namespace {

void note_reading(const void* code) {
  if (in_call || in_kernel) return;
  const std::lock_guard lock(runtime_lock());
  static std::optional<std::uint64_t> issued_at_last_reading;
  const std::optional<std::uint64_t> earlier =
      std::exchange(issued_at_last_reading, works_issued());
  const Queued* const kernel = last_unfinished(/*kernels_only=*/true);
  if (!earlier || kernel == nullptr || kernel->number <= *earlier) return;
  report_once(Kind::suspicion, code,
              "the clock is read here, but nothing has waited for the kernel that " +
                  place_of(kernel->code) +
                  " launches.\nSo this times only its joining the queue. Call "
                  "cudaDeviceSynchronize() first, or use events.");
}

}  // namespace
}  // namespace emulator::runtime

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): the names are the
// linker's.
#define WRAP(Result, name, parameters, arguments) \
  Result __real_##name parameters;                \
  Result __wrap_##name parameters {               \
    emulator::runtime::note_reading(CALLER);      \
    return __real_##name arguments;               \
  }

extern "C" {
WRAP(std::clock_t, clock, (), ())
WRAP(int, clock_gettime, (clockid_t clock, timespec* time), (clock, time))
WRAP(int, gettimeofday, (timeval * time, void* zone), (time, zone))
// A time_point is returned as its count.
WRAP(std::int64_t, _ZNSt6chrono3_V212steady_clock3nowEv, (), ())
WRAP(std::int64_t, _ZNSt6chrono3_V212system_clock3nowEv, (), ())
}
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)
