// A matrix times a vector, with a thread for each row and with a warp.
#include "inputs.h"

__global__ void thread_rows(const double* a, const double* x, double* y, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  double sum = 0;
  for (int j = 0; j < n; j++) sum += a[row * n + j] * x[j];
  y[row] = sum;
}

__global__ void warp_rows(const double* a, const double* x, double* y, int n) {
  int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (row >= n) return;
  double sum = 0;
  for (int j = lane; j < n; j += 32) sum += a[row * n + j] * x[j];
  for (int by = 16; by > 0; by /= 2) sum += __shfl_down_sync(~0U, sum, by);
  if (lane == 0) y[row] = sum;
}

int main() {
  const int n = 1510;
  double *a = random_array<double>(n * n), *x = random_array<double>(n),
         *y = random_array<double>(n);
  thread_rows<<<(n + 127) / 128, 128>>>(a, x, y, n);
  warp_rows<<<(n + 3) / 4, 128>>>(a, x, y, n);
  return finish();
}
