// Convolves a ramp, with the host code, the kernel and a device function in separate files.
#include <cstdio>
#include "conv.h"
int main() {
  float *a, *b, m[3] = {1, 2, 1};
  cudaMallocManaged(&a, 400);
  cudaMallocManaged(&b, 400);
  for (int i = 0; i < 100; i++) a[i] = i;
  if (convolve(b, a, 100, m) || b[50] != 200 || b[0] != 1) return 1;
  std::puts("convolution ok");
}
