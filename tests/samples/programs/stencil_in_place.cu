// Smooths an array in place, trusting __syncthreads to order different blocks.
#include <cstdio>
#include <vector>
__global__ void smooth(float* u, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool inner = i > 0 && i < n - 1;
  float v = 0;
  if (inner) v = (u[i - 1] + u[i + 1]) / 2;
  __syncthreads();
  if (inner) u[i] = v;  // blamed
}
int main() {
  const int n = 512;
  std::vector<float> h(n);
  for (int i = 0; i < n; i++) h[i] = i * i;
  float* d;
  cudaMalloc(&d, n * 4);
  cudaMemcpy(d, h.data(), n * 4, cudaMemcpyHostToDevice);
  smooth<<<4, 128>>>(d, n);
  cudaMemcpy(h.data(), d, n * 4, cudaMemcpyDeviceToHost);
  for (int i = 1; i < n - 1; i++)
    if (h[i] != i * i + 1) return 1;
}
