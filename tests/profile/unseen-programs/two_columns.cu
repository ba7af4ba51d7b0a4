// A ragged product of unlike sides, with two columns for each thread.
#include "../programs/inputs.h"

__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[16][16], right[16][32];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = blockIdx.x * 32 + x;
  float first = 0, second = 0;
  for (int at = 0; at < k; at += 16) {
    left[y][x] = row < m && at + x < k ? a[row * k + at + x] : 0;
    right[y][x] = at + y < k && col < n ? b[(at + y) * n + col] : 0;
    right[y][x + 16] = at + y < k && col + 16 < n ? b[(at + y) * n + col + 16] : 0;
    __syncthreads();
    for (int i = 0; i < 16; i++) {
      first += left[y][i] * right[i][x];
      second += left[y][i] * right[i][x + 16];
    }
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = first;
  if (row < m && col + 16 < n) c[row * n + col + 16] = second;
}

int main() {
  const int m = 450, n = 619, k = 283;
  product<<<dim3((n + 31) / 32, (m + 15) / 16), dim3(16, 16)>>>(
      random_array<float>(m * k), random_array<float>(k * n), random_array<float>(m * n), m, n, k);
  return finish();
}
