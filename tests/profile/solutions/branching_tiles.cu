// Tiles of 32, filled by if and else.
#include "copies.h"

#define TILE 32

__global__ void multiply(const int* a, const int* b, int* c, int n) {
  __shared__ int As[TILE][TILE];
  __shared__ int Bs[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  int value = 0;
  for (int t = 0; t < (n + TILE - 1) / TILE; ++t) {
    if (row < n && t * TILE + tx < n) {
      As[ty][tx] = a[row * n + t * TILE + tx];
    } else {
      As[ty][tx] = 0;
    }
    if (col < n && t * TILE + ty < n) {
      Bs[ty][tx] = b[(t * TILE + ty) * n + col];
    } else {
      Bs[ty][tx] = 0;
    }
    __syncthreads();
    for (int k = 0; k < TILE; ++k) value += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  if (row < n && col < n) c[row * n + col] = value;
}

void launch(const int* a, const int* b, int* c, int n) {
  multiply<<<dim3(tiles_of(n, TILE), tiles_of(n, TILE)), dim3(TILE, TILE)>>>(a, b, c, n);
}
