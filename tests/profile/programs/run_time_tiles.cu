// A product whose tiles are as wide as its block, whatever that is.
#include "inputs.h"

__global__ void product(const float* a, const float* b, float* c, int n) {
  extern __shared__ float room[];
  const int w = blockDim.x, x = threadIdx.x, y = threadIdx.y;
  float *left = room, *right = room + w * w;
  const int row = blockIdx.y * w + y, col = blockIdx.x * w + x;
  float sum = 0;
  for (int at = 0; at < n; at += w) {
    left[y * w + x] = row < n && at + x < n ? a[row * n + at + x] : 0;
    right[y * w + x] = at + y < n && col < n ? b[(at + y) * n + col] : 0;
    __syncthreads();
    for (int i = 0; i < w; i++) sum += left[y * w + i] * right[i * w + x];
    __syncthreads();
  }
  if (row < n && col < n) c[row * n + col] = sum;
}

int main() {
  const int n = 333, w = 16, tiles = (n + w - 1) / w;
  product<<<dim3(tiles, tiles), dim3(w, w), 2 * w * w * sizeof(float)>>>(
      random_array<float>(n * n), random_array<float>(n * n), random_array<float>(n * n), n);
  return finish();
}
