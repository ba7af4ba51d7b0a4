// Calls std::max, a constexpr host function, from a kernel.
#include <algorithm>
#include <cstdio>

__global__ void relu(float* v, int n) {
  int i = threadIdx.x;
  if (i < n) v[i] = std::max(v[i], 0.0f);  // blamed
}

int main() {
  const int n = 20;
  float* v;
  cudaMallocManaged(&v, n * sizeof(float));
  for (int i = 0; i < n; i++) v[i] = i - 10;
  relu<<<1, 32>>>(v, n);
  cudaDeviceSynchronize();
  bool ok = v[0] == 0 && v[19] == 9;
  cudaFree(v);
  puts(ok ? "ok" : "wrong");
  return !ok;
}
