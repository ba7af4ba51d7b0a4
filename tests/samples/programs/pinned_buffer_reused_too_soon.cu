// A pinned buffer is filled again while its asynchronous copy may still be reading it.
#include <cstdio>

int main() {
  const int count = 1 << 20;
  int *staging, *on_card, first = 0;
  cudaMallocHost(&staging, count * sizeof(int));
  cudaMalloc(&on_card, 2 * count * sizeof(int));
  for (int part = 0; part < 2; ++part) {
    for (int i = count - 1; i >= 0; --i) staging[i] = part + 1;  // blamed
    cudaMemcpyAsync(on_card + part * count, staging, count * sizeof(int), cudaMemcpyHostToDevice);
  }
  cudaMemcpy(&first, on_card + count - 1, sizeof first, cudaMemcpyDeviceToHost);
  return first != 1;
}
