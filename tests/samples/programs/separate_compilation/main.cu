#include "shapes.h"

int main() {
  float *out, three = 3;
  cudaMallocManaged(&out, sizeof(float));
  cudaMemcpyToSymbol(side, &three, sizeof three);
  measure<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  return !is_near(*out, 18 + 11 + 101);
}
