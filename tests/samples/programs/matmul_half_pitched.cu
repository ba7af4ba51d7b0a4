// Multiplies pitched half-precision matrices two columns at a time.
#include <cuda_fp16.h>
#include <stdio.h>
#define N 30
#define ROW(T, p, r) ((T*)((char*)(p) + (r)*pitch))
__global__ void mm(const half* A, const half* B, float* C, size_t pitch) {
  int c = threadIdx.x, r = blockIdx.x;
  half2 s = __float2half2_rn(0.f);
  for (int k = 0; k < N; k++) s = __hfma2(__half2half2(ROW(half, A, r)[k]), ROW(half2, B, k)[c], s);
  C[r * N + 2 * c] = __low2float(s);
  C[r * N + 2 * c + 1] = s.y;
}
half a[N][N], b[N][N];
float c[N][N];
int main(void) {
  half *A, *B;
  float* C;
  size_t p;
  int bad = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      a[i][j] = (i + j) % 3;
      b[i][j] = __float2half(i * j % 4);
    }
  cudaMallocPitch(&A, &p, sizeof a[0], N);
  cudaMallocPitch((void**)&B, &p, sizeof b[0], N);
  cudaMalloc(&C, sizeof c);
  cudaMemcpy2D(A, p, a, sizeof a[0], sizeof a[0], N, cudaMemcpyHostToDevice);
  cudaMemcpy2D(B, p, b, sizeof b[0], sizeof b[0], N, cudaMemcpyDefault);
  mm<<<N, N / 2>>>(A, B, C, p);
  cudaMemcpy(c, C, sizeof c, cudaMemcpyDeviceToHost);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      float s = 0;
      for (int k = 0; k < N; k++) s += (float)a[i][k] * (float)b[k][j];
      bad += s != c[i][j];
    }
  printf("errors: %d\n", bad);
  return bad != 0;
}
