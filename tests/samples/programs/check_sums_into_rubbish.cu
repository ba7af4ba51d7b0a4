// Its own check adds into memory that malloc did not clear, and passes elsewhere only by luck.
#include <cstdio>
#include <cstdlib>

__global__ void fill(int* c) { c[threadIdx.x] = 7; }

int main() {
  int *on_card, got[256];
  cudaMalloc(&on_card, sizeof got);
  fill<<<1, 256>>>(on_card);
  cudaMemcpy(got, on_card, sizeof got, cudaMemcpyDeviceToHost);
  int* want = static_cast<int*>(std::malloc(1 << 20));
  for (int i = 0; i < 256; ++i) {
    want[i] += 7;
    if (want[i] != got[i]) return std::puts("FAILED"), 1;
  }
  std::puts("PASSED");
}
