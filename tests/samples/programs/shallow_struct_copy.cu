// Copies a matrix struct to the device but leaves its elements on the host.
#include <stdio.h>
#include <stdlib.h>
typedef struct {
  int w, h;
  float* elements;
} Matrix;
__global__ void trace(Matrix* m, float* out) {
  int i = threadIdx.x;
  atomicAdd(out, m->elements[i * m->w + i]);  // blamed
}
int main() {
  Matrix m = {8, 8, (float*)malloc(256)}, *dm;
  float *d, t = 0;
  for (int i = 0; i < 64; i++) m.elements[i] = 1;
  cudaMalloc(&dm, sizeof m);
  cudaMalloc(&d, 4);
  cudaMemset(d, 0, 4);
  cudaMemcpy(dm, &m, sizeof m, cudaMemcpyHostToDevice);
  trace<<<1, 8>>>(dm, d);
  cudaMemcpy(&t, d, 4, cudaMemcpyDeviceToHost);
  return t != 8;
}
