// The sums of the columns of a matrix, and a gather through a table.
#include "../programs/inputs.h"

__global__ void column_sums(const float* matrix, float* sums, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  float sum = 0;
  for (int row = 0; row < rows; row++) sum += matrix[row * cols + col];
  sums[col] = sum;
}

__global__ void gather(const float* from, const int* places, float* to, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[places[i]];
}

int main() {
  const int rows = 700, cols = 2501, n = 400000;
  column_sums<<<(cols + 63) / 64, 64>>>(random_array<float>(rows * cols), random_array<float>(cols),
                                        rows, cols);
  gather<<<(n + 255) / 256, 256>>>(random_array<float>(1000), random_array<int>(n, 1000),
                                   random_array<float>(n), n);
  return finish();
}
