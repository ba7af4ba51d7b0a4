// Multiplies matrices with 4x4 register tiles and float4 loads.
#include <cstdio>
#include <vector>
#define F4(p) (reinterpret_cast<float4*>(&(p))[0])
template <int B, int K, int T>
__global__ void __launch_bounds__((B / T) * (B / T)) sgemm(float* A, float* Bm, float* C, int n) {
  __shared__ __align__(16) float As[K][B];
  __shared__ __align__(16) float Bs[K][B];
  const uint t = threadIdx.x, tx = t % (B / T), ty = t / (B / T);
  float acc[T][T] = {};
  for (int k0 = 0; k0 < n; k0 += K) {
    float4 a = F4(A[(blockIdx.y * B + t / 2) * n + k0 + t % 2 * 4]);
    As[t % 2 * 4][t / 2] = a.x;
    As[t % 2 * 4 + 1][t / 2] = a.y;
    As[t % 2 * 4 + 2][t / 2] = a.z;
    As[t % 2 * 4 + 3][t / 2] = a.w;
    F4(Bs[t / 8][t % 8 * 4]) = F4(Bm[(k0 + t / 8) * n + blockIdx.x * B + t % 8 * 4]);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < K; ++k)
#pragma unroll T
      for (int i = 0; i < T; ++i)
        for (int j = 0; j < T; ++j)
          acc[i][j] = __fmaf_rn(As[k][ty * T + i], Bs[k][tx * T + j], acc[i][j]);
    __syncthreads();
  }
  for (int i = 0; i < T; ++i)
    F4(C[(blockIdx.y * B + ty * T + i) * n + blockIdx.x * B + tx * T]) = F4(acc[i][0]);
}
int main() {
  const int n = 64;
  float *a, *b, *c;
  for (auto p : {&a, &b, &c}) cudaMallocManaged(p, n * n * 4);
  for (int i = 0; i < n * n; i++) a[i] = i % 7, b[i] = i % 5;
  sgemm<32, 8, 4><<<dim3(2, 2), 64>>>(a, b, c, n);
  cudaDeviceSynchronize();
  for (int i = 0; i < n * n; i++) {
    float s = 0;
    for (int k = 0; k < n; k++) s += a[i / n * n + k] * b[k * n + i % n];
    if (s != c[i]) return 1;
  }
  puts("PASSED");
}
