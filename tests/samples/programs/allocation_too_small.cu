// cudaMalloc is given too few bytes, so the copies are refused.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}

int main() {
  const int M = 96, N = 96, K = 96;
  std::vector<float> a(M * K), b(K * N), c(M * N);
  for (float& v : a) v = rand() / (float)RAND_MAX;
  for (float& v : b) v = rand() / (float)RAND_MAX;
  float *da, *db, *dc;
  cudaMalloc(&da, sizeof(float) * K);  // blamed
  cudaMalloc(&db, sizeof(float) * N);
  cudaMalloc(&dc, sizeof(float) * N);
  cudaMemcpy(da, a.data(), sizeof(float) * M * K, cudaMemcpyHostToDevice);
  cudaMemcpy(db, b.data(), sizeof(float) * K * N, cudaMemcpyHostToDevice);
  dim3 block(16, 16), grid((N + 15) / 16, (M + 15) / 16);
  product<<<grid, block>>>(da, db, dc, M, N, K);
  cudaMemcpy(c.data(), dc, sizeof(float) * M * N, cudaMemcpyDeviceToHost);
  int bad = 0;
  for (int r = 0; r < M; ++r)
    for (int q = 0; q < N; ++q) {
      float want = 0;
      for (int i = 0; i < K; ++i) want += a[r * K + i] * b[i * N + q];
      if (!(std::fabs(c[r * N + q] - want) <= 1e-3f * K)) ++bad;
    }
  printf("%s: %d elements differ\n", bad ? "FAILED" : "PASSED", bad);
  cudaFree(da);
  cudaFree(db);
  cudaFree(dc);
  return bad != 0;
}
