// Programs usually work at 1024, and launch in a timing loop.
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int TILE = 16;

__global__ void product(const float* a, const float* b, float* c, int n) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y,
            col = blockIdx.x * TILE + x;
  float sum = 0;
  for (int at = 0; at < n; at += TILE) {
    left[y][x] = a[row * n + at + x];
    right[y][x] = b[(at + y) * n + col];
    __syncthreads();
    for (int i = 0; i < TILE; ++i) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

int main(int argc, char** argv) {
  const int n = 1024, launches = argc > 1 ? std::atoi(argv[1]) : 1;
  const size_t bytes = sizeof(float) * n * n;
  std::vector<float> host(n * n, 2);
  float *a, *c;
  cudaMalloc(&a, bytes);
  cudaMalloc(&c, bytes);
  cudaMemcpy(a, host.data(), bytes, cudaMemcpyHostToDevice);
  for (int i = 0; i < launches; ++i)
    product<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(a, a, c, n);
  cudaMemcpy(host.data(), c, bytes, cudaMemcpyDeviceToHost);
  for (float value : host) {
    if (value != 4 * n) return std::puts("wrong"), 1;
  }
  std::puts("right");
}
