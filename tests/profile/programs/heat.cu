// Seven points of a cube, and a line of 2 R + 1 through shared memory.
#include "inputs.h"

constexpr int R = 3;

__global__ void heat(const float* u, float* next, int n) {
  int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y,
      z = blockIdx.z * 8 + threadIdx.z;
  if (min(x, min(y, z)) < 1 || max(x, max(y, z)) >= n - 1) return;
  int i = (z * n + y) * n + x;
  next[i] = u[i] + 0.1F * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n] -
                           6 * u[i]);
}

__global__ void line(const int* in, int* out) {
  __shared__ int window[256 + 2 * R];
  int i = blockIdx.x * 256 + threadIdx.x + R, own = threadIdx.x + R;
  window[own] = in[i];
  if (threadIdx.x < R) {
    window[own - R] = in[i - R];
    window[own + 256] = in[i + 256];
  }
  __syncthreads();
  int sum = 0;
  for (int by = -R; by <= R; by++) sum += window[own + by];
  out[i] = sum;
}

int main() {
  const int n = 101, blocks = 2000;
  heat<<<dim3(13, 13, 13), dim3(8, 8, 8)>>>(random_array<float>(n * n * n),
                                            random_array<float>(n * n * n), n);
  line<<<blocks, 256>>>(random_array<int>(256 * blocks + 2 * R),
                        random_array<int>(256 * blocks + 2 * R));
  return finish();
}
