// Computes a softmax of bfloat16 rows with one warp for each row.
#include <cuda_bf16.h>
#include <math_constants.h>
#include <cfloat>
#include <cstdio>
struct Max {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};
template <class Op>
__inline__ __device__ float all(float v, Op op) {
  for (int m = warpSize / 2; m > 0; m >>= 1) v = op(v, __shfl_xor_sync(0xffffffff, v, m));
  return v;
}
extern "C" __global__ void softmax(float* y, const __nv_bfloat16* x, int rows, int cols) {
  int r = blockIdx.x * blockDim.y + threadIdx.y;
  if (r >= rows) return;
  float m = -CUDART_INF_F, s = 0;
  for (int c = threadIdx.x; c < cols; c += 32) m = max(m, __bfloat162float(x[r * cols + c]));
  m = all(m, Max{});
  for (int c = threadIdx.x; c < cols; c += 32)
    s += y[r * cols + c] = __expf(float(x[r * cols + c]) - m);
  s = all(s, [](float a, float b) { return a + b; });
  for (int c = threadIdx.x; c < cols; c += 32) y[r * cols + c] = __fdividef(y[r * cols + c], s);
}
int main() {
  __nv_bfloat16* x;
  float* y;
  cudaMallocManaged(&x, 1400);
  cudaMallocManaged(&y, 2800);
  for (int i = 0; i < 700; i++) x[i] = __float2bfloat16(sinf(i));
  cudaMemLocation loc{cudaMemLocationTypeDevice, 0};
  cudaMemPrefetchAsync(x, 1400, loc, 0);
  softmax<<<3, dim3(32, 4)>>>(y, x, 10, 70);
  cudaDeviceSynchronize();
  for (int r = 0; r < 10; r++) {
    float s = 0;
    for (int c = 0; c < 70; c++) s += y[r * 70 + c];
    if (!(fabs(s - 1) < 1e-4)) return 1;
  }
  puts("softmax ok");
}
