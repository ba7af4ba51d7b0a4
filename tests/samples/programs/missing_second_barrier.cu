// A tiled matrix product that reloads its tiles while other threads still read them.
#include <stdio.h>
#define T 16
#define N 32
__global__ void MatMul(float* A, float* B, float* C) {
  __shared__ float t[2][T][T];
  int x = threadIdx.x, y = threadIdx.y;
  int r = blockIdx.y * T + y, c = blockIdx.x * T + x;
  float s = 0;
  for (int p = 0; p < N; p += T) {
    t[0][y][x] = A[r * N + p + x];
    t[1][y][x] = B[(p + y) * N + c];
    __syncthreads();
    for (int k = 0; k < T; k++) s += t[0][y][k] * t[1][k][x];  // blamed
  }
  C[r * N + c] = s;
}
int main() {
  float *A, *C;
  cudaMallocManaged(&A, N * N * 4);
  cudaMallocManaged(&C, N * N * 4);
  for (int i = 0; i < N * N; i++) A[i] = i % N;
  MatMul<<<dim3(2, 2), dim3(T, T)>>>(A, A, C);
  cudaDeviceSynchronize();
  for (int i = 0; i < N * N; i++)
    if (C[i] != 496 * (i % N)) return 1;
}
