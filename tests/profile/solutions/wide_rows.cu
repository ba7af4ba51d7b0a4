// From global memory, in blocks of 128 x 2.
#include "copies.h"

__global__ void multiply(const int* a, const int* b, int* c, int n) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && col < n) {
    int sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
  }
}

void launch(const int* a, const int* b, int* c, int n) {
  multiply<<<dim3(tiles_of(n, 128), tiles_of(n, 2)), dim3(128, 2)>>>(a, b, c, n);
}
