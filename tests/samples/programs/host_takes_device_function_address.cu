// Takes the address of a function on the host and calls it in a kernel.
#include <cstdio>
using fn = float (*)(float);
__host__ __device__ float square(float x) { return x * x; }

__global__ void map(float* v, fn f) {
  int i = threadIdx.x;
  v[i] = f(v[i]);  // blamed
}

int main() {
  float h[32], *d;
  for (int i = 0; i < 32; i++) h[i] = i;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  map<<<1, 32>>>(d, square);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool ok = h[5] == 25;
  puts(ok ? "ok" : "wrong");
  return !ok;
}
