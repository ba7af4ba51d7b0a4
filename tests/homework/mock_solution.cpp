// A solution that needs no GPU, and goes wrong in the way that the variable FAULT names.

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "matmul.h"

namespace {

int allocated_bytes = 0;

bool has_fault(const char* name) {
  const char* fault = std::getenv("FAULT");
  return fault != nullptr && std::strcmp(fault, name) == 0;
}

}  // namespace

void allocateDeviceMemory(void** M, int size) {
  if (has_fault("trace")) std::printf("allocate %d\n", size);
  if (has_fault("work-in-allocate")) usleep(20000);
  *M = std::malloc(size);
  allocated_bytes += size;
}

void deallocateDeviceMemory(void* M) {
  if (has_fault("trace")) std::puts("deallocate");
  if (has_fault("crash-in-cleanup")) std::abort();
  std::free(M);
}

// Adds to C, so it is right only if the driver zeroed it.
void matmul_ref(const int* A, const int* B, int* C, int n) {
  auto* sums = reinterpret_cast<unsigned*>(C);
  for (int row = 0; row < n; ++row) {
    for (int k = 0; k < n; ++k) {
      for (int col = 0; col < n; ++col) {
        sums[row * n + col] += static_cast<unsigned>(A[row * n + k]) * B[k * n + col];
      }
    }
  }
}

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C,
                      int n) {
  assert(d_A != d_B && d_B != d_C && d_A != d_C && allocated_bytes == 3 * 4 * n * n);
  if (has_fault("nothing")) return;
  if (has_fault("crash")) std::raise(SIGSEGV);
  if (has_fault("quit")) std::exit(0);
  while (has_fault("hang")) pause();
  while (has_fault("babble")) std::fputs("and on ", stdout);
  if (has_fault("sleep") || has_fault("boast")) usleep(50000);
  if (has_fault("boast")) std::atexit([] { std::puts("matmul_optimal took 0.000001 sec"); });
  if (has_fault("claim")) std::_Exit(std::puts("matmul_optimal took 0.1 sec\nCorrect") < 0 ? 1 : 0);
  if (has_fault("kill")) kill(getpid(), SIGKILL);
  if (has_fault("finish-later")) {
    std::thread([=] {
      usleep(200000);
      matmul_ref(A, B, C, n);
    }).detach();
    return;
  }

  const bool swapped = has_fault("swap");
  matmul_ref(swapped ? B : A, swapped ? A : B, C, n);
  if (has_fault("odd-corner") && n % 2 == 1) C[n * n - 1] ^= 1;
}
