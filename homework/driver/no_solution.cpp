// Stands in for a .cu solution where there is no nvcc, so that --reference still works.

#include "homework/matmul.h"
#include "src/common/errors.h"

void allocateDeviceMemory(void** /*M*/, int /*size*/) {
  throw RunError(
      "there was no nvcc to compile the solution, so only --reference works.\n"
      "Use a machine that has it: make remote HOST=NAME");
}

void deallocateDeviceMemory(void* /*M*/) {}

void matmul_optimized(const int* /*A*/, const int* /*B*/, int* /*C*/, const int* /*d_A*/,
                      const int* /*d_B*/, int* /*d_C*/, int /*n*/) {}
