// Computes n-body accelerations with float3 operators and checks that they cancel.
#include <cmath>
#include <cstdio>
#include <random>
#define HD inline __host__ __device__
HD float3 operator-(float3 a, float3 b) { return make_float3(a.x - b.x, a.y - b.y, a.z - b.z); }
HD float3 operator*(float3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
HD void operator+=(float3& a, float3 b) {
  a.x += b.x;
  a.y += b.y;
  a.z += b.z;
}
HD float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HD float3 fminf(float3 a, float3 b) { return {fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z)}; }
HD float lerp(float a, float b, float t) { return a + t * (b - a); }
__global__ void forces(const float3* p, float3* acc, int n) {
  extern __shared__ float3 tile[];
  int i = __mul24(blockIdx.x, blockDim.x) + threadIdx.x;
  float3 a{}, me = p[i];
  for (int t = 0; t < n; t += blockDim.x) {
    tile[threadIdx.x] = p[t + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < blockDim.x; j++) {
      float3 r = tile[j] - me;
      float q = rsqrtf(dot(r, r) + .01f);
      a += r * (q * q * q);
    }
    __syncthreads();
  }
  acc[i] = a;
}
int main() {
  float3 *p, *a, s{};
  cudaMallocManaged(&p, 128 * 12);
  cudaMallocManaged(&a, 128 * 12);
  std::mt19937 g(1);
  std::normal_distribution<float> d;
  for (int i = 0; i < 128; i++) p[i] = {d(g), d(g), d(g)};
  forces<<<4, 32, 32 * sizeof(float3)>>>(p, a, 128);
  cudaDeviceSynchronize();
  for (int i = 0; i < 128; i++) s += a[i];
  if (!(dot(s, s) < 1e-3 && dot(a[0], a[0]) > 0)) return 1;
  puts("momentum conserved");
}
