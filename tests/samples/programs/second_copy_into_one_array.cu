// Both inputs are copied into the first array, so the second is never filled.
#include <cstdio>

__global__ void add(const int* a, const int* b, int* c) {
  c[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

int main() {
  int a[4] = {1, 2, 3, 4}, b[4] = {10, 20, 30, 40}, c[4], *d_a, *d_b, *d_c;
  cudaMalloc((void**)&d_a, sizeof a);
  cudaMalloc((void**)&d_b, sizeof b);
  cudaMalloc((void**)&d_c, sizeof c);
  cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
  cudaMemcpy(d_a, b, sizeof b, cudaMemcpyHostToDevice);  // blamed
  add<<<1, 4>>>(d_a, d_b, d_c);
  cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
  return c[0] != 11;
}
