// Turns B with one kernel, and then multiplies rows by rows through padded tiles.
#include "copies.h"

__global__ void turn(const int* b, int* turned, int n) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < n && y < n) turned[x * n + y] = b[y * n + x];
}

__global__ void multiply(const int* a, const int* turned, int* c, int n) {
  __shared__ int rows[16][17], cols[16][17];
  int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 16, left = blockIdx.x * 16, sum = 0;
  for (int at = 0; at < n; at += 16) {
    rows[y][x] = top + y < n && at + x < n ? a[(top + y) * n + at + x] : 0;
    cols[y][x] = left + y < n && at + x < n ? turned[(left + y) * n + at + x] : 0;
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += rows[y][k] * cols[x][k];
    __syncthreads();
  }
  if (top + y < n && left + x < n) c[(top + y) * n + left + x] = sum;
}

void launch(const int* a, const int* b, int* c, int n) {
  int* turned = nullptr;
  cudaMalloc(&turned, sizeof(int) * n * n);
  const dim3 grid(tiles_of(n, 16), tiles_of(n, 16)), block(16, 16);
  turn<<<grid, block>>>(b, turned, n);
  multiply<<<grid, block>>>(a, turned, c, n);
  cudaFree(turned);
}
