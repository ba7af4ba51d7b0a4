// Sorts each block of numbers by swapping neighbours.
#include "../programs/inputs.h"

__global__ void sort(int* numbers) {
  __shared__ int part[128];
  const int id = threadIdx.x;
  int* own = numbers + blockIdx.x * 128;
  part[id] = own[id];
  part[id + 64] = own[id + 64];
  __syncthreads();
  for (int round = 0; round < 128; round++) {
    const int i = 2 * id + round % 2;
    if (i < 127) {
      const int left = part[i], right = part[i + 1];
      part[i] = min(left, right);
      part[i + 1] = max(left, right);
    }
    __syncthreads();
  }
  own[id] = part[id];
  own[id + 64] = part[id + 64];
}

int main() {
  sort<<<200, 64>>>(random_array<int>(200 * 128, 1000));
  return finish();
}
