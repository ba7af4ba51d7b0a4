// Passes a __device__ array to a kernel by its name in host code.
#include <stdio.h>
#define N 64
__device__ int squares[N];

__global__ void fill(int* p) {
  int i = threadIdx.x;
  p[i] = i * i;  // blamed
}

int main() {
  int h[N] = {0};
  fill<<<1, N>>>(squares);
  cudaMemcpyFromSymbol(h, squares, sizeof h);
  for (int i = 0; i < N; i++) {
    if (h[i] != i * i) {
      printf("wrong at %d\n", i);
      return 1;
    }
  }
  printf("right\n");
  return 0;
}
