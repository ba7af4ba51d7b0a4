// A times its own transpose, with a tile that is stored turned.
#include "../programs/inputs.h"

__global__ void gram(const float* a, float* c, int rows, int depth) {
  __shared__ float left[32][32], right[32][32];
  const int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int at = 0; at < depth; at += 32) {
    left[y][x] = a[(blockIdx.y * 32 + y) * depth + at + x];
    right[x][y] = a[(blockIdx.x * 32 + y) * depth + at + x];
    __syncthreads();
    for (int i = 0; i < 32; i++) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  c[(blockIdx.y * 32 + y) * rows + blockIdx.x * 32 + x] = sum;
}

int main() {
  const int rows = 384, depth = 160;
  gram<<<dim3(12, 12), dim3(32, 32)>>>(random_array<float>(rows * depth),
                                       random_array<float>(rows * rows), rows, depth);
  return finish();
}
