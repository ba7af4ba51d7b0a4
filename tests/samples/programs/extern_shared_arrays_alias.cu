// Two extern __shared__ arrays start at the same address.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  extern __shared__ __align__(8) unsigned char first[];
  extern __shared__ __align__(8) unsigned char second[];  // blamed
  float* left = reinterpret_cast<float*>(first);
  float* right = reinterpret_cast<float*>(second);
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
  float sum = 0;
  for (int at = 0; at < k; at += 16) {
    left[y * 16 + x] = row < m && at + x < k ? a[row * k + at + x] : 0.0f;
    right[y * 16 + x] = at + y < k && col < n ? b[(at + y) * n + col] : 0.0f;
    __syncthreads();
    for (int i = 0; i < 16; ++i) sum += left[y * 16 + i] * right[i * 16 + x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

int main() {
  const int M = 96, N = 96, K = 96;
  std::vector<float> a(M * K), b(K * N), c(M * N);
  for (float& v : a) v = rand() / (float)RAND_MAX;
  for (float& v : b) v = rand() / (float)RAND_MAX;
  float *da, *db, *dc;
  cudaMalloc(&da, sizeof(float) * M * K);
  cudaMalloc(&db, sizeof(float) * K * N);
  cudaMalloc(&dc, sizeof(float) * M * N);
  cudaMemcpy(da, a.data(), sizeof(float) * M * K, cudaMemcpyHostToDevice);
  cudaMemcpy(db, b.data(), sizeof(float) * K * N, cudaMemcpyHostToDevice);
  dim3 block(16, 16), grid((N + 15) / 16, (M + 15) / 16);
  product<<<grid, block, 2 * 16 * 16 * sizeof(float)>>>(da, db, dc, M, N, K);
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
