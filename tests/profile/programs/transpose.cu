// Three transposes: straight, through a tile, and through a padded tile.
#include "inputs.h"

__global__ void straight(const float* in, float* out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < cols && y < rows) out[x * rows + y] = in[y * cols + x];
}

template <int SPARE>
__device__ void through_tile(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[32][32 + SPARE];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) {
    if (x < cols && y + j < rows) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * cols + x];
  }
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) {
    if (x < rows && y + j < cols) out[(y + j) * rows + x] = tile[threadIdx.x][threadIdx.y + j];
  }
}

__global__ void tiled(const float* in, float* out, int rows, int cols) {
  through_tile<0>(in, out, rows, cols);
}
__global__ void padded(const float* in, float* out, int rows, int cols) {
  through_tile<1>(in, out, rows, cols);
}

int main() {
  const int rows = 1500, cols = 1111;
  float *in = random_array<float>(rows * cols), *out = random_array<float>(rows * cols);
  straight<<<dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(in, out, rows, cols);
  const dim3 grid((cols + 31) / 32, (rows + 31) / 32), block(32, 8);
  tiled<<<grid, block>>>(in, out, rows, cols);
  padded<<<grid, block>>>(in, out, rows, cols);
  return finish();
}
