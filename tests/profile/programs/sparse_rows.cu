// A sparse matrix in CSR form times a vector: addresses and trips depend on the data.
#include "inputs.h"

__global__ void spmv(const int* starts, const int* cols, const float* values, const float* x,
                     float* y, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  int end = starts[row + 1];
  for (int at = starts[row]; at < end; at++) sum += values[at] * x[cols[at]];
  y[row] = sum;
}

int main() {
  const int rows = 50000;
  std::vector<int> starts{0};
  for (int row = 0; row < rows; row++) starts.push_back(starts.back() + 3 + row * 7919 % 13);
  const int count = starts.back();
  spmv<<<(rows + 127) / 128, 128>>>(on_gpu(starts), random_array<int>(count, rows),
                                    random_array<float>(count), random_array<float>(rows),
                                    random_array<float>(rows), rows);
  return finish();
}
