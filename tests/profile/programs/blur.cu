// A 5 x 5 blur of bytes from global memory, and of floats through a tile with a halo.
#include "inputs.h"

__constant__ float weights[5][5];

__global__ void blur_bytes(const unsigned char* in, unsigned char* out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  int sum = 0, count = 0;
  for (int dy = -2; dy <= 2; dy++) {
    for (int dx = -2; dx <= 2; dx++) {
      if (x + dx < 0 || x + dx >= w || y + dy < 0 || y + dy >= h) continue;
      sum += in[(y + dy) * w + x + dx];
      count++;
    }
  }
  out[y * w + x] = sum / count;
}

__global__ void blur_tiles(const float* in, float* out, int w, int h) {
  __shared__ float tile[20][20];
  int x = blockIdx.x * 16 + threadIdx.x - 2, y = blockIdx.y * 16 + threadIdx.y - 2;
  bool inside = x >= 0 && x < w && y >= 0 && y < h;
  tile[threadIdx.y][threadIdx.x] = inside ? in[y * w + x] : 0;
  __syncthreads();
  if (!inside || threadIdx.x < 2 || threadIdx.x >= 18 || threadIdx.y < 2 || threadIdx.y >= 18)
    return;
  float sum = 0;
  for (int i = 0; i < 5; i++) {
    for (int j = 0; j < 5; j++)
      sum += weights[i][j] * tile[threadIdx.y + i - 2][threadIdx.x + j - 2];
  }
  out[y * w + x] = sum;
}

int main() {
  const int w = 803, h = 601;
  const dim3 grid((w + 15) / 16, (h + 15) / 16);
  blur_bytes<<<grid, dim3(16, 16)>>>(random_array<unsigned char>(w * h),
                                     random_array<unsigned char>(w * h), w, h);
  blur_tiles<<<grid, dim3(20, 20)>>>(random_array<float>(w * h), random_array<float>(w * h), w, h);
  return finish();
}
