#include "src/emulator/runtime/device_library.h"

#include <cstdarg>
#include <cstdio>

#include "src/emulator/lacks.h"
#include "src/emulator/runtime/calls.h"
#include "src/emulator/runtime/streams.h"
#include "src/emulator/scheduler.h"

using namespace emulator;

extern "C" {

int cpu_nvcc_printf(const char* pattern, ...) {
  runtime::kernel_has_printed = true;
  if (runtime::kernel_is_muted || runtime::is_abandoning_work()) return 0;
  va_list arguments;
  va_start(arguments, pattern);
  std::vprintf(pattern, arguments);
  va_end(arguments);
  return 0;
}

long cpu_nvcc_clock() { return static_cast<long>(device_clock()); }

// For malloc, free, new and delete.
void cpu_nvcc_heap() {
  const void* const code = CALLER;
  without_unwinding([&] {
    const CodeLine at = line_of(code);
    throw NotEmulated(lack_at(at.file, at.line, Lack::device_heap));
  });
}
}
