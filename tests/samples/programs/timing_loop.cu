// Three hundred launches between two events, of which the last must still have run.
#include <cstdio>
#include <vector>

__global__ void square(const float* a, float* c, int n) {
  const int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += a[row * n + i] * a[i * n + col];
  c[row * n + col] = sum;
}

__global__ void count(unsigned* launches) { atomicAdd(launches, 1); }

int main() {
  const int n = 192;
  std::vector<float> host(n * n, 3);
  float *a, *c, milliseconds;
  unsigned *launches, counted;
  cudaMalloc(&a, 4 * n * n);
  cudaMalloc(&c, 4 * n * n);
  cudaMalloc(&launches, 4);
  cudaMemset(launches, 0, 4);
  cudaMemcpy(a, host.data(), 4 * n * n, cudaMemcpyHostToDevice);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  for (int i = 0; i < 300; ++i) square<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, c, n);
  cudaEventRecord(stop);
  while (cudaEventQuery(stop) == cudaErrorNotReady) {
  }
  if (cudaEventElapsedTime(&milliseconds, start, stop) != cudaSuccess) return 1;
  for (int i = 0; i < 50; ++i) count<<<64, 1024>>>(launches);
  cudaMemset(c, 0, 4 * n * n);
  square<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, c, n);
  cudaMemcpy(host.data(), c, 4 * n * n, cudaMemcpyDeviceToHost);
  cudaMemcpy(&counted, launches, 4, cudaMemcpyDeviceToHost);
  std::printf("%g %u\n", host.back(), counted);
  return host.back() != 9 * n || counted != 50 * 64 * 1024;
}
