// The host reads managed memory while the kernel that writes it may still be running.
#include <cstdio>

__global__ void fill(int* values) {
  for (int i = 0; i < 2000; ++i) values[threadIdx.x] = i * clock64() > 0 ? 7 : 8;
}

int main() {
  int* values;
  cudaMallocManaged(&values, 256 * sizeof(int));
  values[9] = 0;
  fill<<<1, 256>>>(values);
  return values[9] != 7;  // blamed
}
