#include "common.cuh"

#include <atomic>
#include <thread>

void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {
  std::atomic<int> done{0};
  const auto send = [&](const int* to, const int* from) {
    cudaMemcpy((void*)to, from, sizeof(int) * n * n, cudaMemcpyDefault);
    ++done;
  };
  std::thread one(send, d_A, A), other(send, d_B, B);
  while (done < 2) std::this_thread::yield();
  std::thread([&] {
    plain<<<grid_of(n, 16), dim3(16, 16)>>>(d_A, d_B, d_C, n);
    cudaFree(C);  // refused, and harmless
    copy_out(C, d_C, n);
  }).join();
  one.join();
  other.join();
}
