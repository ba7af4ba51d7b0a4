// Five points of a plate in double, with a halo that the edge threads fill.
#include "../programs/inputs.h"

__global__ void relax(const double* old, double* next, int n) {
  __shared__ double tile[18][18];
  const int x = threadIdx.x + 1, y = threadIdx.y + 1;
  const int at = (blockIdx.y * 16 + y) * n + blockIdx.x * 16 + x;
  tile[y][x] = old[at];
  if (x == 1) tile[y][0] = old[at - 1];
  if (x == 16) tile[y][17] = old[at + 1];
  if (y == 1) tile[0][x] = old[at - n];
  if (y == 16) tile[17][x] = old[at + n];
  __syncthreads();
  next[at] = (tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x]) / 4;
}

int main() {
  const int n = 16 * 40 + 2;
  double *a = random_array<double>(n * n), *b = random_array<double>(n * n);
  for (int step = 0; step < 4; step++, std::swap(a, b))
    relax<<<dim3(40, 40), dim3(16, 16)>>>(a, b, n);
  return finish();
}
