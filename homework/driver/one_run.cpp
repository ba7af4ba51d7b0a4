// For `make profile-homework`: calls a solution once, on matrices of zeros, and checks nothing.

#include <cstdio>
#include <cstdlib>

#include "homework/matmul.h"

#ifdef __CPU_NVCC__
#include <cpu_nvcc.h>
#endif

int main(int argc, char** argv) {
  constexpr long MAX_N = 23170;  // allocateDeviceMemory takes its size in bytes as an int
  char* end = nullptr;
  const long n = argc == 2 ? std::strtol(argv[1], &end, 10) : 0;
  if (n < 1 || n > MAX_N || *end != '\0') {
    std::fprintf(stderr, "The size must be a number from 1 to %ld.\n", MAX_N);
    return 2;
  }
  std::printf(
      "n = %ld. The times below are the kernels' alone, and a grade counts the copies too.\n"
      "The product is not checked here: make check-homework does that.\n",
      n);

  int* on_host[3];
  int* on_device[3];
  for (int i = 0; i < 3; ++i) {
    on_host[i] = static_cast<int*>(std::calloc(n * n, sizeof(int)));
    void* memory = nullptr;
    allocateDeviceMemory(&memory, static_cast<int>(n * n * sizeof(int)));
    on_device[i] = static_cast<int*>(memory);
#ifdef __CPU_NVCC__
    constexpr const char* NAMES[] = {"d_A", "d_B", "d_C"};
    emulator::name_matrix(memory, NAMES[i], n, n, sizeof(int));
#endif
  }
  matmul_optimized(on_host[0], on_host[1], on_host[2], on_device[0], on_device[1], on_device[2],
                   static_cast<int>(n));
  for (int i = 0; i < 3; ++i) {
    deallocateDeviceMemory(on_device[i]);
    std::free(on_host[i]);
  }
}
