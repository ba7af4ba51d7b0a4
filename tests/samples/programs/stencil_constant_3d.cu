// Applies a seven-point stencil with constant coefficients to a cudaMalloc3D volume.
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <cstdio>
constexpr int N = 10;
struct Coef {
  float centre, side;
};
__constant__ Coef K;
__device__ __forceinline__ float& at(cudaPitchedPtr p, int x, int y, int z) {
  return ((float*)((char*)p.ptr + (z * p.ysize + y) * p.pitch))[x];
}
__global__ void stencil(cudaPitchedPtr o, cudaPitchedPtr i) {
  int x = threadIdx.x + 1, y = threadIdx.y + 1, z = threadIdx.z + 1;
  at(o, x, y, z) = K.centre * at(i, x, y, z) +
                   K.side * (at(i, x - 1, y, z) + at(i, x + 1, y, z) + at(i, x, y - 1, z) +
                             at(i, x, y + 1, z) + at(i, x, y, z - 1) + at(i, x, y, z + 1));
}
float h[N][N][N];
int main() {
  for (int i = 0; i < N * N * N; i++) h[i / 100][i / 10 % 10][i % 10] = (i % 10) * (i % 10);
  cudaExtent e = make_cudaExtent(N * sizeof(float), N, N);
  cudaPitchedPtr a, b, hp = make_cudaPitchedPtr(h, N * sizeof(float), N, N);
  cudaMalloc3D(&a, e);
  cudaMalloc3D(&b, e);
  cudaMemset3D(b, 0, e);
  cudaMemcpy3DParms p = {0};
  p.srcPtr = hp;
  p.dstPtr = a;
  p.extent = e;
  p.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&p);
  Coef k{-6, 1};
  cudaMemcpyToSymbol(K, &k, sizeof k);
  stencil<<<1, dim3(8, 8, 8)>>>(b, a);
  p.srcPtr = b;
  p.dstPtr = hp;
  p.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&p);
  if (h[4][5][6] != 2 || h[8][8][8] != 2 || h[0][0][3] != 0) return 1;
  puts("stencil ok");
}
