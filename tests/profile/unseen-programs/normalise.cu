// A block for each row: its mean through shuffles and shared memory, and then the row less that.
#include "../programs/inputs.h"

__global__ void centre_rows(const float* in, float* out, int cols) {
  __shared__ float of_warp[8];
  const float* row = in + blockIdx.x * cols;
  float sum = 0;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) sum += row[col];
  for (int by = 16; by > 0; by /= 2) sum += __shfl_down_sync(~0U, sum, by);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = sum;
  __syncthreads();
  float total = 0;
  for (int warp = 0; warp < 8; warp++) total += of_warp[warp];
  for (int col = threadIdx.x; col < cols; col += blockDim.x)
    out[blockIdx.x * cols + col] = row[col] - total / cols;
}

int main() {
  const int rows = 900, cols = 1337;
  centre_rows<<<rows, 256>>>(random_array<float>(rows * cols), random_array<float>(rows * cols),
                             cols);
  return finish();
}
