// One block in the middle of a large grid stores just past the end of the array.
#include <cstdio>

__global__ void smooth(float* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float local[4] = {1, 2, 3, 4};
  for (int step = 0; step < 40; ++step) local[step % 4] += local[(step + 1) % 4] / 8;
  out[blockIdx.x == 2777 && threadIdx.x == 5 ? count + 1 : i] = local[0];  // blamed
}

int main() {
  const int count = 8191 * 256;
  float* out;
  cudaMalloc(&out, count * sizeof(float));
  smooth<<<8191, 256>>>(out, count);
  return cudaDeviceSynchronize() != cudaSuccess;
}
