// Turns the CUDA that no macro can express into C++ for the emulator. Every line keeps its number.
//
//   __shared__ T tile[16][16];   a variable with a name, a shape and a guard (shared_memory.h)
//   extern __shared__ T pool[];  the launch's dynamic shared memory
//   __launch_bounds__(256)       a test at the top of the kernel
//   asm volatile("...")          a call that says what the emulator lacks, if it is reached
//   memcpy, memset               when traced, versions that the checker sees
//   __device__                   when traced, inlined: g++ does not trace a struct passed by value
#pragma once

#include <string>
#include <string_view>

namespace kernel_compiler {

struct Rewriting {
  bool traced = false;
  bool inlines = false;  // functions that call each other cannot be
};

std::string rewrite(std::string_view preprocessed, Rewriting how);

}  // namespace kernel_compiler
