// What the compiler tells the runtime of each kernel and each variable on the GPU. It writes these
// records into two sections of the object (compiler/linking.cpp), every member as 8 bytes.
#pragma once

#include <cstdint>

namespace emulator {

constexpr int DEFAULT_CAPABILITY = 90;

// Around each variable on the GPU, so that an overrun does not land in another.
constexpr int GUARD_AROUND_VARIABLE = 16384;
// A multiple of every size of page.
constexpr int SHADOW_ALIGNMENT = 65536;

struct KernelRecord {
  const char* on_host;  // the function that queues a launch
  void (*traced)();     // null if only the host's pass has this kernel
  void (*quick)();
  const char* name;
  const char* declaration;    // "add<4>(float*, int)"
  std::int64_t registers;     // 0 without nvcc
  std::int64_t shared_bytes;  // static
  std::int64_t most_threads;  // of __launch_bounds__, or 0
  std::int64_t capability;
  std::int64_t shared_loads[3];  // as LoadWidths has them; 0 without nvcc
};

enum class VariableSpace : std::int64_t { device, constant, managed, read_only };

struct VariableRecord {
  const char* name;
  char* on_device;
  char* shadow;  // what host code gets when it names the variable; null for one inside a function
  std::int64_t bytes;
  VariableSpace space;
};

}  // namespace emulator
